// Ties the desk's parts to htmx's swaps.
import { remindOfBreaks } from "./breaks.js";
import { keepDrafts, restoreDraft } from "./drafts.js";
import { reportFailures } from "./failures.js";
import { listenForImages } from "./images.js";
import { listenForKeys } from "./keys.js";
import { listenForTabs } from "./tabs.js";

function announce(part) {
  const texts = [...part.querySelectorAll("[data-announce]")].map((node) => node.textContent);
  document.getElementById("announcer").textContent = texts.join(" ");
}

function moveFocus(part) {
  // Someone who has moved on to the reason while a search was out keeps their place.
  const active = document.activeElement;
  if (active !== document.body && !part.contains(active)) return;
  if (part.id === "desk") window.scrollTo(0, 0);
  (part.querySelector("[aria-invalid=true]") ?? part.querySelector("[data-focus]"))?.focus();
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id === "desk") restoreDraft();
  moveFocus(target);
  announce(target);
});

// The second click of a double click lands on whatever the first one swapped in.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail > 1 && event.target.closest("#desk form button, #desk a.button")) {
      event.preventDefault();
    }
  },
  true,
);

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});

listenForKeys();
listenForTabs();
listenForImages();
remindOfBreaks();
reportFailures("What you typed is kept.");
keepDrafts();
restoreDraft();
