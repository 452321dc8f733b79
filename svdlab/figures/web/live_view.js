// The live view: follows the rank control and redraws from the factors, with no server.
// The control also carries the `look`: the reader's words and options, which the payload lacks.

// The places for a figure's name, value and aside.
function addFigure(list) {
  const figure = element(list, "div");
  const [name, definition] = [element(figure, "dt"), element(figure, "dd")];
  return [name, element(definition, "span"), element(definition, "small")];
}

function buildView(root, header, arrays, words) {
  root.replaceChildren();
  const figures = element(root, "dl", "svd-figures");
  const panels = element(root, "div", "svd-panels");
  const footer = element(root, "div", "svd-footer");
  const view = (header.kind === "image" ? imageView : matrixView)(panels, header, arrays, words);
  const [alone, magnify] = [words.showLayerAlone, words.magnify].map((text) => {
    const label = element(footer, "label");
    const box = Object.assign(element(label, "input"), { type: "checkbox" });
    label.append(text);
    return box;
  });
  if (view.panels) saveControls(footer, view, words, () => root.dataset.rank);
  const note = element(footer, "span", "svd-note");
  const figureParts = [];

  const draw = (k, look) => {
    const facts = view.draw(k, { ...look, alone: alone.checked, magnify: magnify.checked });
    facts.forEach(([name, value, aside], at) => {
      const parts = (figureParts[at] ??= addFigure(figures));
      [name, value, aside ? ` (${aside})` : ""].forEach((text, part) => setText(parts[part], text));
    });
    setText(note, view.note(k, look));
  };
  return { draw, layOut: view.layOut };
}

function mountView(parent, bytes, header) {
  const root = element(parent, "div", `svd-live svd-${header.kind}`);
  const gauge = element(parent, "div"); // empty, so drawing cannot resize it
  const arrays = readArrays(bytes, header);
  let [view, wording, width, token, frame] = [null, null, null, null, 0];

  const draw = () => {
    frame = 0;
    const control = document.querySelector(".svd-rank");
    const look = control?.look;
    if (look?.kind !== header.kind) return;
    const k = clamp(control.querySelector('[type="range"]').valueAsNumber, 1, header.count);
    if (wording !== JSON.stringify(look.words)) {
      [view, wording, width] = [
        buildView(root, header, arrays, look.words),
        JSON.stringify(look.words),
        null,
      ];
      view.draw(k, look); // the figures and the note take room, which the layout must know of
    }
    // New data may be drawn ahead of its control, and of the messages that will stand above both.
    if (width === null || token !== control.token) {
      [width, token] = [gauge.clientWidth, control.token];
      view.layOut(k, look);
    }
    view.draw(k, look);
    root.dataset.rank = k;
  };
  // However fast the slider moves, a frame is drawn only once.
  const requestDraw = () => (frame ||= requestAnimationFrame(draw));
  const observer = new ResizeObserver(() => {
    if (width === gauge.clientWidth) return;
    width = null;
    draw();
  });
  observer.observe(gauge);
  draw();
  root.onchange = requestDraw;
  document.addEventListener("svdlab-rank", requestDraw);

  return {
    id: header.id,
    remove() {
      observer.disconnect();
      cancelAnimationFrame(frame);
      document.removeEventListener("svdlab-rank", requestDraw);
      root.remove();
      gauge.remove();
    },
  };
}

// Streamlit calls this again whenever the data or the theme changes.
export default function liveView({ parentElement, data }) {
  const header = readHeader(data);
  if (parentElement.svdView?.id !== header.id) {
    parentElement.svdView?.remove();
    parentElement.svdView = mountView(parentElement, data, header);
  }
  // The cleanup of a call that was overtaken comes after the next call, whose view must stay.
  const cleanUp = () => {
    if (parentElement.svdCleanUp !== cleanUp) return;
    parentElement.svdView?.remove();
    parentElement.svdView = null;
  };
  return (parentElement.svdCleanUp = cleanUp);
}
