// The rank control. Every step goes to the live view at once; the server hears only of the
// rank that the user settles on.

const SETTLE_MS = 250;

const MARKUP = `
  <label><span></span> <i>k</i><input type="number" step="1"></label>
  <input type="range" step="1">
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
    button.disabled = slider.valueAsNumber === data.suggested;
    document.dispatchEvent(new CustomEvent("svdlab-rank"));
  };
  const send = () => {
    clearTimeout(root.timer);
    if (root.dragging || !root.unsent) return;
    root.unsent = false;
    root.sentAt = Date.now();
    window.svdChoice = { k: slider.valueAsNumber, token: data.token, at: root.sentAt };
    setStateValue("value", window.svdChoice);
  };
  const choose = (k, typing = false) => {
    if (Number.isFinite(k)) slider.value = k;
    if (!typing) box.value = slider.value;
    announce();
    root.unsent = true;
    clearTimeout(root.timer);
    root.timer = setTimeout(send, SETTLE_MS);
  };
  const letGo = () => {
    root.dragging = false;
    send();
  };

  slider.oninput = () => choose();
  slider.onpointerdown = () => (root.dragging = true);
  slider.onchange = () => (root.dragging = false);
  slider.onpointerup = slider.onpointercancel = slider.onblur = box.onblur = letGo;
  box.oninput = () => choose(box.valueAsNumber, true);
  box.onchange = () => (box.value = slider.value);
  button.onclick = () => {
    choose(data.suggested);
    send();
  };
  // Whatever is clicked next, a download or another page, must find this k on the server.
  document.removeEventListener("click", root.letGo, true);
  document.addEventListener("click", (root.letGo = letGo), true);

  root.querySelector("label span").textContent = data.words.rank;
  slider.ariaLabel = data.words.slider;
  box.ariaLabel = data.words.box;
  button.hidden = data.suggested === null;
  button.textContent = data.words.suggested;
  root.querySelector(".svd-rank-most").textContent = data.words.most;

  // A late answer must not drag the slider back, so the server's k counts only for new data,
  // or once the server has received the last choice.
  const isNew = root.token !== data.token;
  const isReceived = !root.unsent && !root.dragging && [null, data.received].includes(root.sentAt);
  for (const input of [box, slider]) Object.assign(input, { min: data.least, max: data.most });
  if (isNew) Object.assign(root, { token: data.token, unsent: false, sentAt: null });
  if (isNew || (isReceived && slider.valueAsNumber !== data.k)) slider.value = data.k;
  if (isNew || document.activeElement !== box) box.value = slider.value;
  // Where no live view follows the slider, the page is drawn once the server has answered.
  if (!data.look) root.dataset.rank = data.k;
  root.look = data.look;
  announce();
  // A change of page can overtake the choice that was sent just before it.
  const last = window.svdChoice;
  if (isNew && last?.token === data.token && last.at !== data.received) choose(last.k);
  return () => {
    if (root.letGo !== letGo) return; // a later call has taken over
    clearTimeout(root.timer);
    document.removeEventListener("click", root.letGo, true);
  };
}
