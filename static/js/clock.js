// Counts down to a run's deadline. The server enforces it; this only shows it.

const ends = new WeakMap();

function tick() {
  const clock = document.querySelector("[data-seconds-left]");
  if (!clock) return;
  // From the seconds that the server counted, since this computer's clock may be wrong.
  if (!ends.has(clock)) ends.set(clock, Date.now() + 1000 * clock.dataset.secondsLeft);
  const left = Math.max(0, Math.ceil((ends.get(clock) - Date.now()) / 1000));
  const time = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  clock.textContent = left ? `${time} left` : "Time is up";
  clock.classList.toggle("wrong", left <= 60);
  if (left === 60) document.getElementById("announcer").textContent = "One minute left.";
}

tick();
setInterval(tick, 500);
document.addEventListener("htmx:afterSwap", tick);
