// The rank control. Every step goes to the live view at once; the server hears only of the
// rank that the user settles on.

const SETTLE_MS = 250;

const MARKUP = `
  <label>Rank <i>k</i><input type="number" aria-label="Type k" step="1"></label>
  <input type="range" aria-label="Rank k" step="1">
  <span class="svd-rank-most"></span>
  <button type="button"></button>`;

export default function rankControl({ parentElement, data, setStateValue }) {
  let root = parentElement.querySelector(".svd-rank");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "svd-rank";
    root.innerHTML = MARKUP;
  }
  const [box, slider] = root.querySelectorAll("input");
  const button = root.querySelector("button");

  const announce = () => {
    box.value = slider.value;
    button.disabled = slider.valueAsNumber === data.suggested;
    document.dispatchEvent(new CustomEvent("svdlab-rank"));
  };
  const settle = () => {
    clearTimeout(root.timer);
    root.timer = setTimeout(() => {
      if (root.dragging) return;
      // The time makes a repeat of an earlier rank count as a change.
      setStateValue("choice", { k: slider.valueAsNumber, token: data.token, at: Date.now() });
    }, SETTLE_MS);
  };
  const choose = (k) => {
    if (Number.isFinite(k)) slider.value = k;
    announce();
    settle();
  };

  slider.oninput = () => choose();
  slider.onpointerdown = () => (root.dragging = true);
  slider.onpointerup = slider.onpointercancel = slider.onchange = () => {
    root.dragging = false;
    settle();
  };
  box.onchange = () => choose(box.valueAsNumber);
  button.onclick = () => choose(data.suggested);
  button.hidden = data.suggested === null;
  button.textContent = `Suggested: ${data.suggested}`;
  root.querySelector(".svd-rank-most").textContent = `of ${data.most}`;

  // The server's k is taken only with new data, or a late answer would drag the slider back.
  if (root.token !== data.token) {
    clearTimeout(root.timer);
    root.token = data.token;
    for (const input of [box, slider]) Object.assign(input, { min: data.least, max: data.most });
    slider.value = data.k;
    announce();
  }
  // Where no live view follows the slider, the page is drawn once the server has answered.
  if (!data.live) root.dataset.rank = data.k;
  return () => clearTimeout(root.timer);
}
