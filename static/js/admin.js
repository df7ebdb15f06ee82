// Two repairs to the admin.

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

// A second click on Save, while the first is on its way, would add the record twice.
let saving = false;
document.addEventListener("submit", (event) => {
  if (!event.target.id.endsWith("_form")) return;
  if (saving) event.preventDefault();
  saving = true;
  setTimeout(() => {
    saving = false;
  }, 5000);
});
