// A matrix in colour, with its numbers where they fit.

// Canvas pixels as little-endian words: 0xAABBGGRR.
const NEGATIVE = 0xd8863b;
const POSITIVE = 0x2a77e8;
const MISSING = 0x6e8c8c8c;
const DIMMED = 0.2;
const MOST_NUMBERED_CELLS = 400;
const DIGITS = [4, 3, 2];
const ROOM_FOR_ANY = 6; // letters, as in -0.004

// Colours the cells from `start` to `end`. A shade of ±limit or beyond gets the `strongest` opacity.
function paint(words, shades, start, end, limit, strongest) {
  const gain = strongest / limit;
  for (let cell = start; cell < end; cell++) {
    const level = shades[cell] * gain;
    const size = Math.abs(level);
    // Without a branch on the sign, which noise would make unpredictable.
    const colour = POSITIVE ^ ((POSITIVE ^ NEGATIVE) & -(level < 0));
    words[cell] =
      size >= 0 ? colour | (((size < strongest ? size : strongest) + 0.5) << 24) : MISSING;
  }
}

class Heatmap extends Panel {
  constructor(...options) {
    super(...options);
    this.canvas = element(this.plot, "canvas");
    this.numbers = element(this.plot, "div", "svd-numbers");
    [this.low, , this.high] = ["span", "i", "span"].map((tag) => element(this.key, tag));
  }

  setAxes(rows, columns) {
    Object.assign(this, { rows, columns });
    const [m, n] = [rows.labels.length, columns.labels.length];
    this.surface = surface(this.canvas, n, m);
    this.numbers.replaceChildren();
    this.numbers.style.gridTemplateColumns = `repeat(${n}, minmax(0, 1fr))`;
    const numbered = m * n <= MOST_NUMBERED_CELLS ? m * n : 0;
    this.cells = Array.from({ length: numbered }, () => element(this.numbers, "span"));
  }

  layOut(room) {
    super.layOut(room);
    const letter = widest(["0.000"], room.font) / 5;
    const isTallEnough = room.height / this.canvas.height >= LEAST_ROW;
    this.letters = isTallEnough ? (room.width / this.canvas.width - 6) / letter : 0;
  }

  // Each number with as many digits as fit. A panel where some would run together gets none.
  texts(write) {
    const texts = this.cells.map((_, cell) =>
      DIGITS.map((digits) => write(cell, digits)).find((text) => text.length <= this.letters),
    );
    if (this.letters >= ROOM_FOR_ANY) return texts.map((text, cell) => text ?? write(cell, 1));
    return texts.every(Boolean) ? texts : [];
  }

  // `shades` run from −limit to limit, which `keyText` words. `filled` is the share of each cell
  // that was missing, and `kept` the rows and columns that are not dimmed.
  draw({ title, write, shades, limit, keyText, filled, kept }) {
    const { data, words } = this.surface;
    const { width, height } = this.canvas;
    const [keptRows, keptColumns] = kept ?? [height, width];
    for (let row = 0; row < height; row++) {
      const [start, end] = [row * width, (row + 1) * width];
      const split = start + (row < keptRows ? Math.min(keptColumns, width) : 0);
      paint(words, shades, start, split, limit, 255);
      paint(words, shades, split, end, limit, 255 * DIMMED);
    }
    filled?.forEach((share, cell) => {
      for (let byte = 0, at = 4 * cell; share && byte < 4; byte++, at++)
        data[at] += share * (((MISSING >> (8 * byte)) & 255) - data[at]);
    });
    this.surface.show();
    setText(this.low, `−${keyText}`);
    setText(this.high, keyText);
    const texts = this.texts(write);
    this.cells.forEach((span, cell) => {
      const isKept = cell < keptRows * width && cell % width < keptColumns;
      setText(span, texts[cell] ?? "");
      span.className = filled?.[cell] ? "svd-filled" : isKept ? "" : "svd-dropped";
    });
    this.drawn(title);
  }

  // The plot as SVG. Its pixels are enlarged here, as most viewers would blur them.
  picture(parent, width, height) {
    const sharp = Object.assign(document.createElement("canvas"), {
      width: 2 * width,
      height: 2 * height,
    });
    Object.assign(sharp.getContext("2d"), { imageSmoothingEnabled: false }).drawImage(
      this.canvas,
      0,
      0,
      sharp.width,
      sharp.height,
    );
    shape(parent, "image", { width, height }).setAttributeNS(
      "http://www.w3.org/1999/xlink",
      "xlink:href",
      sharp.toDataURL(),
    );
    const { width: n, height: m } = this.canvas;
    this.cells.forEach(({ textContent, className }, cell) => {
      const [x, y] = [
        (((cell % n) + 0.5) * width) / n,
        ((Math.floor(cell / n) + 0.5) * height) / m + 4,
      ];
      const style = { "svd-filled": { "font-style": "italic" }, "svd-dropped": { opacity: 0.45 } }[
        className
      ];
      if (textContent)
        shape(parent, "text", { x, y, "text-anchor": "middle", ...style }, textContent);
    });
  }

  legend(parent, width) {
    const bar = { x: width / 2 - 60, y: -8, width: 120, height: 9 };
    shape(parent, "text", { x: bar.x - 5, "text-anchor": "end" }, this.low.textContent);
    shape(parent, "rect", { ...bar, fill: "url(#diverging)" });
    shape(parent, "text", { x: bar.x + bar.width + 5 }, this.high.textContent);
  }
}
