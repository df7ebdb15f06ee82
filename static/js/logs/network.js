// A log's paired accounts, as the server sent them. An account is its place in their columns.

export class Network {
  #places;
  #tiesOf;

  constructor(sent) {
    Object.assign(this, sent);
    this.accounts = [...sent.id.keys()];
    this.#places = new Map(sent.number.map((number, account) => [number, account]));
    this.#tiesOf = sent.id.map(() => []);
    for (const [one, other] of sent.pairs) {
      this.#tiesOf[one].push(other);
      this.#tiesOf[other].push(one);
    }
    this.searched = sent.id.map((id, account) => `${id} ${sent.name[account]}`.toLowerCase());
    const byName = new Intl.Collator("en", { numeric: true }).compare;
    this.alphabetical = [];
    this.accounts
      .toSorted((a, b) => byName(sent.name[a], sent.name[b]))
      .forEach((account, rank) => {
        this.alphabetical[account] = rank;
      });
  }

  /** Strongest first. */
  partnersOf(account) {
    return this.#tiesOf[account] ?? [];
  }

  /** For an account that the shares name. One that was not sent gets a place, but no row. */
  placeOf({ number, account: id, username }) {
    if (!this.#places.has(number)) {
      this.#places.set(number, this.number.length);
      this.number.push(number);
      this.id.push(id);
      this.name.push(username || id);
    }
    return this.#places.get(number);
  }

  has(account) {
    return account in this.accounts;
  }
}
