// Offers only the difficulties that the chosen set has.
const { elements } = document.getElementById("start");

function offerDifficulties() {
  const offered = document.querySelector("[name=case_set]:checked").dataset.difficulties.split(" ");
  for (const option of elements.difficulty) {
    option.disabled = Boolean(option.value) && !offered.includes(option.value);
    if (option.disabled && option.checked) elements.difficulty.value = "";
  }
}

document.addEventListener("change", offerDifficulties);
window.addEventListener("pageshow", offerDifficulties);
