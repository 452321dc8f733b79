// The whole SVD as one picture: A = Aₖ + residual, and below it Aₖ = U·Σ·Vᵀ.

const PLOT_HEIGHT = { least: 90, usual: 140, most: 280, stacked: 190, perRow: 34 };
const MOST_ROWS_KEPT_LEGIBLE = 15;
const BORDERS = 2;
const SENTENCE_BELOW = 66; // the gap and two lines
const GUTTER = { least: 30, most: 130, share: 0.22 };
const ONE_SCREEN_WIDTH = 600; // as in the style sheet: below it, the panels stack

// Where an element ends when nothing is scrolled.
function unscrolledBottom(node) {
  let bottom = node.getBoundingClientRect().bottom;
  for (let outer = node.parentElement; outer; outer = outer.parentElement)
    bottom += outer.scrollTop;
  return bottom;
}

function matrixView(grid, header, arrays, words) {
  [header.rows.title, header.columns.title] = [words.row, words.column];
  const approximation = approximationView(grid, header, arrays, words);
  const equation = element(grid, "div", "svd-equation");
  element(equation, "strong", "", words.equation);
  element(equation, "span", "", words.meaning);
  const factors = factorsView(grid, header, arrays, words);
  const panels = [...approximation.panels, ...factors.panels];
  let gutter = GUTTER.least;

  const layOutAt = (height) => {
    grid.style.setProperty("--plot-height", `${height}px`);
    layOutPanels(panels, gutter);
  };

  const figuresAt = (k) => {
    const [m, n] = header.shape;
    const error = header.errors[k];
    const share = formatPercent(error / header.norm, words);
    return [
      [words.energyKept, formatPercent(header.energies[k], words)],
      [words.error, formatNumber(error), error ? fill(words.ofNorm, { share }) : words.exact],
      [words.spectralError, formatNumber(header.spectral[k]), words.spectralUnit],
      [
        words.stored,
        formatCount(k * (m + n + 1) + header.extraNumbers),
        fill(words.against, { count: formatCount(header.numbersInA) }),
      ],
    ];
  };

  return {
    panels,
    heading: words.equation,
    note: (k, look) =>
      [...approximation.notes, factors.note(k, look)].filter(Boolean).join(words.betweenSentences),
    // The plots shrink to bring the sentence below them onto the first screen, and further only
    // to fit it themselves. A short table keeps its labels and numbers, even if it must scroll.
    layOut(k, look) {
      factors.choose(k, look);
      const font = getComputedStyle(grid).fontFamily;
      const room = Math.min(GUTTER.most, GUTTER.share * grid.clientWidth);
      gutter = Math.max(widest(longestThatFit(header.rows, room, font), font), GUTTER.least);
      grid.style.setProperty("--gutter", `${gutter + 6}px`);
      const { least, usual, most, stacked, perRow } = PLOT_HEIGHT;
      const isWide = grid.clientWidth > ONE_SCREEN_WIDTH;
      const wanted = clamp(perRow * header.rows.labels.length, usual, isWide ? most : stacked);
      layOutAt(wanted);
      const toFit = (node, below) =>
        Math.floor(wanted + (innerHeight - unscrolledBottom(node) - below) / 2);
      const withSentence = clamp(toFit(grid.parentElement, SENTENCE_BELOW), usual, wanted);
      const rows = header.rows.labels.length;
      const legible = rows <= MOST_ROWS_KEPT_LEGIBLE ? LEAST_ROW * rows + BORDERS : 0;
      layOutAt(Math.max(isWide ? clamp(toFit(grid, 4), least, withSentence) : wanted, legible));
      approximation.drawOriginal();
    },
    draw(k, look) {
      if (factors.choose(k, look)) layOutPanels(factors.panels, gutter);
      grid.classList.toggle("svd-alone", look.alone);
      approximation.draw(k, look);
      factors.draw(k, look);
      return figuresAt(k);
    },
  };
}
