// The live view: follows the rank control and redraws from the factors, with no server.

function mountView(parent, bytes, header) {
  const root = element(parent, "div", `svd-live svd-${header.kind}`);
  const figures = element(root, "dl", "svd-figures");
  const panels = element(root, "div", "svd-panels");
  const footer = element(root, "div", "svd-footer");
  const view = (header.kind === "image" ? imageView : matrixView)(panels, header, readArrays(bytes, header));
  const [alone, magnify] = ["Show layer k alone", "Magnify the residual"].map((text) => {
    const label = element(footer, "label");
    const box = Object.assign(element(label, "input"), { type: "checkbox" });
    label.append(text);
    return box;
  });
  element(footer, "span", "", view.note);

  let frame = 0;
  const draw = () => {
    frame = 0;
    const slider = document.querySelector('.svd-rank input[type="range"]');
    if (!slider) return;
    const k = Math.max(1, Math.min(slider.valueAsNumber, header.count));
    figures.replaceChildren();
    for (const [name, value, aside] of view.draw(k, { alone: alone.checked, magnify: magnify.checked })) {
      const figure = element(figures, "div");
      element(figure, "dt", "", name);
      element(element(figure, "dd", "", value), "small", "", aside ? ` (${aside})` : "");
    }
    root.dataset.rank = k;
  };
  // However fast the slider moves, a frame is drawn only once.
  const requestDraw = () => (frame ||= requestAnimationFrame(draw));
  let width = null;
  const observer = new ResizeObserver(() => {
    if (width === root.clientWidth) return;
    width = root.clientWidth;
    view.layOut();
    draw();
  });
  observer.observe(element(root, "div")); // empty, so drawing cannot resize it
  footer.onchange = requestDraw;
  document.addEventListener("svdlab-rank", requestDraw);

  return {
    id: header.id,
    remove() {
      observer.disconnect();
      cancelAnimationFrame(frame);
      document.removeEventListener("svdlab-rank", requestDraw);
      root.remove();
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
  return () => {
    parentElement.svdView?.remove();
    parentElement.svdView = null;
  };
}
