// Someone who is still typing when the desk is replaced must not have their words read as shortcuts.

const PAUSE = 1000;

let isWaiting = false;
let typedWhileWaitingAt = -Infinity;
let mutedUntil = 0;

const isPlain = ({ ctrlKey, metaKey, altKey }) => !(ctrlKey || metaKey || altKey);
const isCharacter = (event) => isPlain(event) && (event.key.length === 1 || event.isComposing);

/** Whether this key carries on what was being typed. A pause, Esc, Tab or a click ends that. */
export function isTypingAhead(event) {
  if (["Escape", "Tab"].includes(event.key)) mutedUntil = 0;
  const isTyping = isCharacter(event) || (isPlain(event) && event.key === "Enter");
  if (!isTyping || performance.now() >= mutedUntil) return false;
  mutedUntil = performance.now() + PAUSE;
  return true;
}

export function watchTyping() {
  document.addEventListener(
    "keydown",
    (event) => {
      if (isWaiting && isCharacter(event) && !event.repeat) typedWhileWaitingAt = performance.now();
    },
    true,
  );
  document.addEventListener("pointerdown", () => {
    mutedUntil = 0;
  });
  document.addEventListener("htmx:beforeRequest", () => {
    [isWaiting, typedWhileWaitingAt] = [true, -Infinity];
  });
  document.addEventListener("htmx:afterRequest", () => {
    isWaiting = false;
  });
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    const wasTyping = performance.now() - typedWhileWaitingAt < 2 * PAUSE;
    if (target.id === "desk" && wasTyping) mutedUntil = performance.now() + 2 * PAUSE;
  });
}
