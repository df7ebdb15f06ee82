// A timeline's entry: when, what, and the accounts that shared it, each with its delay.
import { element, list, namedButton, write } from "./elements.js";

export const aside = (text) => element("small", {}, text);

export const emptyEntry = () =>
  element(
    "li",
    {},
    element("p", { class: "hint" }),
    element("p", { class: "words" }),
    element("p", { class: "ties" }, element("span", { class: "hint" }), element("span")),
  );

/** Each of `others` has an `id` of its own, an `account`, its `name` and a `delay` in words. */
export function fillEntry(entry, { about, text, lead, others }) {
  const [when, what, who] = entry.children;
  write(when, about);
  write(what, text);
  write(who.firstChild, lead);
  list(who.lastChild, others, {
    key: ({ id }) => id,
    create: ({ account, name, delay }) => namedButton(account, name, " ", aside(delay)),
  });
}
