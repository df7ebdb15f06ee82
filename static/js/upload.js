// Refuses a file past the limit before any of it is sent, and says that an upload is under way.
const input = document.querySelector('input[type="file"]');
const sending = document.getElementById("sending");

input.addEventListener("change", () => {
  const isTooLarge = input.files[0]?.size > Number(input.dataset.limit);
  input.setCustomValidity(isTooLarge ? input.dataset.tooLarge : "");
  sending.textContent = input.validationMessage;
});
input.form.addEventListener("submit", () => {
  sending.textContent = "Uploading…";
});
window.addEventListener("pageshow", () => {
  sending.textContent = "";
});
