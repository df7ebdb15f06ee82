// A button with data-example fills the empty field that it controls.
for (const button of document.querySelectorAll("button[data-example]")) {
  button.addEventListener("click", () => {
    const field = document.getElementById(button.getAttribute("aria-controls"));
    field.value ||= button.dataset.example;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  });
}
