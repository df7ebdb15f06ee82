// A log's table of accounts, and the menu that narrows the dashboard to one group.
import { byId, element } from "../network/elements.js";
import { Table } from "../network/table.js";
import { number } from "../network/wording.js";

const MOST_GROUPS = 500;

const column = (name) => ({ value: ({ network }, each) => network[name][each], text: number });

const COLUMNS = {
  account: { value: ({ network }, account) => network.alphabetical[account], ascends: true },
  group: { ...column("group"), ascends: true },
  shares: column("shares"),
  ties: column("ties"),
  strongest: column("strongest"),
};

export class LogTable extends Table {
  #network;

  constructor(page) {
    const noMatch = "No paired account here has that name or id.";
    super(page, { columns: COLUMNS, usual: "strongest", noMatch });
    this.#network = page.network;
    const sizes = page.network.sizes.slice(0, MOST_GROUPS);
    const option = (size, i) =>
      element("option", { value: i + 1 }, `Group ${i + 1} (${number(size)})`);
    byId("group").append(...sizes.map(option));
    byId("group").addEventListener("change", () => {
      page.select(null);
      this.startAgain();
    });
  }

  nameOf(account) {
    return this.#network.name[account];
  }

  matching(wanted, { shown }) {
    const lower = wanted.toLowerCase();
    return shown.filter((account) => this.#network.searched[account].includes(lower));
  }
}
