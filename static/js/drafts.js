// Keeps what was typed and revealed on a case through a reload, a sign-in or a swap.

const FIELDS = "[data-draft] :is(textarea, select, input:not([type=hidden]))";
const POST_COVER = ".story details";

const desk = () => document.getElementById("desk");
const storageKey = () => `moot-draft-${desk().dataset.episode}`;

function save() {
  const values = {};
  for (const field of desk().querySelectorAll(FIELDS)) {
    if (field.type !== "radio" || field.checked) values[field.name] = field.value;
  }
  const revealed = Boolean(desk().querySelector(POST_COVER)?.open);
  try {
    sessionStorage.setItem(storageKey(), JSON.stringify({ values, revealed }));
  } catch {
    // Storage is full or switched off. The fields themselves still hold the text.
  }
}

export function restoreDraft() {
  let draft;
  try {
    draft = JSON.parse(sessionStorage.getItem(storageKey()));
  } catch {
    return;
  }
  if (!draft) return;
  for (const field of desk().querySelectorAll(FIELDS)) {
    const value = draft.values[field.name];
    if (value === undefined) continue;
    if (field.type === "radio") field.checked = field.value === value;
    else field.value = value;
  }
  const cover = desk().querySelector(POST_COVER);
  if (cover) cover.open = draft.revealed;
  save(); // Drops the text once the case has no form.
}

export function keepDrafts() {
  document.addEventListener("input", save);
  document.addEventListener("toggle", save, true);
  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (target.id !== "desk") save();
  });
}
