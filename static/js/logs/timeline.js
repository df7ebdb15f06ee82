// The selected account: its ties, and the shares behind all of them or behind one.
import { byId, element, list, say, write } from "../network/elements.js";
import { emptyEntry, fillEntry } from "../network/entries.js";
import { request } from "../network/requests.js";
import { count, number } from "../network/wording.js";

const delayInWords = (seconds) => `${seconds < 0 ? "−" : "+"}${number(Math.abs(seconds))} s`;

const timeInWords = (time) =>
  time.endsWith("Z") ? `${time.slice(0, -1).replace("T", " ")} UTC` : `At ${time} s`;

export class LogTimeline {
  #panel = byId("account-panel");
  #page;
  /** What has come for the selection. A late answer goes to the one that asked for it. */
  #loaded = {};

  constructor(page) {
    this.#page = page;
    byId("tie").addEventListener("change", ({ target: { value } }) => {
      page.select(this.#loaded.account, value ? Number(value) : null);
    });
    byId("more").addEventListener("click", () => this.#load(this.#loaded));
  }

  async #load(loaded) {
    if (loaded.isBusy) return;
    Object.assign(loaded, { isBusy: true, failure: "" });
    const { setup, network, redraw } = this.#page;
    const other = loaded.other === null ? "" : network.number[loaded.other];
    const path = `${setup.url}accounts/${network.number[loaded.account]}/`;
    try {
      const query = `${setup.query}&other=${other}&offset=${loaded.shares.length}`;
      const answer = JSON.parse(await request(`${path}?${query}`));
      Object.assign(loaded, answer, { shares: [...loaded.shares, ...answer.shares] });
    } catch ({ message }) {
      loaded.failure = `The shares did not load. ${message}`;
    }
    loaded.isBusy = false;
    redraw();
  }

  #drawHeading({ account, other, ties }) {
    const { network } = this.#page;
    write(byId("account-title"), network.name[account]);
    const facts =
      network.name[account] === network.id[account] ? [] : [`Id ${network.id[account]}`];
    if (network.has(account)) {
      const counts = [count(network.shares[account], "share"), count(network.ties[account], "tie")];
      facts.push(`Group ${network.group[account]}`, ...counts);
    }
    write(byId("account-facts"), facts.join(" · "));
    const options = ties.map((tie) => {
      const place = network.placeOf(tie);
      return [place, `Its tie with ${network.name[place]}: ${count(tie.shared, "object")}`];
    });
    list(byId("tie"), [["", "All its ties"], ...options], {
      key: String,
      create: ([value, text]) => element("option", { value }, text),
    });
    byId("tie").value = other ?? "";
  }

  #createEntry({ object, message, time, near, near_count: tied, all_near_count: all }) {
    const { network } = this.#page;
    const entry = emptyEntry();
    // A crowd around a share is the usual innocent reason for a tie.
    const crowd = all > tied && `${count(all, "share")} of it by others in the window`;
    fillEntry(entry, {
      about: [timeInWords(time), message && `message ${message}`, crowd]
        .filter(Boolean)
        .join(" · "),
      text: object,
      lead: tied > near.length ? `The nearest ${near.length} of ${number(tied)}` : "Also shared by",
      others: near.map((each, id) => {
        const account = network.placeOf(each);
        return {
          id,
          account,
          name: network.name[account],
          delay: delayInWords(each.seconds_later),
        };
      }),
    });
    return entry;
  }

  draw({ selection }) {
    byId("no-account").hidden = Boolean(selection);
    byId("account").hidden = !selection;
    if (!selection || this.#panel.hidden) return;
    const { account, other } = selection;
    const isSame = account === this.#loaded.account;
    if (!isSame || other !== this.#loaded.other) {
      this.#loaded = { account, other, ties: isSame ? this.#loaded.ties : [], shares: [] };
      this.#panel.scrollTop = 0;
      this.#load(this.#loaded);
    }
    const { shares, count: total, failure } = this.#loaded;
    this.#drawHeading(this.#loaded);
    say(byId("shares-failure"), failure);
    list(byId("timeline"), [...shares.entries()], {
      key: ([i]) => `${account} ${other} ${i}`,
      create: ([, share]) => this.#createEntry(share),
    });
    const shown = shares.length
      ? `${number(shares.length)} of ${count(total, "share")}`
      : "Loading…";
    write(byId("timeline-bound"), failure ? "" : shown);
    byId("more").hidden = !failure && !(shares.length < total);
    write(byId("more"), failure ? "Try again" : "Show more");
  }
}
