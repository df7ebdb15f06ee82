// The desk's keys for images. They only work the switches, which the stylesheet reads.

/** Never one under a cover, which would then be plain as soon as the cover was lifted. */
function inView(desk) {
  const story = desk.querySelector(".story") ?? desk;
  return [...story.querySelectorAll(".image")].filter(
    (image) => !image.closest("details:not([open])"),
  );
}

function switchesOf(images, selector = "[data-filter]") {
  return images.flatMap((image) => [...image.querySelectorAll(selector)]);
}

export function switchFilter(desk, name) {
  const switches = switchesOf(inView(desk), `[data-filter=${name}]`);
  const on = switches.some((each) => !each.checked);
  for (const each of switches) each.checked = on;
}

export function toggleImages(desk) {
  const switches = switchesOf(inView(desk));
  const reveal = switches.some((each) => each.checked);
  const hasDefault = switches.some((each) => each.defaultChecked);
  for (const each of switches) {
    each.checked = !reveal && (hasDefault ? each.defaultChecked : each.dataset.filter === "blur");
  }
}

export function listenForImages() {
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-reveals-image]")) toggleImages(document.getElementById("desk"));
  });
}
