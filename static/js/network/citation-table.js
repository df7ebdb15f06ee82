// A simulation's table of accounts. It is enough to play with.
import { byId, write } from "./elements.js";
import { MOST_ROWS, Table } from "./table.js";
import { ENOUGH_PAIRS } from "./totals.js";
import { capitalised, number, percent } from "./wording.js";

const STATUSES = ["", "Was flagged", "Flagged", "Burned"];
const ROLES = ["neutral", "amplifier", "propagandist"];

const total = (name) => ({ value: (scene, account) => scene.totals[name][account], text: number });

const COLUMNS = {
  account: { value: (_, account) => account, ascends: true },
  posts: total("posts"),
  made: total("made"),
  cited: total("cited"),
  pairs: total("pairs"),
  together: {
    value: (scene, account) => scene.totals.together(account) ?? -1,
    text: (share) => (share < 0 ? "" : percent(share)),
  },
  status: {
    value: (scene, account) => STATUSES.indexOf(scene.statusOf(account)),
    text: (rank) => STATUSES[rank],
  },
  role: {
    value: (scene, account) => ROLES.indexOf(scene.history.roleOf(account)),
    text: (rank) => capitalised(ROLES[rank] ?? ""),
  },
};

export class CitationTable extends Table {
  #setup;

  constructor(page) {
    super(page, {
      columns: COLUMNS,
      usual: page.setup.accounts > MOST_ROWS ? "cited" : "account",
      noMatch: "No account has that number. Try fewer digits.",
    });
    this.#setup = page.setup;
  }

  nameOf(account) {
    return String(account);
  }

  matching(wanted) {
    const accounts = [];
    for (let account = 0; account < this.#setup.accounts; account++) {
      if (!wanted || String(account).startsWith(wanted)) accounts.push(account);
    }
    return accounts;
  }

  draw(scene) {
    super.draw(scene);
    if (!this.#setup.timing) return;
    const typical = scene.typical === null ? "" : `Typical here: ${percent(scene.typical)}.`;
    write(byId("typical"), `${typical} Blank under ${ENOUGH_PAIRS} pairs.`);
  }
}
