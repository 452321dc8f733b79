// A plot with a title and labelled axes, whose cells are read by pointer or by keyboard.

const TICK_SIZE = 11.5;
const LINE = 15;
const LEAST_ROW = 13; // the height in which a row's label and numbers are still legible
const SLANTED = { apart: 22, longest: 100 };
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ruler = document.createElement("canvas").getContext("2d");
// Several panels share an axis, and each is laid out twice.
const measured = new WeakMap();

function widest(texts, font) {
  if (measured.get(texts)?.font !== font) {
    ruler.font = `${TICK_SIZE}px ${font}`;
    const width = Math.max(0, ...texts.map((text) => ruler.measureText(text).width));
    measured.set(texts, { font, width });
  }
  return measured.get(texts).width;
}

// An axis has a `title`, full `labels`, and `ticks`: the labels at ever shorter lengths.
const plainAxis = (title, labels) => ({ title, labels, ticks: [labels] });

// As many evenly spaced texts as there are `slots`, each with its place from 0 to 1.
function spaced(texts, slots) {
  const step = Math.ceil(texts.length / Math.max(slots, 1));
  const all = texts.map((text, index) => ({ text, index, at: (index + 0.5) / texts.length }));
  return all.filter(({ index }) => index % step === 0);
}

const longestThatFit = (axis, room, font) =>
  axis.ticks.find((texts) => widest(texts, font) <= room) ?? axis.ticks.at(-1);

function place(node, [top, bottom], [left, right]) {
  node.style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${100 * share}%`).join(" ");
}

class Panel {
  // `describe(i, j)` words a cell. `onPoint` hears of the cell under the pointer, or of null.
  constructor(parent, name, words, describe, onPoint = () => {}) {
    Object.assign(this, { words, describe, onPoint, cell: [0, 0], pointed: false });
    this.root = element(parent, "figure", `svd-panel svd-of-${name}`);
    const head = element(this.root, "div", "svd-head");
    this.title = element(head, "figcaption");
    this.key = element(head, "div", "svd-key");
    this.plot = element(this.root, "div", "svd-plot");
    this.rowAxis = element(this.plot, "div", "svd-rows");
    this.columnAxis = element(this.root, "div", "svd-columns");
    [this.band, this.cursor, this.tip] = ["svd-band", "svd-cursor", "svd-tip"].map((part) =>
      element(this.plot, "div", part),
    );
    this.tip.setAttribute("role", "status");
    this.listen();
  }

  listen() {
    const { plot } = this;
    plot.tabIndex = 0;
    plot.setAttribute("role", "application");
    plot.onpointermove = plot.onpointerdown = (event) => {
      const box = plot.getBoundingClientRect();
      this.point(
        Math.floor(((event.clientY - box.top) / box.height) * this.rows.labels.length),
        Math.floor(((event.clientX - box.left) / box.width) * this.columns.labels.length),
      );
    };
    // A finger leaves as it lifts, so its cell stays until something else is touched.
    plot.onpointerleave = (event) => {
      if (event.pointerType !== "touch" && !plot.matches(":focus-visible")) this.release();
    };
    plot.onblur = () => {
      if (!(matchMedia("(hover: hover)").matches && plot.matches(":hover"))) this.release();
    };
    plot.onfocus = () => this.point(...this.cell);
    plot.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step) return;
      event.preventDefault();
      this.point(this.cell[0] + step[0], this.cell[1] + step[1]);
    };
  }

  point(row, column) {
    const [rows, columns] = [this.rows.labels.length, this.columns.labels.length];
    const [i, j] = (this.cell = [clamp(row, 0, rows - 1), clamp(column, 0, columns - 1)]);
    this.pointed = true;
    this.plot.classList.add("svd-pointed");
    setText(this.tip, this.describe(i, j));
    this.tip.classList.toggle("svd-tip-low", rows > 1 && i < rows / 2);
    this.tip.classList.toggle("svd-tip-left", j >= columns / 2);
    place(this.cursor, [i / rows, (i + 1) / rows], [j / columns, (j + 1) / columns]);
    this.onPoint(this.cell);
  }

  release() {
    this.pointed = false;
    this.plot.classList.remove("svd-pointed");
    this.onPoint(null);
  }

  // Outlines one row (side 0) or column (side 1); none if there is no such line.
  mark(side, line) {
    const count = [this.rows, this.columns][side].labels.length;
    const isShown = line !== null && line < count;
    const spans = [
      [0, 1],
      [0, 1],
    ];
    spans[side] = [line / count, (line + 1) / count];
    place(this.band, ...spans);
    this.band.classList.toggle("svd-marked", isShown);
  }

  // After a redraw, so that the tooltip never shows the values of another k.
  drawn(title) {
    if (this.title.textContent !== title) {
      this.title.textContent = title;
      this.plot.ariaLabel = fill(this.words.readByKeys, { title });
    }
    if (this.pointed) this.point(...this.cell);
  }

  rowTicks(texts, height) {
    const allFit = height >= LEAST_ROW * texts.length;
    return spaced(texts, allFit ? texts.length : height / LINE);
  }

  // As many labels as there is room for. `gutter` is the width that row labels may take.
  layOut({ width, height, font, gutter }) {
    const count = this.columns.labels.length;
    const rowTicks = this.rowTicks(longestThatFit(this.rows, gutter, font), height);
    writeTicks(this.rowAxis, rowTicks, this.rows.labels, "top");
    // Slanted labels take height, which is worth it only if every column then has its own.
    const maySlant = width / count >= SLANTED.apart;
    const texts = longestThatFit(
      this.columns,
      Math.max(width / count - 4, maySlant ? SLANTED.longest : width / 4),
      font,
    );
    const longest = widest(texts, font);
    const slanted = maySlant && longest + 4 > width / count;
    this.columnAxis.classList.toggle("svd-slanted", slanted);
    this.columnAxis.style.height = slanted ? `${14 + 0.5 * longest}px` : "";
    const columnTicks = spaced(texts, maySlant ? count : width / (longest + 12));
    this.columnAxis.classList.toggle("svd-sampled", columnTicks.length < count);
    writeTicks(this.columnAxis, columnTicks, this.columns.labels, "left");
  }
}

// All plots are of one size. It is read once, as each reading after a change costs a layout.
function layOutPanels(panels, gutter) {
  const { plot } = panels[0];
  const font = getComputedStyle(plot).fontFamily;
  const room = { width: plot.clientWidth, height: plot.clientHeight, font, gutter };
  for (const panel of panels) panel.layOut(room);
}

function writeTicks(axis, ticks, labels, side) {
  axis.replaceChildren();
  for (const { text, index, at } of ticks) {
    const tick = element(axis, "span", "", text);
    tick.style[side] = `${100 * at}%`;
    tick.title = labels[index] ?? "";
  }
}
