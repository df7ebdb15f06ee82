// Where drafts are kept: in this browser, shared by its tabs, apart for each user, for a week.

const PREFIX = "moot-draft ";
const LIFETIME = 7 * 24 * 3600 * 1000;
const owner = `${PREFIX}${document.querySelector("meta[name=draft-owner]")?.content} `;

// Storage can be full or switched off. The page itself then still holds what was typed.
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const entry = (name) => attempt(() => JSON.parse(localStorage.getItem(name)));
const names = () => attempt(() => Object.keys(localStorage)) ?? [];

/** What `writeDraft` last stored under this key for the signed-in user, or undefined. */
export const readDraft = (key) => entry(owner + key)?.value;

/** Stores any JSON value. */
export function writeDraft(key, value) {
  attempt(() => localStorage.setItem(owner + key, JSON.stringify({ value, at: Date.now() })));
}

/** The text goes at once. The promise settles when any images have gone too. */
export async function dropDraft(key) {
  const hasImages = readDraft(key)?.hasImages;
  attempt(() => localStorage.removeItem(owner + key));
  if (hasImages) await withImages((store) => store.delete(owner + key));
}

export function draftKeys() {
  return names()
    .filter((name) => name.startsWith(owner))
    .map((name) => name.slice(owner.length));
}

/** Every user's, so that the drafts of one who never comes back also go. */
export function dropExpired() {
  for (const name of names().filter((each) => each.startsWith(PREFIX))) {
    const { at, value } = entry(name) ?? {};
    if (Date.now() - at < LIFETIME) continue;
    if (value?.hasImages) withImages((store) => store.delete(name));
    localStorage.removeItem(name);
  }
}

// localStorage holds only text, so chosen images are in IndexedDB under the same key.

let database;

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function withImages(action) {
  try {
    if (!database) {
      const opening = indexedDB.open("moot-drafts");
      opening.onupgradeneeded = () => opening.result.createObjectStore("images");
      database = settled(opening);
    }
    const transaction = (await database).transaction("images", "readwrite");
    return await settled(action(transaction.objectStore("images")));
  } catch {
    return undefined; // As in `attempt`.
  }
}

export const readImages = (key) => withImages((store) => store.get(owner + key));

/** `images` maps a field's name to its File. */
export function writeImages(key, images) {
  withImages((store) => store.put(images, owner + key));
}
