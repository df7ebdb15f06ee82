// The autocomplete widget hides the labelled <select> and puts unnamed controls in its place.

function nameControls() {
  for (const select of document.querySelectorAll("select.admin-autocomplete")) {
    const widget = select.nextElementSibling;
    for (const control of widget?.querySelectorAll("[role=textbox], input") ?? []) {
      control.setAttribute("aria-label", select.labels[0].textContent);
    }
    const combobox = widget?.querySelector("[role=combobox]");
    combobox?.removeAttribute("aria-labelledby");
    combobox?.setAttribute("aria-label", select.labels[0].textContent);
    widget?.querySelector("ul")?.setAttribute("role", "presentation");
  }
}

// The widgets are built after this module runs, and rebuilt when a choice changes.
new MutationObserver(nameControls).observe(document.body, { childList: true, subtree: true });
nameControls();
