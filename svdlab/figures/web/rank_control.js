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

  const announce = (typing = false) => {
    if (!typing) box.value = slider.value;
    button.disabled = slider.valueAsNumber === data.suggested;
    document.dispatchEvent(new CustomEvent("svdlab-rank"));
  };
  const send = () => {
    clearTimeout(root.timer);
    if (root.dragging || !root.unsent) return;
    root.unsent = false;
    // The time makes a repeat of an earlier rank count as a change.
    setStateValue("choice", { k: slider.valueAsNumber, token: data.token, at: Date.now() });
  };
  const choose = (k, typing = false) => {
    if (Number.isFinite(k)) slider.value = k;
    announce(typing);
    root.unsent = true;
    clearTimeout(root.timer);
    root.timer = setTimeout(send, SETTLE_MS);
  };

  slider.oninput = () => choose();
  slider.onpointerdown = () => (root.dragging = true);
  slider.onchange = () => (root.dragging = false);
  // Letting go or leaving sends at once: the next click may be on another page.
  slider.onpointerup = slider.onpointercancel = slider.onblur = box.onblur = () => {
    root.dragging = false;
    send();
  };
  box.oninput = () => choose(box.valueAsNumber, true);
  box.onchange = () => (box.value = slider.value);
  button.onclick = () => {
    choose(data.suggested);
    send();
  };
  button.hidden = data.suggested === null;
  button.textContent = `Suggested: ${data.suggested}`;
  root.querySelector(".svd-rank-most").textContent = `of ${data.most}`;

  // The server's k is taken only with new data, or a late answer would drag the slider back.
  if (root.token !== data.token) {
    clearTimeout(root.timer);
    root.token = data.token;
    root.unsent = false;
    for (const input of [box, slider]) Object.assign(input, { min: data.least, max: data.most });
    slider.value = data.k;
    announce();
  }
  // Where no live view follows the slider, the page is drawn once the server has answered.
  if (!data.live) root.dataset.rank = data.k;
  return () => clearTimeout(root.timer);
}
