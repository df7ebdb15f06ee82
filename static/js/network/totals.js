// Each account's counts as of one step. Moving to another costs only the events in between.

/** With fewer pairs than this, chance alone often gives an ordinary account a crew's share. */
export const ENOUGH_PAIRS = 50;

export class Totals {
  #history;
  #step = 0;

  constructor(history, accounts) {
    this.#history = history;
    this.posts = new Int32Array(accounts);
    this.made = new Int32Array(accounts);
    this.cited = new Int32Array(accounts);
    this.pairs = new Int32Array(accounts);
    this.close = new Int32Array(accounts);
  }

  moveTo(step) {
    const { posts, citations, postsBy, citationsBy } = this.#history;
    const sign = Math.sign(step - this.#step);
    const from = Math.min(step, this.#step);
    const to = Math.max(step, this.#step);
    const authors = posts.author.values;
    for (let i = postsBy[from]; i < postsBy[to]; i++) this.posts[authors[i]] += sign;
    for (let i = citationsBy[from]; i < citationsBy[to]; i++) {
      const author = authors[citations.post.values[i]];
      this.made[citations.citer.values[i]] += sign;
      this.cited[author] += sign;
      this.pairs[author] += sign * citations.pairs.values[i];
      this.close[author] += sign * citations.close.values[i];
    }
    this.#step = step;
  }

  /** The share of pairs of citations of one post that fall within a step of each other. */
  together(account) {
    return this.pairs[account] < ENOUGH_PAIRS ? null : this.close[account] / this.pairs[account];
  }

  /** The median of `together`, over the accounts that have one. */
  typical() {
    const shares = [];
    for (let account = 0; account < this.pairs.length; account++) {
      const share = this.together(account);
      if (share !== null) shares.push(share);
    }
    return Float64Array.from(shares).sort()[shares.length >> 1] ?? null;
  }
}
