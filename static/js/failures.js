// Says when a request failed. Nothing is swapped then, so the page keeps what was typed.

let reassurance;

function show(message) {
  const notice = document.getElementById("failure");
  notice.hidden = !message;
  notice.textContent = message ? `${message} ${reassurance}` : "";
}

export function reportFailures(whatIsKept) {
  reassurance = whatIsKept;
  document.addEventListener("htmx:beforeRequest", () => show(""));
  document.addEventListener("htmx:sendError", () => {
    show("Moot cannot be reached. Check your connection and try again.");
  });
  document.addEventListener("htmx:timeout", () => show("Moot did not answer in time. Try again."));
  document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const fromMoot = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    show(fromMoot ? xhr.responseText : `The request failed (${xhr.status}). Try again.`);
  });
}
