// Tick boxes for several answers at once.
//
// data-about   ticking a box unticks the others about the same thing. An empty one, such as
//              "None apply", is about everything.
// data-finder  a text box, within data-boxes, that finds a box by its name. Enter toggles it.

document.addEventListener("change", ({ target }) => {
  const { about } = target.dataset;
  if (about === undefined || !target.checked) return;
  for (const other of target.form.querySelectorAll("[data-about]:checked")) {
    const clashes = !about || !other.dataset.about || other.dataset.about === about;
    if (other !== target && other.name === target.name && clashes) other.click();
  }
});

const nameOf = (box) => box.labels[0].querySelector("bdi").textContent;
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();

/** A whole name comes before one that starts with the text, and that before one that has it. */
function bestMatch(boxes, text) {
  const tests = [(name) => name === text, (name) => name.startsWith(text), (n) => n.includes(text)];
  return tests.map((test) => boxes.find((box) => test(plain(nameOf(box))))).find(Boolean);
}

function find(finder) {
  const group = finder.closest("[data-boxes]");
  const [boxes, text] = [[...group.querySelectorAll("[type=checkbox]")], plain(finder.value)];
  const best = text ? bestMatch(boxes, text) : undefined;
  for (const box of boxes) {
    box.labels[0].hidden = !plain(nameOf(box)).includes(text) && !box.checked;
    box.labels[0].classList.toggle("match", box === best);
  }
  const next = best && `Enter ${best.checked ? "unticks" : "ticks"} ${nameOf(best)}.`;
  const status = group.querySelector("[data-found]");
  status.textContent = text ? (next ?? "Nothing has that in its name.") : "";
  return { best, status };
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-finder]")) find(target);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!target.matches("[data-finder]") || event.isComposing) return;
  if (key === "Escape") {
    target.value = "";
    find(target);
  }
  if (key !== "Enter" || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // It would submit the form.
  const { best, status } = find(target);
  if (!best) return;
  best.click();
  target.value = "";
  find(target);
  status.textContent = `${nameOf(best)} is ${best.checked ? "ticked" : "unticked"}.`;
});
