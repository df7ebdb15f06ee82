// A running simulation that has gone quiet may be waiting for a model, or may have no worker.
import { byId } from "./elements.js";

const QUIET = 5000;

export function watchForStalls(history) {
  let seen = history.number;
  const isQuiet = () => history.status === "running" && history.number === seen;
  setInterval(async () => {
    const answer =
      isQuiet() &&
      (await fetch("/ready")
        .then((r) => r.json())
        .catch(() => null));
    byId("no-worker").hidden = !(answer?.worker === false && isQuiet());
    seen = history.number;
  }, QUIET);
}
