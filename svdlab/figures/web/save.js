// What saving any figure needs.

// A saved figure cannot use the page's web font. These have Japanese on macOS, Windows and Linux.
const FONT = "Arial, 'Hiragino Sans', 'Yu Gothic', 'Noto Sans CJK JP', sans-serif";
const INK = "#262a33";

function offerFile(href, download) {
  Object.assign(document.createElement("a"), { href, download }).click();
}

function formatButtons(parent, words, save) {
  for (const format of ["svg", "png"]) {
    const button = element(parent, "button", "", format.toUpperCase());
    button.title = button.ariaLabel = fill(words.saveAs, { format: button.textContent });
    button.onclick = () => save(format);
  }
}
