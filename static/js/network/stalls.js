// A running simulation that has gone quiet may be waiting for a model, or may have no worker.
import { byId } from "./elements.js";
import { request } from "./requests.js";

const QUIET = 3000;

export function watchForStalls({ history, setup }) {
  const notice = byId("delay");
  let seen = history.number;
  const isQuiet = () => history.status === "running" && history.number === seen;
  async function look() {
    // A failure here is the socket's too, which says so.
    const html = isQuiet() ? await request(setup.delayUrl).catch(() => "") : "";
    // A screen reader is told once, and not each time that the seconds go up.
    notice.ariaLive = notice.hidden ? "polite" : "off";
    notice.innerHTML = html;
    notice.hidden = !(html.trim() && isQuiet());
    seen = history.number;
    setTimeout(look, QUIET);
  }
  setTimeout(look, QUIET);
}
