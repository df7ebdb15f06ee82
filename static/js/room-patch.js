// Brings the page in line with a fresh copy, touching only what differs, so that the focus, the
// selection and whatever has been typed or opened all stay as they are.

const sameKind = (a, b) => a.nodeName === b.nodeName && a.id === b.id;

function holdsDraft(node) {
  if (!node.matches?.("form[data-draft][data-edited]")) return false;
  return Boolean(node.querySelector("textarea").value || node.querySelector("input:checked"));
}

function leaveBehind(form) {
  form.dataset.left = "";
  form.querySelector(".left-behind").hidden = false;
}

function patchAttributes(node, fresh) {
  for (const { name } of [...node.attributes]) {
    if (!fresh.hasAttribute(name) && !["data-edited", "aria-busy"].includes(name)) {
      node.removeAttribute(name);
    }
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
}

function patchChildren(node, fresh, sent) {
  const old = [...node.childNodes];
  let next = 0;
  const pass = (upTo) => {
    for (const child of old.slice(next, upTo)) {
      if (holdsDraft(child)) leaveBehind(child);
      else child.remove();
    }
  };
  for (const wanted of [...fresh.childNodes]) {
    // Moving a node would unfocus it, so the search for an id only looks ahead.
    const at = wanted.id
      ? old.findIndex((child, index) => index >= next && sameKind(child, wanted))
      : next;
    if (old[at] && sameKind(old[at], wanted)) {
      pass(at);
      patch(old[at], wanted, sent);
      next = at + 1;
    } else {
      node.insertBefore(wanted, old[next] ?? null);
    }
  }
  pass(old.length);
}

/** `sent` is the form that this copy answers, whose fields may have errors to show or to clear. */
export function patch(node, fresh, sent) {
  if (node.nodeType !== Node.ELEMENT_NODE) {
    if (node.data !== fresh.data) node.data = fresh.data;
  } else if (!node.hasAttribute("data-fixed") || sent?.contains(node)) {
    patchAttributes(node, fresh);
    patchChildren(node, fresh, sent);
  }
}
