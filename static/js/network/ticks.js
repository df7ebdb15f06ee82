// The accounts that the person means to flag at the next review.
import { readDraft, writeDraft } from "../drafts/storage.js";
import { announce, byId, say } from "./elements.js";
import { count } from "./wording.js";

const DRAFT = `${location.pathname} ticks`;

export class Ticks {
  accounts = new Set(readDraft(DRAFT));
  /** Whether this viewer has a review still to answer. */
  open = false;
  #settled = new Set();
  #setup;
  #onChange;

  constructor(setup, onChange) {
    this.#setup = setup;
    this.#onChange = onChange;
  }

  /** A flag that lasts to the end is never worth sending twice; any other stays ticked. */
  follow(update) {
    if (this.#setup.flagLasts !== "end") return;
    for (const { account_id } of update.reviews.flatMap((review) => review.flags)) {
      this.#settled.add(account_id);
      this.accounts.delete(account_id);
    }
  }

  toggle(account) {
    if (this.accounts.delete(account)) this.#report("");
    else this.add([account]);
  }

  /** Ticks as many of these as a review takes. */
  add(accounts) {
    if (!this.open) return;
    const { maxFlags } = this.#setup;
    const fresh = accounts.filter((each) => !this.#settled.has(each) && !this.accounts.has(each));
    const room = maxFlags - this.accounts.size;
    for (const account of fresh.slice(0, room)) this.accounts.add(account);
    const limit = `A review takes at most ${count(maxFlags, "flag")}. Untick an account first.`;
    this.#report(fresh.length > room ? limit : "");
  }

  #report(refusal) {
    say(byId("failure"), refusal);
    announce(`${this.accounts.size} of ${this.#setup.maxFlags} ticked.`);
    writeDraft(DRAFT, [...this.accounts]);
    this.#onChange();
  }

  /** Makes a checkbox stand for an account. */
  show(checkbox, account) {
    checkbox.disabled = this.#settled.has(account);
    checkbox.checked = checkbox.disabled || this.accounts.has(account);
  }
}
