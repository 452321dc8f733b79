// What the keyboard could not reach or leave.

function helpWithKeyboard(signal) {
  for (const listener of [tabIntoPopover, tabOutOfTable, reachChartButtons]) {
    window.addEventListener("keydown", listener, { capture: true, signal });
  }
}

// An open popover is drawn below its button, but comes last in the order of the Tab key.
function tabIntoPopover({ key, shiftKey, target }) {
  const opener = '[data-testid="stPopoverButton"][aria-expanded="true"]';
  const popover = document.querySelector('[data-testid="stPopoverBody"]');
  if (key !== "Tab" || shiftKey || !popover || !target.matches(opener)) return;
  popover.tabIndex = -1;
  popover.focus(); // the key's own action goes on from here
}

// A table would take Tab as a step to its next cell. The arrow keys do that already.
function tabOutOfTable(event) {
  const table = event.target.closest('[data-testid="stDataFrame"]');
  if (event.key !== "Tab" || !table || !event.target.closest("canvas")) return;
  event.stopPropagation();
  event.target.closest("canvas").focus(); // from a cell, the key would go back to the toolbar
}

// Plotly draws a button such as Play as a shape, which takes neither the focus nor a key.
function reachChartButtons(event) {
  for (const button of document.querySelectorAll(".updatemenu-button")) {
    Object.assign(button, { tabIndex: 0, role: "button" });
    if (event.target !== button || !["Enter", " "].includes(event.key)) continue;
    event.preventDefault();
    button.dispatchEvent(new MouseEvent("click"));
  }
}
