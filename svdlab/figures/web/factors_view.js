// U, Σ and Vᵀ. All three show the same components, dim those past k, and mark the one pointed at.

const VECTOR_NOISE = 1e-13;

// The components on show, as [from, to): from `first` on, and far enough to reach the kth.
function componentWindow(k, count, { form, first, spans }) {
  if (form === "full") return [0, count];
  const end = form === "truncated" ? k : count;
  const start = Math.min(first, end - 1);
  const span = spans.find((size) => start + size >= k) ?? spans.at(-1);
  const from = start + span * Math.max(Math.floor((k - 1 - start) / span), 0);
  return [from, Math.min(from + span, end)];
}

const numbersFrom = (from, to, prefix = "") => Array.from({ length: to - from }, (_, at) => prefix + (from + at + 1));

function factorsView(parent, header, arrays, words) {
  const { rows, columns, count, sigma, energies } = header;
  const [m, n] = [rows.labels.length, columns.labels.length];
  const { Ut = arrays.left, Vt = arrays.right } = arrays;
  let [from, to, shown] = [0, 0, null];

  const entry = (value) => (Math.abs(value) <= VECTOR_NOISE ? 0 : value);
  const writeEntry = (values) => (cell, digits) =>
    String(Number(values[cell].toFixed(Math.min(digits, 3))));
  const sigmaText = (at) => `σ${subscript(at + 1)} = ${formatNumber(sigma[at], 6)}`;
  const describeEntry = (label, isBlock, name, at, value) => {
    const text = `${name}${subscript(at + 1)}: ${formatNumber(entry(value), 6)}`;
    return [label, isBlock ? fill(words.blockMean, { value: text }) : text, at < count ? sigmaText(at) : ""].join("\n").trim();
  };
  const describeBar = (at) => {
    const own = energies[1] * (sigma[at] / sigma[0] || 0) ** 2;
    const [share, total] = [own, energies[at + 1]].map((x) => formatPercent(x, words));
    return `${sigmaText(at)}\n${fill(words.shareOfComponent, { share })}\n${fill(words.shareUpTo, { k: at + 1, share: total })}`;
  };
  const markBy = (side) => (cell) => {
    const line = cell && cell[side];
    left.mark(1, line);
    bars.mark(1, line);
    right.mark(0, line);
  };
  const left = new Heatmap(parent, "u", words, (i, j) =>
    describeEntry(rows.labels[i], m < header.shape[0], "u", from + j, Ut[(from + j) * m + i]), markBy(1));
  const bars = new Bars(parent, "sigma", words, (_, j) => describeBar(from + j), markBy(1));
  const right = new Heatmap(parent, "vt", words, (i, j) =>
    describeEntry(columns.labels[j], n < header.shape[1], "v", from + i, Vt[(from + i) * n + j]), markBy(0));

  // Whether other components are now on show, so that the panels must be laid out again.
  const choose = (k, look) => {
    [from, to] = componentWindow(k, count, look);
    const id = [from, to, look.form, look.log].join();
    if (shown?.id === id) return false;
    const [us, vs] = look.form === "full" ? header.shape : [to, to];
    const width = us - from;
    const U = Float64Array.from({ length: m * width }, (_, cell) => Ut[(from + (cell % width)) * m + Math.floor(cell / width)]);
    shown = { id, U, Vt: Vt.subarray(from * n, vs * n) };
    left.setAxes(rows, plainAxis(words.component, numbersFrom(from, us)));
    bars.setValues(plainAxis(words.component, numbersFrom(from, to)), sigma.slice(from, to), look.log);
    right.setAxes(plainAxis(words.component, numbersFrom(from, vs)), columns);
    return true;
  };

  // The kept vectors set the colour scale: a dropped one is often a single spike.
  const drawVectors = (map, title, shades, kept, keptEntries) => {
    const limit = largest(keptEntries) || largest(shades) || 1;
    map.draw({ title, write: writeEntry(shades), shades, limit, keyText: formatNumber(limit, 2), kept });
  };

  return {
    panels: [left, bars, right],
    choose,
    note: (k, { form }) =>
      to - from < (form === "truncated" ? k : count) ? fill(words.componentsShown, { first: from + 1, last: to, count }) : "",
    draw(k, { form }) {
      const [us, vs] = { full: header.shape, truncated: [k, k] }[form] ?? [count, count];
      const [kept, sub] = [Math.max(k - from, 0), form === "truncated" ? "ₖ" : ""];
      drawVectors(left, `U${sub}, ${header.shape[0]}×${us}`, shown.U, [m, kept], Ut.subarray(from * m, k * m));
      bars.draw({ title: `Σ${sub}, ${us}×${vs}`, kept, keyText: sigmaText(k - 1) });
      drawVectors(right, `V${sub}ᵀ, ${vs}×${header.shape[1]}`, shown.Vt, [kept, n], Vt.subarray(from * n, k * n));
    },
  };
}
