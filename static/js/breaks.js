// Offers a break after the chosen time at the desk. The count outlasts a reload, and tabs share it.

const TICK = 1000;
const AWAY = 5 * 60_000; // So long away from the desk was a break already.
const LULL = 3000; // A dialog that opened sooner after a key would swallow the next one.

let count = { spent: 0, at: 0 };
let storageKey;
let lastInput = 0;

function load() {
  try {
    count = JSON.parse(localStorage.getItem(storageKey)) ?? count;
  } catch {
    // Storage is switched off, so the count lasts only as long as the page.
  }
}

function keep(spent) {
  count = { spent, at: Date.now() };
  try {
    localStorage.setItem(storageKey, JSON.stringify(count));
  } catch {
    // As in `load`.
  }
}

function tick() {
  const reminder = document.getElementById("reminder");
  if (!reminder || document.hidden) return;
  storageKey = `moot-at-desk-${reminder.dataset.user}`;
  load();
  const gap = Date.now() - count.at;
  const resting = gap > AWAY || reminder.open || document.querySelector("[data-on-break]");
  keep(resting ? 0 : count.spent + Math.min(gap, 2 * TICK));
  const busy = Date.now() - lastInput < LULL || document.querySelector("dialog[open]");
  if (count.spent >= reminder.dataset.minutes * 60_000 && !busy) {
    keep(0);
    reminder.showModal();
  }
}

export function remindOfBreaks() {
  setInterval(tick, TICK);
  for (const type of ["keydown", "pointerdown"]) {
    document.addEventListener(type, () => {
      lastInput = Date.now();
    });
  }
  // An open dialog would hide the notice of a failed request.
  document.addEventListener("htmx:beforeRequest", () => {
    document.getElementById("reminder")?.close();
  });
}
