// A button that puts each of `contents()`, by media type, on the clipboard.
// navigator.clipboard exists only on https and localhost, so this takes the older way.

function copyOnClick(button, words, contents) {
  const fill = (event) => {
    for (const entry of Object.entries(contents())) event.clipboardData.setData(...entry);
    event.preventDefault();
    button.textContent = words.copied;
  };
  button.textContent = words.copy;
  button.onclick = () => {
    document.addEventListener("copy", fill);
    getSelection().selectAllChildren(button.parentElement); // Safari copies nothing without one
    document.execCommand("copy");
    getSelection().removeAllRanges();
    document.removeEventListener("copy", fill);
  };
}
