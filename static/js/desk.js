// Ties the desk's parts to htmx's swaps.
import { remindOfBreaks } from "./breaks.js";
import "./cited.js";
import { keepCovers, restoreCover } from "./covers.js";
import { discard, restoreDrafts } from "./drafts.js";
import { reportFailures } from "./failures.js";
import { listenForImages } from "./images.js";
import { listenForKeys } from "./keys.js";
import { ignoreRepeats } from "./repeats.js";
import { listenForTabs } from "./tabs.js";

function announce(part) {
  const texts = [...part.querySelectorAll("[data-announce]")].map((node) => node.textContent);
  document.getElementById("announcer").textContent = texts.join(" ");
}

let questionBefore;

function moveFocus(part) {
  // htmx focuses the field with the same id, where the next case's keys would be typed as text.
  const isAnother = part.id === "desk" && part.dataset.question !== questionBefore;
  if (isAnother && part.contains(document.activeElement)) document.activeElement.blur();
  // Only a swap that has removed the focused control may move it: anyone else may be typing.
  if (document.activeElement !== document.body) return;
  if (part.id === "desk") window.scrollTo(0, 0);
  (part.querySelector("[aria-invalid=true]") ?? part.querySelector("[data-focus]"))?.focus();
}

const draftedForms = () => [...document.querySelectorAll("#desk form[data-draft]")];
let formsBefore = [];

function dropSettledDrafts() {
  if (document.querySelector("[data-on-break]")) return;
  const stillAsked = draftedForms().map((form) => form.dataset.draft);
  for (const form of formsBefore) if (!stillAsked.includes(form.dataset.draft)) discard(form);
  const box = document.getElementById("query");
  if (box?.value.trim() === document.getElementById("search")?.dataset.lastQuery && box?.value) {
    discard(box.form);
  }
}

document.addEventListener("htmx:beforeSwap", () => {
  formsBefore = draftedForms();
  questionBefore = document.getElementById("desk").dataset.question;
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  dropSettledDrafts();
  restoreDrafts();
  if (target.id === "desk") restoreCover();
  moveFocus(target);
  announce(target);
});

listenForKeys();
listenForTabs();
listenForImages();
remindOfBreaks();
reportFailures("What you typed is kept.");
ignoreRepeats();
keepCovers();
