// Buttons below a Plotly chart, which save it on white, with axis titles and full labels.

const LEAST_WIDTH = 720;
const LETTER = 7;

const longestAlias = (axis) =>
  Math.max(0, ...Object.values(axis?.labelalias ?? {}).map((text) => text.length));

function onPaper(shown) {
  const { template, updatemenus, sliders, ...rest } = shown;
  const layout = JSON.parse(JSON.stringify(rest));
  const axis = { gridcolor: "#e6e8ec", zerolinecolor: "#c8ccd2", automargin: true };
  const font = { family: FONT, color: INK };
  layout.template = {
    layout: { font, xaxis: axis, yaxis: axis, colorway: template?.layout?.colorway },
  };
  Object.assign(layout, { font, paper_bgcolor: "#fff", plot_bgcolor: "#fff" });
  layout.margin = { l: 20, r: 20, t: 40, b: 20 };
  for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    const { labelalias, tickvals } = layout[name];
    if (labelalias && tickvals) layout[name].ticktext = tickvals.map((tick) => labelalias[tick]);
    // `meta` holds the titles that a chart on screen has no room or need for.
    if (layout.meta?.[name]) layout[name].title = { text: layout.meta[name] };
    layout[name].automargin = true;
  }
  return layout;
}

// WebGL points would be saved as pixels, and a point's short text stands for its hover text.
function inFull(trace) {
  const { type, text, hovertext } = trace;
  const full = { ...trace, type: type === "scattergl" ? "scatter" : type };
  if (Array.isArray(text) && Array.isArray(hovertext)) {
    full.text = text.map((short, at) =>
      String(short).includes("…") ? hovertext[at].split("<br>")[0] : short,
    );
  }
  return full;
}

async function saveChart(plot, name, format) {
  const layout = onPaper(plot.layout);
  const data = plot.data.map(inFull);
  const width = Math.max(plot.clientWidth, LEAST_WIDTH) + LETTER * longestAlias(layout.yaxis);
  const height = plot.clientHeight + 60 + 0.7 * LETTER * longestAlias(layout.xaxis);
  const scale = format === "png" ? 2 : 1;
  offerFile(
    await Plotly.toImage({ data, layout }, { format, width, height, scale }),
    `${name}.${format}`,
  );
}

export default function chartButtons({ parentElement, data }) {
  parentElement.querySelector(".svd-save")?.remove();
  formatButtons(element(parentElement, "div", "svd-save"), data.words, (format) => {
    const plot = parentElement.closest(":has(.js-plotly-plot)").querySelector(".js-plotly-plot");
    saveChart(plot, data.name, format);
  });
}
