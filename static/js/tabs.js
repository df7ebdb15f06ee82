// The two tabs beside the case: precedents and policy.

function select(tab) {
  for (const each of tab.parentElement.children) {
    const chosen = each === tab;
    each.ariaSelected = String(chosen);
    each.tabIndex = chosen ? 0 : -1;
    document.getElementById(each.getAttribute("aria-controls")).hidden = !chosen;
  }
}

function selectOther(root) {
  const tab = root.querySelector("[role=tab][aria-selected=false]");
  select(tab);
  return tab;
}

/** Show the other panel, if there is one, and focus it, so that the arrow keys scroll it. */
export function switchTab(root) {
  const tab = root.querySelector("[role=tab]") && selectOther(root);
  document.getElementById(tab?.getAttribute("aria-controls") ?? "policy-panel")?.focus();
}

/** Select the tab whose panel holds this element, if one does. */
export function reveal(element) {
  const panel = element.closest("[role=tabpanel]");
  if (panel) select(document.getElementById(panel.getAttribute("aria-labelledby")));
}

export function listenForTabs() {
  document.addEventListener("click", ({ target }) => {
    const tab = target.closest("[role=tab]");
    if (tab) select(tab);
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (target.matches("[role=tab]") && (key === "ArrowLeft" || key === "ArrowRight")) {
      selectOther(target.parentElement).focus();
    }
  });
}
