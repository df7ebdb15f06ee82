// The result of a finished simulation, which Moot renders.
import { byId, say } from "./elements.js";
import { request } from "./requests.js";

const WHILE_PENDING = 1000;
const AFTER_A_FAILURE = 4000;

/** Once it is shown, only its table and charts change. The form under them may be in use. */
function show(result, html) {
  if (result.hidden) {
    result.innerHTML = html;
    result.hidden = false;
    return;
  }
  const fresh = new DOMParser().parseFromString(html, "text/html");
  for (const part of fresh.querySelectorAll("[data-refreshed]")) {
    const old = byId(part.id);
    if (old.isEqualNode(part)) continue;
    const focused = [old, ...old.querySelectorAll("a")].indexOf(document.activeElement);
    old.replaceWith(part);
    if (focused >= 0) ([part, ...part.querySelectorAll("a")][focused] ?? part).focus();
  }
}

/** `justFinished` brings it into view, for someone who was watching when the simulation ended. */
export async function showResult(url, justFinished) {
  const result = byId("result");
  try {
    show(result, await request(url));
  } catch ({ message }) {
    say(byId("result-failure"), `The result did not load. ${message}`);
    setTimeout(showResult, AFTER_A_FAILURE, url, justFinished);
    return;
  }
  say(byId("result-failure"), "");
  if (justFinished) {
    result.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }
  if (result.querySelector("[data-pending]")) setTimeout(showResult, WHILE_PENDING, url);
}
