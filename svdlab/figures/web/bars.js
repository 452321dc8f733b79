// The singular values as bars.

const KEPT = "#3b86d8";
const DROPPED = "#8b929c";
const DROPPED_OPACITY = 0.4;
const HEADROOM = 0.88; // for the value above the tallest bar

// `height` takes a value to its share of the plot, and `ticks` are round values.
function linearScale(values) {
  const top = largest(values) || 1;
  const decade = 10 ** Math.floor(Math.log10(top / 2));
  const step = decade * [5, 2, 1].find((factor) => factor * decade <= top / 2 || factor === 1);
  const ticks = Array.from({ length: Math.floor(top / step) + 1 }, (_, index) => index * step);
  return { height: (value) => (HEADROOM * value) / top, ticks };
}

function logScale(values) {
  const powers = values.filter((value) => value > 0).map(Math.log10);
  if (!powers.length) return linearScale(values);
  const [low, high] = [Math.floor(Math.min(...powers) - 0.1), Math.ceil(Math.max(...powers))];
  const step = Math.ceil((high - low) / 5);
  const ticks = [];
  for (let power = high; power >= low; power -= step) ticks.push(10 ** power);
  return {
    height: (value) => Math.max((HEADROOM * (Math.log10(value) - low)) / (high - low), 0),
    ticks,
  };
}

class Bars extends Panel {
  constructor(...options) {
    super(...options);
    this.svg = shape(this.plot, "svg", { preserveAspectRatio: "none" });
    this.kept = shape(this.svg, "path", { class: "svd-kept-bars", fill: KEPT });
    this.dropped = shape(this.svg, "path", { fill: DROPPED, opacity: DROPPED_OPACITY });
    this.values = element(this.plot, "div", "svd-values");
  }

  setValues(columns, sigma, log) {
    Object.assign(this, {
      columns,
      sigma,
      rows: plainAxis(log ? this.words.sigmaOnLogScale : "σ", [""]),
    });
    this.scale = (log ? logScale : linearScale)(sigma);
    this.svg.setAttribute("viewBox", `0 0 ${sigma.length} 1`);
    this.outlines = sigma.map((value, at) => `M${at + 0.1} 1v${-this.scale.height(value)}h0.8V1z`);
  }

  rowTicks() {
    const { ticks, height } = this.scale;
    return ticks.map((value) => ({ text: formatNumber(value, 3), at: 1 - height(value) }));
  }

  // σ to six digits, above each bar that is wide enough.
  valueTicks(width) {
    const texts = this.sigma.map((value) => formatNumber(value, 6));
    const fits = widest(texts, this.font) + 3 <= width / texts.length;
    return fits ? spaced(texts, texts.length) : [];
  }

  layOut(room) {
    super.layOut(room);
    this.font = room.font;
    writeTicks(this.values, this.valueTicks(room.width), [], "left");
    [...this.values.children].forEach((span, at) => {
      span.style.bottom = `${100 * this.scale.height(this.sigma[at])}%`;
    });
  }

  draw({ title, kept, keyText }) {
    this.kept.setAttribute("d", this.outlines.slice(0, kept).join(""));
    this.dropped.setAttribute("d", this.outlines.slice(kept).join(""));
    setText(this.key, keyText);
    this.drawn(title);
  }

  picture(parent, width, height) {
    const bars = shape(parent, "g", { transform: `scale(${width / this.sigma.length} ${height})` });
    bars.append(this.kept.cloneNode(), this.dropped.cloneNode());
    for (const { text, index, at } of this.valueTicks(width)) {
      const y = height * (1 - this.scale.height(this.sigma[index])) - 4;
      shape(parent, "text", { x: width * at, y, "text-anchor": "middle" }, text);
    }
  }

  legend(parent, width) {
    const entries = [
      [this.words.kept, KEPT, 1],
      [this.words.dropped, DROPPED, DROPPED_OPACITY],
    ];
    entries.forEach(([name, colour, opacity], index) => {
      const x = width / 2 - 80 + 90 * index;
      shape(parent, "rect", { x, y: -9, width: 10, height: 10, fill: colour, opacity });
      shape(parent, "text", { x: x + 14 }, name);
    });
  }
}
