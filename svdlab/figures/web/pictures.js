// Pictures follow the rank control with no server: the strip of rebuilds slides to k, and the
// components past k fade.

function followRank() {
  const k = document.querySelector('.svd-rank [type="range"]')?.valueAsNumber;
  const figure = document.querySelector(".svd-rebuild [data-frames]");
  if (!k || !figure) return;
  const frames = JSON.parse(figure.dataset.frames);
  const at = frames.findLastIndex(([rank]) => rank <= k);
  const image = figure.querySelector("img");
  image.style.objectPosition = `0 ${(100 * at) / Math.max(frames.length - 1, 1)}%`;
  image.alt = figure.querySelector("figcaption").textContent = frames[at][1];
  for (const tile of document.querySelectorAll(".svd-gallery figure")) {
    tile.classList.toggle("svd-faded", Number(tile.dataset.component) > k);
  }
}

export default function pictures() {
  document.addEventListener("svdlab-rank", followRank);
  return () => document.removeEventListener("svdlab-rank", followRank);
}
