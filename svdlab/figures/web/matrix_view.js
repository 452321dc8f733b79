// A, Aₖ and the residual as heatmaps, with labels, numbers, a colour key and hover values.

// Canvas pixels as little-endian words: 0xAABBGGRR.
const NEGATIVE = 0xd8863b;
const POSITIVE = 0x2a77e8;
const MISSING = 0x6e8c8c8c;
const MOST_NUMBERED_CELLS = 400;

class Heatmap {
  constructor(parent, header, describe) {
    this.rows = header.rowLabels.length;
    this.columns = header.columnLabels.length;
    this.header = header;
    const panel = element(parent, "figure", "svd-panel svd-heatmap");
    this.title = element(panel, "figcaption");
    this.rowAxis = element(panel, "div", "svd-rows");
    this.plot = element(panel, "div", "svd-plot");
    this.plot.style.setProperty("--rows", this.rows);
    this.surface = surface(this.plot, this.columns, this.rows);
    this.numbers = element(this.plot, "div", "svd-numbers");
    this.numbers.style.gridTemplateColumns = `repeat(${this.columns}, minmax(0, 1fr))`;
    const count = this.rows * this.columns;
    const numbered = count <= MOST_NUMBERED_CELLS ? count : 0;
    this.cells = Array.from({ length: numbered }, () => element(this.numbers, "span"));
    this.columnAxis = element(panel, "div", "svd-columns");
    const key = element(panel, "div", "svd-key");
    [this.low, , this.high] = ["span", "i", "span"].map((tag) => element(key, tag));
    this.followPointer(describe);
  }

  followPointer(describe) {
    const { plot, rows, columns } = this;
    const tip = element(plot, "div", "svd-tip");
    const cursor = element(plot, "div", "svd-cursor");
    tip.setAttribute("role", "status");
    let [i, j] = [0, 0];
    const point = (row, column) => {
      i = Math.max(0, Math.min(rows - 1, row));
      j = Math.max(0, Math.min(columns - 1, column));
      tip.textContent = describe(i, j);
      tip.classList.toggle("svd-tip-low", i < rows / 2);
      const [top, left] = [(100 * i) / rows, (100 * j) / columns];
      cursor.style.inset = `${top}% ${100 - left - 100 / columns}% ${100 - top - 100 / rows}% ${left}%`;
    };
    plot.tabIndex = 0;
    plot.setAttribute("role", "application");
    plot.onpointermove = plot.onpointerdown = (event) => {
      const box = plot.getBoundingClientRect();
      point(
        Math.floor(((event.clientY - box.top) / box.height) * rows),
        Math.floor(((event.clientX - box.left) / box.width) * columns),
      );
    };
    plot.onfocus = () => point(i, j);
    plot.onkeydown = (event) => {
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
      if (!step[event.key]) return;
      event.preventDefault();
      point(i + step[event.key][0], j + step[event.key][1]);
    };
  }

  // As many labels and digits as there is room for.
  layOut() {
    const { rowLabels, columnLabels } = this.header;
    const height = this.plot.clientHeight;
    placeLabels(this.rowAxis, rowLabels, height / 15, "top");
    const width = this.plot.clientWidth;
    const longest = Math.max(...columnLabels.map((label) => textWidth(firstOf(label))));
    const slanted = longest > (this.columns > 14 ? 34 : 20) && longest + 4 > width / this.columns;
    this.columnAxis.classList.toggle("svd-slanted", slanted);
    this.columnAxis.style.height = slanted ? `${14 + 0.6 * Math.min(longest, 75)}px` : "";
    placeLabels(this.columnAxis, columnLabels, width / (slanted ? 20 : longest + 4), "left");
    const room = height / this.rows >= 13 ? width / this.columns : 0;
    this.digits = room >= 48 ? 4 : room >= 34 ? 3 : room >= 24 ? 2 : 0;
  }

  // `shades` run from −limit to limit; `marks` is the filled share of each cell.
  draw(title, values, shades, limit, keyText, marks) {
    const { data, words } = this.surface;
    const gain = 255 / limit;
    for (let cell = 0; cell < shades.length; cell++) {
      const level = shades[cell] * gain;
      const opacity = (Math.min(Math.abs(level), 255) + 0.5) << 24;
      words[cell] = level < 0 ? NEGATIVE | opacity : level >= 0 ? POSITIVE | opacity : MISSING;
    }
    marks?.forEach((share, cell) => {
      for (let at = 4 * cell; share && at < 4 * cell + 4; at++) data[at] += 0.6 * share * (140 - data[at]);
    });
    this.surface.show();
    if (this.title.textContent !== title) this.title.textContent = title;
    this.plot.setAttribute("aria-label", `${title}. Arrow keys read the cells.`);
    if (this.high.textContent !== keyText) {
      [this.low.textContent, this.high.textContent] = [`−${keyText}`, keyText];
    }
    this.cells.forEach((span, cell) => {
      span.textContent = this.digits ? formatNumber(values(cell), this.digits) : "";
      span.className = marks?.[cell] ? "svd-filled" : "";
    });
  }
}

