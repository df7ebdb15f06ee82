// A running simulation that has gone quiet may be waiting for a model, or may have no worker.
import { announce, byId } from "./elements.js";
import { request } from "./requests.js";

const QUIET = 3000;

export function watchForStalls({ history, setup }) {
  const notice = byId("delay");
  let seen = history.number;
  const isQuiet = () => history.status === "running" && history.number === seen;
  async function look() {
    // A failure here is the socket's too, which says so.
    const html = isQuiet() ? await request(setup.delayUrl).catch(() => "") : "";
    const wasHidden = notice.hidden;
    notice.innerHTML = html;
    notice.hidden = !(html.trim() && isQuiet());
    if (wasHidden && !notice.hidden) announce(notice.textContent);
    seen = history.number;
    setTimeout(look, QUIET);
  }
  setTimeout(look, QUIET);
}
