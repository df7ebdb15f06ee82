// Builds and updates elements. Strings only ever become text.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const element = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const shape = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves unchanged text alone, which saves a layout and keeps a live region from repeating. */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Writes to an element that is hidden while it has nothing to say. */
export function say(node, text) {
  node.hidden = !text;
  write(node, text);
}

export const announce = (text) => write(byId("announcer"), text);

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function allow(button, allowed) {
  button.ariaDisabled = String(!allowed);
}

export const isAllowed = (button) => button.ariaDisabled !== "true";

/** A button that selects an account. The page has one listener for all of them. */
export const namedButton = (account, name, ...after) =>
  element(
    "button",
    { type: "button", class: "account", "data-account": account },
    element("span", { class: "sr-only" }, "Account "),
    element("bdi", {}, name),
    ...after,
  );

export const accountButton = (account, ...after) => namedButton(account, String(account), ...after);

/** Gives `parent` a child for each item, in order, reusing those that it has and keeping focus. */
export function list(parent, items, { key, create, update }) {
  const existing = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const children = items.map((item) => {
    const name = String(key(item));
    let child = existing.get(name);
    if (!existing.delete(name)) {
      child = create(item);
      child.dataset.key = name;
    }
    update?.(child, item);
    return child;
  });
  for (const child of existing.values()) {
    if (child.contains(document.activeElement)) {
      parent.closest("[tabindex]")?.focus({ preventScroll: true });
    }
    child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    // Moving an element takes its focus away, so the others move around that one.
    if (child === next || child.contains(document.activeElement)) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}
