// A grid of text boxes. It is built once for each matrix, so the server's answers never take the
// focus or what is being typed, and it always sends all that was typed, so none can be missed.

export default function editor({ parentElement, data, setStateValue }) {
  let grid = parentElement.querySelector(".svd-editor");
  if (grid?.token !== data.token) {
    grid?.remove();
    grid = parentElement.appendChild(build(data));
  }
  const boxes = [...grid.querySelectorAll("input")];
  const width = data.columns.length;
  boxes.forEach((box, place) => {
    box.ariaInvalid = data.unread.includes(place);
    box.classList.toggle("svd-edited", data.edited.includes(place));
  });
  grid.onchange = (event) => {
    grid.typed[boxes.indexOf(event.target)] = event.target.value;
    setStateValue("value", { token: data.token, typed: { ...grid.typed } });
  };
  grid.onkeydown = (event) => {
    if (event.key === "Escape" && !event.isComposing) {
      event.target.value = event.target.beforeTyping;
      return event.target.select();
    }
    const place = boxes.indexOf(event.target);
    const down = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!down || event.isComposing) return;
    event.preventDefault();
    // From the foot of a column, Enter goes on at the head of the next.
    const wrapped = event.key === "Enter" && down > 0 && (place % width) + 1 < width;
    const next = boxes[place + down * width] ?? (wrapped ? boxes[(place % width) + 1] : null);
    event.target.blur();
    (next ?? event.target).focus();
  };
  grid.addEventListener("focusin", enterCell);
}

function enterCell({ target }) {
  target.beforeTyping = target.value;
  target.select?.();
}

function build({ token, rows, columns, cells }) {
  const grid = Object.assign(document.createElement("div"), { className: "svd-editor", token, typed: {} });
  const table = grid.appendChild(document.createElement("table"));
  const heading = (row, text) =>
    row.append(Object.assign(document.createElement("th"), { textContent: text, title: text }));
  const top = table.insertRow();
  for (const text of ["", ...columns]) heading(top, text);
  rows.forEach((label, i) => {
    const row = table.insertRow();
    heading(row, label);
    columns.forEach((name, j) => {
      const box = { value: cells[i][j], ariaLabel: `${label}, ${name}`, maxLength: 200, spellcheck: false };
      row.insertCell().append(Object.assign(document.createElement("input"), box));
    });
  });
  return grid;
}
