// A real table, and a button that puts it on the clipboard without the page's theme.
// The server has escaped every text in data.html.

export default function paperTable({ parentElement, data }) {
  let root = parentElement.querySelector(".svd-paper");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "svd-paper";
    root.innerHTML = '<div tabindex="0"></div><button type="button" class="svd-copy"></button>';
  }
  const [frame, button] = root.children;
  frame.innerHTML = data.html;
  copyOnClick(button, data.words, () => {
    const lines = [...frame.querySelector("table").rows].map((row) =>
      [...row.cells].map((cell) => cell.textContent.replace(/\s+/g, " ")).join("\t"),
    );
    return { "text/html": data.html, "text/plain": lines.join("\n") };
  });
}
