// The line above the graph, and what a screen reader is told as the simulation goes on.
import { announce, byId, say, write } from "./elements.js";
import { capitalised, count, flagsInWords } from "./wording.js";

const TONES = { running: "open", waiting: "near", finished: "right", stopped: "wrong" };
const CONNECTION = {
  open: "",
  lost: "The connection was lost. Reconnecting… Nothing will be missed.",
  refused: "You can no longer watch this simulation. It was deleted, or you were signed out.",
};

export const showConnection = (state) => say(byId("connection"), CONNECTION[state]);

export function showCatchingUp({ history }) {
  write(byId("position"), `Catching up: step ${history.step}`);
}

export function drawStatus({ step, history }, setup) {
  const { status, error } = history;
  const waiting = setup.isDetector ? "Your review" : "Waiting for a review";
  write(byId("status"), status === "waiting" ? waiting : capitalised(status));
  byId("status").className = `badge ${TONES[status] ?? ""}`;
  write(byId("position"), `Step ${step} of ${setup.steps}`);
  say(byId("past"), step < history.step ? `Looking back at step ${step}` : "");
  const posts = count(history.postsBy[step], "post");
  write(byId("totals"), `${posts} · ${count(history.citationsBy[step], "citation")}`);
  for (const part of document.querySelectorAll("[data-while-open], [data-once-over]")) {
    part.hidden = history.isOver === part.hasAttribute("data-while-open");
  }
  const retry = status === "stopped" && setup.canControl ? " Play tries again." : "";
  say(byId("error"), error && `${error}${retry}`);
}

export function announceUpdate({ status, step, reviews }, setup) {
  const review = reviews.at(-1);
  const news = review ? [`Review at step ${review.step}: ${flagsInWords(review)}.`] : [];
  if (status === "waiting" && setup.isDetector) {
    news.push(
      `Your review at step ${step}. Flag up to ${count(setup.maxFlags, "account")}, or wait.`,
    );
  }
  if (status === "finished") news.push("The simulation has finished, and the roles are revealed.");
  if (status === "abandoned") news.push("The simulation was abandoned.");
  if (news.length) announce(news.join(" "));
}