const firstOf = (label) => label.split(" … ")[0];
const textWidth = (text) => [...text].reduce((sum, c) => sum + (c > "\u2e7f" ? 11.5 : 6.2), 0);

function placeLabels(axis, labels, room, side) {
  axis.replaceChildren();
  const step = Math.ceil(labels.length / Math.max(room, 1));
  let widest = 0;
  for (let index = 0; index < labels.length; index += step) {
    const label = element(axis, "span", "", firstOf(labels[index]));
    label.style[side] = `${(100 * (index + 0.5)) / labels.length}%`;
    label.title = labels[index];
    widest = Math.max(widest, textWidth(label.textContent));
  }
  if (side === "top") axis.style.setProperty("--wanted", `${widest + 8}px`);
}

function matrixView(panels, header, arrays) {
  const { count, unit, noise, pooled, shape } = header;
  const { original, offset, spreads, filled, cellFilled, cells = original } = arrays;
  const columns = header.columnLabels.length;
  const blocks = new LayerSum(arrays.left, arrays.right, count, offset);
  const samples = pooled
    ? new LayerSum(arrays.cellLeft, arrays.cellRight, count, arrays.cellOffset)
    : blocks;
  const residual = new Float64Array(original.length);
  let middle = original;
  let middleName = "";

  const shown = (values) => (cell) => (Math.abs(values[cell]) <= noise ? 0 : values[cell] * unit);
  const describe = (i, j) => {
    const [a, b, r] = [original, middle, residual].map((values) =>
      formatNumber(shown(values)(i * columns + j), 6),
    );
    const share = filled?.[i * columns + j];
    const mark = !share ? "" : pooled ? ` (${formatPercent(share)} filled)` : " (filled)";
    const place = `${header.rowLabels[i]}\n${header.columnLabels[j]}`;
    return `${place}\nA: ${a}${mark}\n${middleName}: ${b}\nResidual: ${r}`;
  };
  const maps = [0, 1, 2].map(() => new Heatmap(panels, header, describe));

  // Standardised columns are coloured in standard deviations, or the largest unit would hide the rest.
  const shade = (values, centred) =>
    spreads
      ? values.map((x, cell) => (x - (centred ? offset[cell % columns] : 0)) / spreads[cell % columns])
      : values;
  const keyText = (limit) => (spreads ? `${formatNumber(limit, 2)} sd` : formatNumber(limit * unit, 3));
  const originalShades = shade(original, true);
  const limit = largest(originalShades) || 1 / unit;
  const cellLimit = largest(shade(cells, true)) || limit;

  const notes = [];
  if (pooled) {
    notes.push(
      `Pooled to ${header.rowLabels.length}×${columns}: A and Aₖ show block means, the residual ` +
        "one true cell per block. The figures count every cell.",
    );
  }
  if (spreads) notes.push("Colours are in standard deviations (sd); values are in the original units.");
  if (filled) notes.push("Grey cells were missing and are filled; the error leaves them out.");

  return {
    note: notes.join(" "),
    layOut() {
      maps.forEach((map) => map.layOut());
      const title = `A, ${shape.join("×")}`;
      maps[0].draw(title, shown(original), originalShades, limit, keyText(limit), filled);
    },
    draw(k, { alone, magnify }) {
      const rebuilt = samples.at(k);
      for (let cell = 0; cell < residual.length; cell++) {
        const gap = cells[cell] - rebuilt[cell];
        residual[cell] = cellFilled?.[cell] ? NaN : Math.abs(gap) <= noise ? 0 : gap;
      }
      middle = alone ? blocks.layer(k) : blocks.at(k);
      middleName = alone ? `Layer ${k}` : "Aₖ";
      const [middleShades, residualShades] = [shade(middle, !alone), shade(residual, false)];
      const middleLimit = alone && largest(middle) > noise ? largest(middleShades) : limit;
      const residualLimit = (magnify && largest(residualShades)) || cellLimit;
      const title = alone ? `Layer ${k} alone, σuvᵀ` : `Aₖ, rank ${k}`;
      maps[1].draw(title, shown(middle), middleShades, middleLimit, keyText(middleLimit));
      maps[2].draw("Residual A − Aₖ", shown(residual), residualShades, residualLimit, keyText(residualLimit));

      const error = header.errors[k];
      const stored = k * (shape[0] + shape[1] + 1) + header.extraNumbers;
      return [
        [`${header.word} kept`, formatPercent(header.energies[k])],
        ["error ‖A − Aₖ‖", formatNumber(error), error ? `${formatPercent(error / header.norm)} of ‖A‖` : "exact"],
        ["spectral error σₖ₊₁", formatNumber(header.spectral[k]), header.standardised ? "in sd" : ""],
        ["numbers stored", formatCount(stored), `against ${formatCount(shape[0] * shape[1])}`],
      ];
    },
  };
}
