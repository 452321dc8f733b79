// Panels as a figure to publish, in SVG or PNG: on white, with axis titles, legend and full labels.

const PLOT_WIDTH = 360;
const PANELS_ACROSS = 3;

const firstOfBlock = (label) => label.split(" … ")[0];
const middle = { "text-anchor": "middle" };

// A group with the panel drawn in it, its size, and the room that it needs left of the plot.
function drawPanel(panel, width, height) {
  const rowTicks = panel.rowTicks(panel.rows.labels.map(firstOfBlock), height);
  const names = panel.columns.labels.map(firstOfBlock);
  const longest = widest(names, FONT);
  const upright = longest > 26 && longest + 6 > width / names.length;
  const columnTicks = spaced(names, width / (upright ? LINE : longest + 6));
  const left =
    widest(
      rowTicks.map(({ text }) => text),
      FONT,
    ) + 34;
  const below = (upright ? longest + 10 : 20) + 16;

  const group = shape(null, "g");
  shape(group, "text", { y: -10, "font-size": 15, "font-weight": "bold" }, panel.title.textContent);
  panel.picture(group, width, height);
  shape(group, "rect", { width, height, fill: "none", stroke: "#c8ccd2" });
  for (const { text, at } of rowTicks)
    shape(group, "text", { x: -5, y: at * height + 4, "text-anchor": "end" }, text);
  for (const { text, at } of columnTicks) {
    const turned = {
      transform: `translate(${at * width + 4} ${height + 6}) rotate(-90)`,
      "text-anchor": "end",
    };
    shape(group, "text", upright ? turned : { x: at * width, y: height + 15, ...middle }, text);
  }
  shape(
    group,
    "text",
    { transform: `translate(${18 - left} ${height / 2}) rotate(-90)`, "font-size": 13, ...middle },
    panel.rows.title,
  );
  shape(
    group,
    "text",
    { x: width / 2, y: height + below, "font-size": 13, ...middle },
    panel.columns.title,
  );
  panel.legend(shape(group, "g", { transform: `translate(0 ${height + below + 22})` }), width);
  return { group, left, below: below + 36 };
}

function drawFigure(panels, heading) {
  const lines = (side) => Math.max(...panels.map((panel) => panel[side].labels.length));
  const width = clamp(LINE * lines("columns"), PLOT_WIDTH, panels.length > 1 ? PLOT_WIDTH : 900);
  const height = clamp(LINE * lines("rows"), 260, panels.length > 1 ? 400 : 900);
  const drawn = panels.map((panel) => drawPanel(panel, width, height));
  const [left, below] = ["left", "below"].map((side) =>
    Math.max(...drawn.map((panel) => panel[side])),
  );
  const [across, down, top] = [left + width + 16, 32 + height + below, heading ? 34 : 0];
  const size = {
    width: Math.ceil(across * Math.min(panels.length, PANELS_ACROSS)),
    height: Math.ceil(top + down * Math.ceil(panels.length / PANELS_ACROSS)),
  };
  const svg = shape(null, "svg", {
    ...size,
    "font-family": FONT,
    "font-size": TICK_SIZE,
    fill: INK,
  });
  const gradient = shape(shape(svg, "defs"), "linearGradient", { id: "diverging" });
  ["#3b86d8", "#fff", "#e8772a"].forEach((colour, at) =>
    shape(gradient, "stop", { offset: at / 2, "stop-color": colour }),
  );
  shape(svg, "rect", { ...size, fill: "#fff" });
  shape(svg, "text", { x: left, y: 26, "font-size": 18, "font-weight": "bold" }, heading);
  drawn.forEach(({ group }, at) => {
    const [x, y] = [
      left + across * (at % PANELS_ACROSS),
      top + 32 + down * Math.floor(at / PANELS_ACROSS),
    ];
    svg.append(group);
    group.setAttribute("transform", `translate(${x} ${y})`);
  });
  return svg;
}

async function saveFigure(svg, name, format) {
  // XML has no way to write control characters, which a label may hold.
  const markup = new XMLSerializer()
    .serializeToString(svg)
    .toWellFormed()
    .replace(/[\0-\x1f]/g, " ");
  let href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(markup)}`;
  if (format === "png") {
    const image = Object.assign(new Image(), { src: href });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), {
      width: 2 * image.width,
      height: 2 * image.height,
    });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  offerFile(href, `${name}.${format}`);
}

// A choice of panel, and a button for each format. `rank()` is the k on show.
function saveControls(parent, view, words, rank) {
  const controls = element(parent, "div", "svd-save");
  const choice = element(element(controls, "label", "", words.save), "select");
  const names = ["A", "Ak", "residual", "U", "S", "Vt"];
  for (const text of [words.wholePicture, "A", "Aₖ", words.residual, "U", "Σ", "Vᵀ"])
    element(choice, "option", "", text);
  formatButtons(controls, words, (format) => {
    const at = choice.selectedIndex - 1;
    const svg = at < 0 ? drawFigure(view.panels, view.heading) : drawFigure([view.panels[at]], "");
    saveFigure(svg, `${names[at] ?? "svd"}-k${rank()}`, format);
  });
}
