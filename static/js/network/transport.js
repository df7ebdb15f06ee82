// Play, pause, step, speed and the scrubber. They steer a live simulation and replay an ended one.
import { allow, byId, isAllowed, shape, write } from "./elements.js";
import { send } from "./requests.js";

/** Milliseconds a step, for a replay that is as fast as possible. */
const FASTEST_REPLAY = 40;
const MOVE = { class: "move", d: "M-4 2h8l-4 8z" };
const CHANGE_OF_TACTIC = { class: "tactic", d: "M0 -1l6 6-6 6-6-6z" };

export class Transport {
  /** The step that the viewer has gone back to, or null while following the newest. */
  #past = null;
  #replay = null;
  #speed = null;
  #marked = "";
  #page;

  constructor(page) {
    this.#page = page;
    const { setup, history } = page;
    for (const speed of setup.speeds) {
      byId("speed").add(new Option(speed ? `${speed} a second` : "Fastest", speed));
    }
    byId("scrubber").max = setup.steps;
    byId("scrubber").addEventListener("input", ({ target }) => this.goTo(target.valueAsNumber));
    byId("live").addEventListener("click", () => this.goTo(history.step));
    byId("play").addEventListener("click", () => isAllowed(byId("play")) && this.#playOrPause());
    byId("step").addEventListener("click", () => isAllowed(byId("step")) && this.#stepOnce());
    byId("speed").addEventListener("change", async ({ target }) => {
      if (history.isOver || (await send(setup.controlUrl, { do: "speed", speed: target.value }))) {
        return;
      }
      target.value = history.speed;
    });
  }

  get step() {
    return this.#past ?? this.#page.history.step;
  }

  goTo(step) {
    clearTimeout(this.#replay);
    this.#replay = null;
    this.#past = step < this.#page.history.step ? step : null;
    this.#page.redraw();
  }

  #replayFrom(step) {
    this.goTo(step);
    if (this.#past === null) return;
    const speed = Number(byId("speed").value);
    const wait = speed ? 1000 / speed : FASTEST_REPLAY;
    this.#replay = setTimeout(() => this.#replayFrom(step + 1), wait);
  }

  #command(name) {
    if (name !== "pause") this.goTo(this.#page.history.step);
    send(this.#page.setup.controlUrl, { do: name });
  }

  #playOrPause() {
    const { isOver, status } = this.#page.history;
    if (!isOver) this.#command(status === "running" ? "pause" : "play");
    else if (this.#replay) this.goTo(this.step);
    else this.#replayFrom(this.#past ?? 0);
  }

  #stepOnce() {
    if (this.#past === null) this.#command("step");
    else this.goTo(this.#past + 1);
  }

  #drawTrack() {
    const { history, setup } = this.#page;
    const marked = `${history.step} ${history.reviews.length} ${history.moves.length}`;
    if (marked === this.#marked) return;
    this.#marked = marked;
    const at = (step) => `${(100 * step) / setup.steps}%`;
    const flags = history.reviews.filter((review) => review.flags.length);
    const moves = new Set(history.moves.map((move) => move.step));
    const changes = new Set(history.moves.filter((move) => move.is_change).map(({ step }) => step));
    byId("track").replaceChildren(
      shape("line", { class: "whole", x1: 0, x2: "100%", y1: 18, y2: 18 }),
      shape("line", { class: "so-far", x1: 0, x2: at(history.step), y1: 18, y2: 18 }),
      ...flags.map(({ step }) => shape("circle", { class: "flag", cx: at(step), cy: 31, r: 2.5 })),
      ...[...moves].map((step) =>
        shape("svg", { x: at(step) }, shape("path", changes.has(step) ? CHANGE_OF_TACTIC : MOVE)),
      ),
    );
  }

  draw() {
    const { history, setup } = this.#page;
    const { isOver, status, speed } = history;
    const inPast = this.#past !== null;
    const steers = setup.canControl && !isOver && status !== "waiting";
    const moving = isOver ? this.#replay : status === "running";
    write(byId("play"), moving ? "Pause" : isOver && !inPast ? "Replay" : "Play");
    allow(byId("play"), steers || (isOver && history.step > 0));
    allow(byId("step"), steers || inPast);
    byId("speed").disabled = !setup.canControl && !isOver;
    if (speed !== this.#speed) {
      if (!setup.speeds.includes(speed)) byId("speed").add(new Option(`${speed} a second`, speed));
      byId("speed").value = speed;
      this.#speed = speed;
    }
    write(byId("live"), isOver ? "To the end" : "Back to live");
    allow(byId("live"), inPast);
    byId("scrubber").value = this.step;
    byId("scrubber").ariaValueText = `Step ${this.step} of ${setup.steps}`;
    this.#drawTrack();
  }
}
