// A calibration room. The socket only says that something has changed; the page then fetches itself.
import "./cited.js";
import { patch } from "./room-patch.js";
import { follow } from "./stream.js";

const PATIENCE = 15_000;
const RETRY = 3000;
const CONNECTION = {
  open: "",
  lost: "The connection was lost. Reconnecting…",
  refused: "You are signed out, or no longer in this room. Reload the page.",
};

const byId = (id) => document.getElementById(id);
const room = byId("room");
const news = () => byId("news").textContent.replace(/\s+/g, " ").trim();
let announced = Number(room.dataset.latest);
let socket = "open";
// One request at a time, so that an older copy never replaces a newer one.
let queue = Promise.resolve();

function say(id, message) {
  byId(id).hidden = !message;
  if (byId(id).textContent !== message) byId(id).textContent = message;
}

async function fetchPage(options) {
  let response, text;
  try {
    response = await fetch(location.href, {
      // Moot then answers a failure with one sentence, and never with the sign-in page.
      headers: { "HX-Request": "true" },
      signal: AbortSignal.timeout(PATIENCE),
      ...options,
    });
    text = await response.text();
  } catch {
    throw new Error("Moot cannot be reached. Check your connection and try again.");
  }
  if (response.headers.get("Content-Type")?.startsWith("text/plain")) throw new Error(text);
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!page.getElementById("room")) throw new Error(`The request failed (${response.status}).`);
  return page;
}

function show(page, sent) {
  const [before, focused] = [news(), document.activeElement];
  patch(room, page.getElementById("room"), sent);
  if (news() !== before) byId("announcer").textContent = news();
  if (!focused.isConnected) byId("phase-name").focus({ preventScroll: !sent });
}

async function catchUp() {
  if (Number(room.dataset.latest) >= announced) return;
  try {
    show(await fetchPage());
    if (socket === "open") say("connection", "");
  } catch {
    if (socket === "refused") return;
    say("connection", CONNECTION.lost);
    setTimeout(() => enqueue(catchUp), RETRY);
  }
}

function enqueue(job) {
  queue = queue.then(job);
}

async function send(form, body) {
  try {
    const page = await fetchPage({ method: "POST", body });
    const refusal = page.querySelector("#refusal p")?.textContent ?? "";
    // Anything typed while it was on its way is still unsent.
    const text = form.querySelector("textarea");
    if (!refusal && (!text || text.value === body.get(text.name).replaceAll("\r\n", "\n"))) {
      form.reset();
    }
    byId("refusal")?.remove();
    say("failure", refusal);
    show(page, form);
  } catch (error) {
    say("failure", `${error.message} What you typed is kept.`);
  } finally {
    form.removeAttribute("aria-busy");
  }
}

room.addEventListener("submit", (event) => {
  const form = event.target;
  event.preventDefault();
  if (form.hasAttribute("aria-busy") || form.hasAttribute("data-left")) return;
  form.setAttribute("aria-busy", "true");
  say("failure", "");
  // Read now, so that a vote cast blind is never sent as a second one.
  const body = new URLSearchParams(new FormData(form, event.submitter));
  enqueue(() => send(form, body));
});

room.addEventListener("input", ({ target }) => target.form?.setAttribute("data-edited", ""));

room.addEventListener("reset", ({ target }) => {
  target.removeAttribute("data-edited");
  if (target.hasAttribute("data-left")) {
    target.remove();
    byId("phase-name").focus();
  }
});

// The button for the next phase appears under the pointer, where a double click would press it.
room.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("#phase button")) event.preventDefault();
});

room.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) target.closest("[data-draft]")?.requestSubmit();
});

follow(room.dataset.stream, {
  after: announced,
  onUpdate({ number }) {
    announced = number;
    enqueue(catchUp);
    return false;
  },
  onState(state) {
    socket = state;
    say("connection", CONNECTION[state]);
  },
});
