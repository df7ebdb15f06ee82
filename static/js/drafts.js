// Keeps what was typed in any form that posts, until the server has accepted it.
//
// A draft holds the fields that were changed, each with the value that it started from, and the
// form's hidden fields. It is put back only into a form that still starts from the same.
//
// data-no-draft     leaves out a form or a field. A form with a password is always left out.
// data-draft        is for a form that a script sends, and resets once it is accepted.
// data-draft="NAME" also says that NAME stands for one unanswered question, so that the draft
//                   cannot be stale and is put back without a check.
import * as fields from "./drafts/fields.js";
import * as storage from "./drafts/storage.js";

const REFUSAL = "[aria-invalid=true], .errornote, .notice.error:not([hidden]), .messagelist .error";
const SENT_COOKIE = /(?:^|; )moot_sent=(\w+)-(\d+)/;

// For each form that is being kept: what its fields started from, and what was last stored.
const states = new WeakMap();
// Forms that were typed in before the page had loaded.
const typedEarly = new WeakSet();

function isKept(form) {
  // A restored selection in the admin's list could delete rows that nobody had just ticked.
  if (form.matches("[data-no-draft], #changelist-form")) return false;
  if (form.querySelector("[type=password]")) return false;
  return form.matches("[method=post i], [data-draft]") && fields.fieldsOf(form).size > 0;
}

function keyOf(form) {
  // Not `form.id`, which a field named "id" would replace.
  const name = form.getAttribute("id") ?? [...fields.fieldsOf(form).keys()].join();
  return form.dataset.draft || `${location.pathname} ${name}`;
}

function draftOf(form, starts) {
  const changed = {};
  for (const [name, controls] of fields.fieldsOf(form)) {
    const [was, now] = [
      starts[name] ?? fields.defaultValue(controls),
      fields.currentValue(controls),
    ];
    if (form.dataset.draft || !fields.same(was, now)) {
      changed[name] = { was, now, labels: fields.optionLabels(controls) };
    }
  }
  const images = Object.entries(fields.chosenImages(form)).map(([name, file]) => [name, file.name]);
  return { changed, images, hasImages: images.length > 0, version: fields.versionOf(form) };
}

/** Only after a change in this tab, so that an idle tab never overwrites a busy one's draft. */
function save(form, sent) {
  const state = states.get(form);
  if (!state) return;
  const [key, draft] = [keyOf(form), draftOf(form, state.starts)];
  if (
    !sent &&
    fields.same(draft.changed, state.changed) &&
    fields.same(draft.images, state.images)
  ) {
    return;
  }
  if (draft.hasImages && !fields.same(draft.images, state.images)) {
    storage.writeImages(key, fields.chosenImages(form));
  }
  Object.assign(state, { changed: draft.changed, images: draft.images });
  if (draft.hasImages || Object.keys(draft.changed).length)
    storage.writeDraft(key, { ...draft, sent });
  else storage.dropDraft(key);
}

function track(form, starts = {}) {
  const { changed, images } = draftOf(form, starts);
  const isUnsaved = typedEarly.delete(form);
  states.set(form, { starts, changed: isUnsaved ? null : changed, images });
}

/** Forgets a form's draft. A form's `reset()` does so too. */
export function discard(form) {
  storage.dropDraft(keyOf(form));
}

function isStale(form, draft) {
  const present = fields.fieldsOf(form);
  const hasMoved = ([name, { was }]) =>
    present.has(name) && !fields.same(was, fields.defaultValue(present.get(name)));
  return (
    !fields.same(draft.version, fields.versionOf(form)) ||
    Object.entries(draft.changed).some(hasMoved)
  );
}

async function restore(form, draft, starts) {
  fields.addRowsFor(form, Object.keys(draft.changed));
  for (const [name, controls] of fields.fieldsOf(form)) {
    const kept = draft.changed[name];
    const isUntouched = fields.same(fields.currentValue(controls), fields.defaultValue(controls));
    if (kept && isUntouched) fields.fill(controls, kept.now, kept.labels);
  }
  if (draft.hasImages) fields.fillImages(form, (await storage.readImages(keyOf(form))) ?? {});
  track(form, starts);
}

