// The result of a finished simulation, which Moot renders.
import { byId, say } from "./elements.js";
import { request } from "./requests.js";

const WHILE_PENDING = 1000;
const AFTER_A_FAILURE = 4000;
const CONTROLS = "a, button, select, input, summary";

function replace(result, html) {
  const focused = [...result.querySelectorAll(CONTROLS)].indexOf(document.activeElement);
  const chosen = [...result.querySelectorAll("select")].map((select) => select.value);
  result.innerHTML = html;
  result.hidden = false;
  result.querySelectorAll("select").forEach((select, i) => {
    if ([...select.options].some(({ value }) => value === chosen[i])) select.value = chosen[i];
  });
  if (focused >= 0) (result.querySelectorAll(CONTROLS)[focused] ?? result).focus();
}

/** `justFinished` brings it into view, for someone who was watching when the simulation ended. */
export async function showResult(url, justFinished) {
  const result = byId("result");
  try {
    replace(result, await request(url));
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
  if (result.querySelector(":scope > [data-pending]")) setTimeout(showResult, WHILE_PENDING, url);
}
