// What the two sides did: the detector's latest review and, after the reveal, the adversary's moves.
import { accountButton, byId, element, list, say, write } from "./elements.js";
import { moveInWords, percent } from "./wording.js";

function drawReview({ reviews }, { reviewEvery }) {
  const review = reviews.at(-1);
  write(byId("latest-title"), review ? `Review at step ${review.step}` : "No review yet");
  const none = review ? "No flags" : `The first is after step ${reviewEvery}.`;
  write(byId("latest-outcome"), review?.flags.length ? "Flagged" : none);
  list(byId("latest-flags"), review?.flags ?? [], {
    key: (flag) => `${flag.account_id} ${flag.confidence}`,
    create: ({ account_id, confidence }) =>
      accountButton(account_id, " ", element("small", {}, percent(confidence))),
  });
  say(byId("latest-reasoning"), review?.reasoning ?? "");
  const unparsed = review?.unparsed;
  say(
    byId("latest-unparsed"),
    unparsed ? `The model gave no answer, which counts as a wait: ${unparsed}` : "",
  );
}

function createMove(move) {
  const when = { type: "button", class: "account", "data-step": move.step };
  return element(
    "li",
    { class: "ties" },
    element("button", when, `Step ${move.step}`),
    accountButton(move.account_id),
    element(move.is_change ? "b" : "span", {}, moveInWords(move)),
  );
}

function drawTactic(moves, step) {
  const change = moves.findLast((move) => move.is_change && move.step <= step);
  byId("tactic").hidden = !moves.some((move) => move.is_change);
  write(
    byId("tactic-in-use"),
    change ? `Tactic since step ${change.step}: ${change.action}` : "No change of tactic yet.",
  );
}

export function drawRecord(scene, { setup, ticks }) {
  const { roles, moves } = scene.history;
  byId("record").hidden = ticks.open;
  if (ticks.open) return;
  drawReview(scene, setup);
  byId("adversary").hidden = !roles;
  byId("no-moves").hidden = moves.length > 0;
  drawTactic(moves, scene.step);
  list(byId("moves"), moves, {
    key: (move) => `${move.step} ${move.account_id}`,
    create: createMove,
    update: (item, move) => item.classList.toggle("muted", move.step > scene.step),
  });
}
