// A sensitive post that was revealed stays so through its feedback and a reload.
import { dropDraft, readDraft, writeDraft } from "./drafts/storage.js";

const KEY = "revealed post";
const question = () => document.getElementById("desk").dataset.question;
const cover = () => document.querySelector("#desk .story details");

export function restoreCover() {
  if (readDraft(KEY) !== question()) dropDraft(KEY);
  else if (cover()) cover().open = true;
}

export function keepCovers() {
  document.addEventListener(
    "toggle",
    ({ target }) => {
      if (target === cover()) writeDraft(KEY, target.open ? question() : null);
    },
    true,
  );
  restoreCover();
}
