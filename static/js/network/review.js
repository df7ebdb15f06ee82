// The form in which a person answers a review.
import { accountButton, allow, byId, element, isAllowed, list, write } from "./elements.js";
import { send } from "./requests.js";
import { count } from "./wording.js";

const KEPT = "What you ticked and typed is kept.";

function createTick(account) {
  const untick = { type: "button", "data-untick": account, "aria-label": `Untick ${account}` };
  return element("li", {}, accountButton(account), element("button", untick, "×"));
}

export class ReviewForm {
  #form = byId("review");
  #page;
  /** The review that has been sent, whose effect may not have arrived yet. */
  #answered = null;
  /** The socket can bring the next review before the reply, which then empties the form. */
  #isSending = false;

  constructor(page) {
    this.#page = page;
    this.#form.elements.reasoning.maxLength = page.setup.maxReasoning;
    this.#form.elements.skip.lastElementChild.value = page.setup.steps;
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    this.#form.addEventListener("click", ({ target, detail }) => {
      if (target.dataset.untick) page.ticks.toggle(Number(target.dataset.untick));
      // The second click of a double click could land on the next review.
      else if (target.matches("#send, #wait") && detail < 2) this.#answer(target);
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !page.ticks.open) return;
      const shortcut = event.ctrlKey || event.metaKey;
      if (shortcut || (event.repeat && event.target.matches("#send, #wait"))) {
        event.preventDefault();
      }
      if (shortcut && !event.repeat) this.#answer(byId("send"));
    });
  }

  get #isUnanswered() {
    const { status, step } = this.#page.history;
    return status === "waiting" && this.#answered !== step;
  }

  get #isDue() {
    return this.#isUnanswered && !this.#isSending;
  }

  async #answer(button) {
    if (!isAllowed(button) || !this.#isDue) return;
    const { setup, history, ticks, redraw } = this.#page;
    const flags = button.id === "send" ? [...ticks.accounts] : [];
    const fields = [...new FormData(this.#form)].filter(([, value]) => value);
    fields.push(["step", history.step], ...flags.map((account) => ["flag", account]));
    this.#answered = history.step;
    this.#isSending = true;
    this.draw();
    const pauses = byId("then-pause")?.selected;
    const isReady = !pauses || (await send(setup.controlUrl, { do: "pause" }, KEPT));
    if (isReady && (await send(setup.reviewUrl, fields, KEPT))) {
      this.#form.reset();
      this.#page.goTo(history.step);
    } else {
      this.#answered = null;
    }
    this.#isSending = false;
    redraw();
  }

  #title() {
    const { history, setup } = this.#page;
    if (this.#isDue) return `Review at step ${history.step}`;
    if (this.#isUnanswered) return `Next review at step ${history.step}`;
    const next = (Math.floor(history.step / setup.reviewEvery) + 1) * setup.reviewEvery;
    if (this.#answered === setup.steps) return "No more reviews";
    return `Next review at step ${Math.min(next, setup.steps)}`;
  }

  draw() {
    const { setup, ticks } = this.#page;
    this.#form.hidden = !ticks.open;
    if (!ticks.open) return;
    const ticked = [...ticks.accounts];
    this.#form.classList.toggle("due", this.#isDue);
    write(byId("review-title"), this.#title());
    const invitation = `Tick up to ${count(setup.maxFlags, "account")} in the table, or wait.`;
    write(byId("tick-count"), ticked.length ? `${ticked.length} of ${setup.maxFlags}` : invitation);
    list(byId("ticked"), ticked, { key: (account) => account, create: createTick });
    allow(byId("wait"), this.#isDue);
    allow(byId("send"), this.#isDue && ticked.length > 0);
  }
}
