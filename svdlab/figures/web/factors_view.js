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

const numbersFrom = (from, to, prefix = "") =>
  Array.from({ length: to - from }, (_, at) => prefix + (from + at + 1));

const sigmaText = (sigma, at) => `σ${subscript(at + 1)} = ${formatNumber(sigma[at], 6)}`;

function describeComponent({ sigma, energies }, words, at) {
  const own = energies[1] * (sigma[at] / sigma[0] || 0) ** 2;
  return [
    sigmaText(sigma, at),
    fill(words.shareOfComponent, { share: formatPercent(own, words) }),
    fill(words.shareUpTo, { k: at + 1, share: formatPercent(energies[at + 1], words) }),
  ].join("\n");
}

// Rows `from` to `to` of `vectors`, which are `length` long, as the columns of a matrix.
function asColumns(vectors, length, from, to) {
  const width = to - from;
  const entry = (_, cell) => vectors[(from + (cell % width)) * length + Math.floor(cell / width)];
  return new Float64Array(length * width).map(entry);
}

// The kept vectors set the colour scale: a dropped one is often a single spike.
function drawVectors(map, title, shades, kept, keptEntries) {
  const limit = largest(keptEntries) || largest(shades) || 1;
  const write = (cell, digits) => String(Number(shades[cell].toFixed(Math.min(digits, 3))));
  map.draw({ title, write, shades, limit, keyText: formatNumber(limit, 2), kept });
}

function factorsView(parent, header, arrays, words) {
  const { rows, columns, count, sigma } = header;
  const [m, n] = [rows.labels.length, columns.labels.length];
  const { Ut = arrays.left, Vt = arrays.right } = arrays;
  let [from, to, shown] = [0, 0, null];

  const describeEntry = (name, vectors, { labels }, fullLength, place, at) => {
    const entry = vectors[at * labels.length + place];
    const value = `${name}${subscript(at + 1)}: ${formatNumber(Math.abs(entry) > VECTOR_NOISE ? entry : 0, 6)}`;
    const lines = [
      labels[place],
      labels.length < fullLength ? fill(words.blockMean, { value }) : value,
    ];
    return (at < count ? [...lines, sigmaText(sigma, at)] : lines).join("\n");
  };
  const describeU = (i, j) => describeEntry("u", Ut, rows, header.shape[0], i, from + j);
  const describeVt = (i, j) => describeEntry("v", Vt, columns, header.shape[1], j, from + i);
  const describeBar = (_, j) => describeComponent(header, words, from + j);
  const markBy = (side) => (cell) => {
    const line = cell && cell[side];
    left.mark(1, line);
    bars.mark(1, line);
    right.mark(0, line);
  };
  const left = new Heatmap(parent, "u", words, describeU, markBy(1));
  const bars = new Bars(parent, "sigma", words, describeBar, markBy(1));
  const right = new Heatmap(parent, "vt", words, describeVt, markBy(0));

  // Whether other components are now on show, so that the panels must be laid out again.
  const choose = (k, look) => {
    [from, to] = componentWindow(k, count, look);
    const id = [from, to, look.form, look.log].join();
    if (shown?.id === id) return false;
    const [us, vs] = look.form === "full" ? header.shape : [to, to];
    shown = { id, U: asColumns(Ut, m, from, us), Vt: Vt.subarray(from * n, vs * n) };
    left.setAxes(rows, plainAxis(words.component, numbersFrom(from, us)));
    bars.setValues(
      plainAxis(words.component, numbersFrom(from, to)),
      sigma.slice(from, to),
      look.log,
    );
    right.setAxes(plainAxis(words.component, numbersFrom(from, vs)), columns);
    return true;
  };

  return {
    panels: [left, bars, right],
    choose,
    note: (k, { form }) =>
      to - from < (form === "truncated" ? k : count)
        ? fill(words.componentsShown, { first: from + 1, last: to, count })
        : "",
    draw(k, { form }) {
      const [us, vs] = { full: header.shape, truncated: [k, k] }[form] ?? [count, count];
      const [kept, sub] = [Math.max(k - from, 0), form === "truncated" ? "ₖ" : ""];
      drawVectors(
        left,
        `U${sub}, ${header.shape[0]}×${us}`,
        shown.U,
        [m, kept],
        Ut.subarray(from * m, k * m),
      );
      bars.draw({ title: `Σ${sub}, ${us}×${vs}`, kept, keyText: sigmaText(sigma, k - 1) });
      drawVectors(
        right,
        `V${sub}ᵀ, ${vs}×${header.shape[1]}`,
        shown.Vt,
        [kept, n],
        Vt.subarray(from * n, k * n),
      );
    },
  };
}
