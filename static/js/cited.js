// Shows, as a reason is typed, which clauses it will be read as citing. The server's rules say.

const PAUSE = 200;
let timer;
let latest = 0;

async function describe(form, url) {
  const { clause, reason, csrfmiddlewaretoken } = form.elements;
  if (clause.value || !reason.value.trim()) return "";
  const response = await fetch(url, {
    method: "POST",
    headers: { "HX-Request": "true", "X-CSRFToken": csrfmiddlewaretoken.value },
    body: new URLSearchParams({ reason: reason.value }),
  }).catch(() => null);
  return response?.ok ? response.text() : "Moot cannot say which clause this cites. Choose one.";
}

async function update(form, output) {
  const number = ++latest;
  const text = await describe(form, output.dataset.cited);
  if (number === latest && output.textContent !== text) output.textContent = text;
}

function schedule(form) {
  const output = form?.querySelector("[data-cited]");
  if (!output) return;
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE, form, output);
}

document.addEventListener("input", ({ target }) => {
  if (["reason", "clause"].includes(target.name)) schedule(target.form);
});
// A refused form comes back with its reason filled in.
document.addEventListener("htmx:afterSettle", ({ target }) => {
  schedule(target.closest("#verdict") ?? target.querySelector("#verdict"));
});
