// The server counts an action once for each case and step. But the second half of a double click,
// or of a key pressed twice, lands on whatever the first half brought, so it is stopped here.

const TOO_SOON = 700;

let skippedAt = -Infinity;
let lastAction;
let sentQuery = null;

function isRepeat({ target: form, submitter }) {
  if (form.id === "search-form") return form.elements.query.value === sentQuery;
  return submitter?.value === "skip" && performance.now() - skippedAt < TOO_SOON;
}

function stop(event) {
  event.preventDefault();
  event.stopPropagation(); // Or htmx would still send it.
}

export function ignoreRepeats() {
  const before = { capture: true };
  document.addEventListener(
    "click",
    (event) => {
      if (event.detail > 1 && event.target.closest("#desk form button, #desk a.button"))
        stop(event);
    },
    before,
  );
  document.addEventListener(
    "submit",
    (event) => {
      if (isRepeat(event)) return stop(event);
      lastAction = event.submitter?.value;
      if (lastAction === "skip") skippedAt = performance.now();
      if (event.target.id === "search-form") sentQuery = event.target.elements.query.value;
    },
    before,
  );
  // The box keeps its words. They are searched for again only after an edit or a failure.
  for (const type of ["input", "htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
    document.addEventListener(type, ({ target }) => {
      if (target.closest("#search-form")) sentQuery = null;
    });
  }
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.querySelector("[data-unsent]") || target.id === "desk") sentQuery = null;
    if (lastAction === "skip") skippedAt = performance.now();
  });
}
