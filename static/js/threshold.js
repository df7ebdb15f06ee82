// Moves a point along a scored model's curve. The server has worded every stop.
const stops = JSON.parse(document.getElementById("stops").textContent);
const form = document.getElementById("threshold-form");
const { stop: slider, threshold: field } = form.elements;
const marks = document.querySelectorAll("#curve circle");

function show() {
  const stop = stops[slider.valueAsNumber];
  for (const element of form.querySelectorAll("[data-stop]")) {
    element.textContent = stop[element.dataset.stop];
  }
  for (const link of form.querySelectorAll(".outcomes a")) {
    const address = new URL(link.href);
    address.searchParams.set("threshold", stop.threshold);
    link.href = address;
  }
  stop.marks.forEach(([x, y], at) => {
    marks[at].setAttribute("cx", `${x}%`);
    marks[at].setAttribute("cy", `${y}%`);
  });
  const outcomes = `${stop.caught} caught, ${stop.missed} missed, ${stop.wrongly_flagged} wrongly flagged`;
  slider.setAttribute("aria-valuetext", `${stop.threshold}: ${outcomes}`);
}

slider.addEventListener("input", () => {
  field.value = stops[slider.valueAsNumber].threshold;
  show();
});
field.addEventListener("input", () => {
  if (!field.validity.valid) return;
  const next = stops.findIndex((stop) => Number(stop.threshold) >= field.valueAsNumber);
  slider.value = next < 0 ? stops.length - 1 : next;
  show();
});
slider.hidden = false;
show();
