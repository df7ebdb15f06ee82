// The desk's shortcuts. One listener on the document, so that no swap can add a second.
import { switchFilter, toggleImages } from "./images.js";
import { reveal, switchTab } from "./tabs.js";
import { isTypingAhead, watchTyping } from "./typing.js";

const FIELDS = "textarea, select, input:not([type=radio], [type=checkbox])";
const CONTROLS = "a, button, summary, input";

/** The key as printed on the desk, whatever the keyboard's layout or Caps Lock. */
function nameOf({ key, code, shiftKey }) {
  if (key === "Enter") return key;
  if (key === "؟") return "?";
  if (/^[a-z0-9/?]$/i.test(key)) return key.toLowerCase();
  if (shiftKey || key.length > 1) return "";
  if (code === "Slash") return "/";
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? "";
}

function toggleCovers(desk) {
  const covers = [...desk.querySelectorAll("details[data-revealable]")];
  const open = covers.some((cover) => !cover.open);
  for (const cover of covers) cover.open = open;
}

function press(control) {
  reveal(control);
  if (control.matches("input, select, textarea")) control.focus();
  if (control.type === "search") control.select();
  if (!control.matches(FIELDS)) control.click();
}

function actionFor(event, desk) {
  const { target } = event;
  const inField = target.matches(FIELDS);
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    const form = target.closest("#search-form") ?? desk.querySelector("#verdict");
    return form && (() => form.requestSubmit());
  }
  if (event.key === "Escape" && inField) {
    const results = target.id === "query" && desk.querySelector(".found");
    return () => (results || desk.querySelector("h1")).focus({ preventScroll: true });
  }
  if (inField || event.ctrlKey || event.metaKey || event.altKey) return null;

  const name = nameOf(event);
  if (name === "Enter" ? target.closest(CONTROLS) : !("shortcuts" in desk.dataset)) return null;
  if (name === "v") return () => toggleCovers(desk);
  if (name === "i") return () => toggleImages(desk);
  if (name === "b") return () => switchFilter(desk, "blur");
  if (name === "g") return () => switchFilter(desk, "grey");
  if (name === "p") return () => switchTab(desk);
  const control = name && desk.querySelector(`[data-key="${name}"]`);
  return control && (() => press(control));
}

export function listenForKeys() {
  watchTyping();
  document.addEventListener("click", ({ target }) => {
    const opener = target.closest("[data-opens]");
    if (opener) document.getElementById(opener.dataset.opens).showModal();
  });
  document.addEventListener("keydown", (event) => {
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    if (isTypingAhead(event)) return event.preventDefault();
    const action = actionFor(event, document.getElementById("desk"));
    // A key that is still held after a swap must not act again on what was swapped in.
    const heldEnter = event.repeat && event.key === "Enter" && !event.target.matches("textarea");
    if (action || heldEnter) event.preventDefault();
    if (action && !event.repeat) action();
  });
}
