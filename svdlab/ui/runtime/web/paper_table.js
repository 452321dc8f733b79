// A real table, and a button that puts it on the clipboard without the page's theme.
// The server has escaped every text in data.html.

export default function paperTable({ parentElement, data }) {
  let root = parentElement.querySelector(".svd-paper");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "svd-paper";
    root.innerHTML = '<div tabindex="0"></div><button type="button"></button>';
  }
  const [frame, button] = root.children;
  frame.innerHTML = data.html;
  button.textContent = data.words.copy;

  const fill = (event) => {
    const lines = [...frame.querySelector("table").rows].map((row) =>
      [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ")).join("\t"),
    );
    event.clipboardData.setData("text/html", data.html);
    event.clipboardData.setData("text/plain", lines.join("\n"));
    event.preventDefault();
    button.textContent = data.words.copied;
  };
  // navigator.clipboard exists only on https and localhost, so this takes the older way.
  button.onclick = () => {
    document.addEventListener("copy", fill);
    getSelection().selectAllChildren(frame); // Safari copies nothing without a selection
    document.execCommand("copy");
    getSelection().removeAllRanges();
    document.removeEventListener("copy", fill);
  };
}