function notify(form, message, texts, onDiscard) {
  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const notice = element("div", { className: "draft-notice", role: "status" });
  const button = element("button", { type: "button", textContent: "Discard the draft" });
  button.addEventListener("click", () => {
    notice.remove();
    onDiscard();
  });
  const quotes = texts.map((text) => element("blockquote", { textContent: text, dir: "auto" }));
  notice.append(element("p", { textContent: message }), ...quotes, button);
  form.prepend(notice);
  if (texts.length) notice.scrollIntoView({ block: "center" }); // A reload keeps its old place.
}

function showStale(form, draft) {
  const present = fields.fieldsOf(form);
  const texts = Object.entries(draft.changed).flatMap(([name, { now }]) => {
    const controls = present.get(name);
    const isText = controls?.[0].matches("textarea, [type=text]") ?? true;
    return isText && !fields.same(now, controls && fields.defaultValue(controls)) ? now : [];
  });
  const message = "This has changed since you typed the following, so it was not put back.";
  if (texts.some(Boolean)) notify(form, message, texts.filter(Boolean), () => discard(form));
  else discard(form);
}

function adopt(form, { isRefused = false, isNewPage = false } = {}) {
  states.set(form, null); // Nothing is saved while a draft is being put back.
  const draft = storage.readDraft(keyOf(form));
  const speaks = isNewPage && !form.hasAttribute("data-draft");
  if (!draft) {
    track(form);
  } else if (isRefused) {
    // The server has rendered what was typed, so the form no longer shows what it started from.
    const starts = Object.entries(draft.changed).map(([name, { was }]) => [name, was]);
    restore(form, draft, Object.fromEntries(starts));
  } else if (!form.dataset.draft && isStale(form, draft)) {
    track(form);
    if (speaks) showStale(form, draft);
  } else {
    restore(form, draft);
    if (!speaks) return;
    notify(form, "What you had typed here, and not yet saved, has been put back.", [], () => {
      discard(form);
      states.set(form, null);
      location.reload(); // Rows that were added, and the admin's widgets, ignore a reset.
    });
  }
}

/** Drops the draft that the server has just accepted, or returns the key of one that it refused. */
function settleSent() {
  const [, token, status] = SENT_COOKIE.exec(document.cookie) ?? [];
  if (!token) return undefined;
  // biome-ignore lint/suspicious/noDocumentCookie: cookieStore needs HTTPS.
  document.cookie = "moot_sent=; Max-Age=0; Path=/";
  const isRedirect = status.startsWith("3");
  // A reload of this page then fetches it, where it would have sent the form again.
  if (!isRedirect) history.replaceState(history.state, "");
  const key = storage.draftKeys().find((each) => storage.readDraft(each)?.sent === token);
  if (document.querySelector(REFUSAL)) return isRedirect ? undefined : key;
  if (key && Number(status) < 400) storage.dropDraft(key);
  return undefined;
}

const newForms = () => [...document.forms].filter((form) => !states.has(form) && isKept(form));

/** Runs by itself when forms appear. Call it where a draft must be back before the next step. */
export function restoreDrafts() {
  for (const form of newForms()) adopt(form);
}

function start() {
  storage.dropExpired();
  const refused = settleSent();
  for (const form of newForms())
    adopt(form, { isRefused: refused === keyOf(form), isNewPage: true });
  new MutationObserver(restoreDrafts).observe(document.body, { childList: true, subtree: true });
}

function saveAll() {
  for (const form of document.forms) save(form);
}

// The admin's widgets change fields without an event that reaches here, hence the last three.
for (const type of ["input", "change", "focusout", "visibilitychange", "pagehide"]) {
  window.addEventListener(type, saveAll);
}
window.addEventListener("input", ({ target: { form } }) => {
  if (form && !states.has(form)) typedEarly.add(form);
});
window.addEventListener("submit", ({ target }) => {
  save(target, target.elements.csrfmiddlewaretoken?.value.slice(0, 8));
  // The admin's pop-up closes once it is accepted, with no page on which to learn so.
  if (target.elements._popup) discard(target);
});
// Whoever uses this browser next must not find them. A session that only expires keeps its drafts.
document.getElementById("sign-out")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  await Promise.all(storage.draftKeys().map(storage.dropDraft));
  event.target.submit();
});
window.addEventListener("reset", ({ target }) => {
  if (!states.has(target)) return;
  discard(target);
  states.set(target, null);
  setTimeout(track, 0, target); // The fields are cleared after this event.
});
// In the admin, only once jQuery has built the widgets.
window.addEventListener("load", () => (window.django?.jQuery ?? ((run) => run()))(start));
