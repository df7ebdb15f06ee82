// The adjudication queue, which has the desk's keys. Each case is a page of its own.
import { listenForImages } from "./images.js";
import { listenForKeys } from "./keys.js";
import { listenForTabs } from "./tabs.js";

/** Each task draws its own answers, so their keys are added here. */
function numberAnswers(form) {
  let count = 0;
  for (const box of form.querySelectorAll("[name=verdict]")) {
    const number = box.dataset.about === "" ? 0 : ++count; // "None apply" is 0, as at the desk.
    if (number > 9) continue;
    const key = document.createElement("kbd");
    box.dataset.key = key.textContent = String(number);
    key.ariaHidden = "true";
    box.after(key);
  }
}

/** An answer brings the clause that was cited for it, until the lead chooses one. */
function suggestClauses(form) {
  const cited = new Map(Object.entries(JSON.parse(document.getElementById("clauses").textContent)));
  const { clause } = form.elements;
  let suggested = clause?.value;
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "verdict" || !clause || clause.value !== suggested) return;
    const ticked = new FormData(form).getAll("verdict").sort().join(" + ");
    clause.value = cited.get(ticked) ?? "";
    if (clause.selectedIndex < 0) clause.value = "";
    suggested = clause.value;
  });
}

const form = document.getElementById("verdict");
if (form) {
  numberAnswers(form);
  suggestClauses(form);
  // Not a field, where the keys would be typed and not act.
  document.querySelector("#desk h1").focus({ preventScroll: true });
}
listenForKeys();
listenForTabs();
listenForImages();
