// Requests to Moot. One that fails throws an error whose message is fit to show.
import { byId, say } from "./elements.js";

const PATIENCE = 20_000;

export async function request(url, options = {}) {
  let response;
  let text;
  try {
    response = await fetch(url, {
      ...options,
      // Moot then gives an error as one plain sentence, and never redirects to the sign-in page.
      headers: { "HX-Request": "true", ...options.headers },
      signal: AbortSignal.timeout(PATIENCE),
    });
    text = await response.text();
  } catch ({ name }) {
    if (name === "TimeoutError") throw new Error("Moot did not answer in time. Try again.");
    throw new Error("Moot cannot be reached. Check your connection and try again.");
  }
  if (response.ok) return text;
  const fromMoot = response.headers.get("Content-Type")?.startsWith("text/plain");
  throw new Error(fromMoot ? text : `The request failed (${response.status}). Try again.`);
}

/** Posts form fields and returns whether they were accepted. A failure is shown on the page. */
export async function send(url, fields, reassurance = "") {
  // Signing in again in another tab replaces the token that this page was given.
  const token =
    /(?:^|; )moot_csrf=([^;]+)/.exec(document.cookie)?.[1] ??
    document.querySelector("[name=csrfmiddlewaretoken]").value;
  say(byId("failure"), "");
  try {
    const body = new URLSearchParams(fields);
    await request(url, { method: "POST", headers: { "X-CSRFToken": token }, body });
    return true;
  } catch ({ message }) {
    say(byId("failure"), `${message} ${reassurance}`);
    return false;
  }
}
