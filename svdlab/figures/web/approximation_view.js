// A, Aₖ and the residual.

// Spikes are a small share of the blocks that stand many times higher than all the rest.
const SPIKE = { share: 0.02, height: 5 };

// The rows of `vectors`, each times its weight.
function weighted(vectors, weights) {
  const length = vectors.length / weights.length;
  const products = new Float64Array(vectors);
  weights.forEach((weight, row) => {
    for (let at = row * length; at < (row + 1) * length; at++) products[at] *= weight;
  });
  return products;
}

// Where a few blocks dwarf the rest, as in sparse counts, they would leave the picture blank.
function limitWithoutSpikes(shades) {
  const most = largest(shades);
  const spikes = Math.ceil(SPIKE.share * shades.length);
  let tall = 0;
  for (let cell = 0; cell < shades.length; cell++)
    if (SPIKE.height * Math.abs(shades[cell]) >= most) tall++;
  // Sorting is slow, and needed only if there are spikes.
  return (tall < spikes && shades.map(Math.abs).sort().at(-spikes)) || most;
}

function filledMark(share, words) {
  if (!share) return "";
  return ` (${share === 1 ? words.filled : fill(words.partlyFilled, { share: formatPercent(share, words) })})`;
}

function approximationView(parent, header, arrays, words) {
  const { rows, columns, count, unit, noise, pooled, weights } = header;
  const { original, offset, spreads, filled, cellFilled, cells = original } = arrays;
  const n = columns.labels.length;
  const blocks = new LayerSum(arrays.left, weighted(arrays.right, weights), count, offset);
  const samples = pooled
    ? new LayerSum(arrays.cellLeft, weighted(arrays.cellRight, weights), count, arrays.cellOffset)
    : blocks;
  const residual = new Float64Array(original.length);
  let layer = null;

  const inUnits = (value) => (Math.abs(value) <= noise ? 0 : value * unit);
  const write = (values) => (cell, digits) => formatNumber(inUnits(values[cell]), digits);
  // The three numbers are of one block, or of one cell, so that they add up.
  const describe = (place, values, sum, filledShares) => (i, j) => {
    const cell = i * n + j;
    const [a, rebuilt, share] = [values[cell], sum.sum[cell], filledShares?.[cell]];
    const text = (value) => formatNumber(inUnits(value), 6);
    const lines = [
      ...place(i, j),
      `A: ${text(a)}${filledMark(share, words)}`,
      `Aₖ: ${text(rebuilt)}`,
      `${words.residual}: ${text(share === 1 ? NaN : a - rebuilt)}`,
    ];
    if (layer && sum === blocks) lines.push(`σuvᵀ: ${text(layer[cell])}`);
    return lines.join("\n");
  };
  const blockPlace = (i, j) => [
    rows.labels[i],
    columns.labels[j],
    ...(pooled ? [words.blockMeans] : []),
  ];
  const describeBlock = describe(blockPlace, original, blocks, filled);
  const describeCell = describe(
    (i, j) => [rows.samples[i], columns.samples[j]],
    cells,
    samples,
    cellFilled,
  );
  const maps = [
    new Heatmap(parent, "a", words, describeBlock),
    new Heatmap(parent, "ak", words, describeBlock),
    new Heatmap(parent, "residual", words, describeCell),
  ];
  for (const map of maps) map.setAxes(rows, columns);

  // Standardised columns are coloured in standard deviations, or the largest unit would hide the rest.
  const shade = (values, centred) =>
    spreads
      ? values.map((x, cell) => (x - (centred ? offset[cell % n] : 0)) / spreads[cell % n])
      : values;
  const drawMap = (map, title, values, shades, limit, marks) => {
    const keyText = spreads
      ? fill(words.inSd, { value: formatNumber(limit, 2) })
      : formatNumber(limit * unit, 3);
    map.draw({ title, write: write(values), shades, limit, keyText, filled: marks });
  };
  const originalShades = shade(original, true);
  const limit = (pooled ? limitWithoutSpikes : largest)(originalShades) || 1 / unit;
  const cellLimit = largest(shade(cells, true)) || limit;
  const size = `${rows.labels.length}×${n}`;

  return {
    panels: maps,
    notes: [
      pooled && fill(words.pooled, { size }),
      limit < largest(originalShades) && words.spikesClipped,
      spreads && words.coloursInSd,
      filled && words.greyIsFilled,
    ],
    drawOriginal: () =>
      drawMap(maps[0], `A, ${header.shape.join("×")}`, original, originalShades, limit, filled),
    draw(k, { alone, magnify }) {
      const rebuilt = samples.at(k);
      for (let cell = 0; cell < residual.length; cell++) {
        const gap = cells[cell] - rebuilt[cell];
        residual[cell] = cellFilled?.[cell] ? NaN : Math.abs(gap) <= noise ? 0 : gap;
      }
      const sum = blocks.at(k);
      layer = alone ? blocks.layer(k) : null;
      const middle = layer ?? sum;
      const [middleShades, residualShades] = [shade(middle, !alone), shade(residual, false)];
      const middleLimit = alone && largest(middle) > noise ? largest(middleShades) : limit;
      const title = alone
        ? `${fill(words.layerAlone, { k })}, σuvᵀ`
        : fill(words.approximation, { k });
      if (maps[0].pointed) maps[0].point(...maps[0].cell);
      drawMap(maps[1], title, middle, middleShades, middleLimit);
      drawMap(
        maps[2],
        `${words.residual} A − Aₖ`,
        residual,
        residualShades,
        (magnify && largest(residualShades)) || cellLimit,
      );
    },
  };
}
