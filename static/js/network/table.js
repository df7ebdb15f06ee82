// A table of accounts: sorted, searched and bounded. A subclass has `matching` and `nameOf`.
import { readDraft, writeDraft } from "../drafts/storage.js";
import { byId, element, list, namedButton, say, write } from "./elements.js";
import { number } from "./wording.js";

const DRAFT = `${location.pathname} order`;
export const MOST_ROWS = 200;
/** Lets a finger lift between scrolling and tapping without the rows moving. */
const HOLD_AFTER_LEAVING = 700;

export class Table {
  /** The accounts that have a row, in order. */
  rows = [];
  #table = byId("accounts");
  #body = this.#table.tBodies[0];
  #headers = [...this.#table.querySelectorAll("th[data-column]")];
  #find = byId("find");
  #page;
  #kind;
  #sort;
  #matches = 0;
  #pointedAt = false;
  #mustSort = true;
  /** The one row that Tab stops at; the arrow keys reach the others. */
  #current = null;

  /** `kind` has the `columns`, the `usual` one to sort by, and what to say of `noMatch`. */
  constructor(page, kind) {
    this.#page = page;
    this.#kind = kind;
    const { column = kind.usual, descending } = readDraft(DRAFT) ?? {};
    this.#sortBy(column, descending);
    this.#table.tHead.addEventListener("click", ({ target }) => {
      const chosen = target.closest("button")?.parentElement.dataset.column;
      if (chosen) this.#chooseOrder(chosen);
    });
    this.#find.addEventListener("input", () => this.startAgain());
    this.#find.addEventListener("keydown", ({ key }) => {
      if (key === "Enter") this.#body.querySelector("button")?.click();
    });
    this.#body.addEventListener("click", ({ target, shiftKey }) => {
      const row = target.closest("tr");
      if (!row) return;
      const account = Number(row.dataset.key);
      if (target.matches("input")) this.#tick(account, shiftKey);
      page.select(account);
    });
    this.#body.addEventListener("keydown", (event) => this.#moveFocus(event));
    this.#body.addEventListener("focusout", page.redraw);
    this.#watchPointer();
  }

  /** With Shift, every row from the current one to this. A city's review takes a hundred flags. */
  #tick(account, isRange) {
    const ends = [this.#current, account].map((each) => this.rows.indexOf(each));
    if (!isRange) this.#page.ticks.toggle(account);
    else this.#page.ticks.add(this.rows.slice(Math.min(...ends), Math.max(...ends) + 1));
  }

  #watchPointer() {
    let leaving;
    this.#body.addEventListener("pointerenter", () => {
      clearTimeout(leaving);
      this.#pointedAt = true;
    });
    this.#body.addEventListener("pointerleave", () => {
      leaving = setTimeout(() => {
        this.#pointedAt = false;
        this.#page.redraw();
      }, HOLD_AFTER_LEAVING);
    });
  }

  #moveFocus(event) {
    const row = event.target.closest("tr");
    const to = {
      ArrowDown: row.nextElementSibling,
      ArrowUp: row.previousElementSibling,
      Home: this.#body.firstElementChild,
      End: this.#body.lastElementChild,
    }[event.key];
    if (!to) return;
    event.preventDefault();
    const box = event.target.matches("input") && to.querySelector("input:enabled");
    (box || to.querySelector("button")).focus();
    this.#page.select(Number(to.dataset.key));
  }

  #chooseOrder(column) {
    this.#sortBy(column, column === this.#sort.column ? !this.#sort.descending : undefined);
    writeDraft(DRAFT, { ...this.#sort, isRevealed: this.#isRevealed });
  }

  #sortBy(column, descending = !this.#kind.columns[column].ascends) {
    this.#sort = { column, descending };
    for (const header of this.#headers) {
      const direction = this.#sort.descending ? "descending" : "ascending";
      header.ariaSort = header.dataset.column === column ? direction : null;
    }
    this.startAgain();
  }

  get #isRevealed() {
    return this.#table.classList.contains("revealed");
  }

  /** Shows the columns that were secret, and sorts by one unless an order was chosen since. */
  reveal(column) {
    this.#table.classList.add("revealed");
    if (!readDraft(DRAFT)?.isRevealed) this.#sortBy(column);
  }

  startAgain() {
    this.#mustSort = true;
    this.#table.parentElement.scrollTop = 0;
    this.#page.redraw();
  }

  #ordered(scene) {
    const { column, descending } = this.#sort;
    const wanted = this.#find.value.trim();
    const accounts = this.matching(wanted, scene);
    const values = new Float64Array((accounts.at(-1) ?? 0) + 1);
    for (const account of accounts) {
      const value = this.#kind.columns[column].value(scene, account);
      // A blank goes last in either direction.
      values[account] = value < 0 ? Number.MAX_VALUE : descending ? -value : value;
      if (wanted && this.nameOf(account) === wanted) values[account] = -Number.MAX_VALUE;
    }
    this.#matches = accounts.length;
    return accounts.sort((a, b) => values[a] - values[b] || a - b).slice(0, MOST_ROWS);
  }

  #createRow(account) {
    const cells = this.#headers.map(({ className, dataset: { column } }) => {
      const cell = element("td", { class: className });
      if (column === "account") cell.append(namedButton(account, this.nameOf(account)));
      if (column === "flag") {
        const box = element("input", { type: "checkbox", "aria-label": `Flag account ${account}` });
        cell.append(element("span", { class: "check" }, box));
      }
      return cell;
    });
    return element("tr", {}, ...cells);
  }

  #updateRow(row, account, scene) {
    this.#headers.forEach(({ dataset }, i) => {
      const column = this.#kind.columns[dataset.column];
      if (column?.text) write(row.cells[i], column.text(column.value(scene, account)));
    });
    const tabIndex = account === this.#current ? 0 : -1;
    for (const control of row.querySelectorAll("button, input")) {
      if (control.tabIndex !== tabIndex) control.tabIndex = tabIndex;
      if (control.type === "checkbox") this.#page.ticks.show(control, account);
    }
    const role = scene.history?.roleOf(account) ?? "";
    if (row.className !== role) row.className = role;
    row.ariaCurrent = account === scene.selection?.account ? "true" : null;
  }

  draw(scene) {
    const inHand = this.#pointedAt || this.#body.querySelector(":focus-visible");
    const order = this.#ordered(scene);
    if (this.#mustSort || !inHand) this.rows = order;
    this.#mustSort = false;
    const selected = scene.selection?.account;
    this.#current = this.rows.includes(selected) ? selected : this.rows[0];
    this.#table.classList.toggle("ticking", Boolean(this.#page.ticks?.open));
    list(this.#body, this.rows, {
      key: (account) => account,
      create: (account) => this.#createRow(account),
      update: (row, account) => this.#updateRow(row, account, scene),
    });

    const held = order.some((account, i) => account !== this.rows[i]);
    const bounded = this.#matches > MOST_ROWS ? `First ${MOST_ROWS} of ` : "";
    write(byId("rows"), `${bounded}${number(this.#matches)}${held ? " · order held" : ""}`);
    say(byId("no-rows"), this.#matches ? "" : this.#kind.noMatch);
  }
}
