// Making elements, and writing numbers.

// Components have no sandbox, so text only ever goes in through textContent.
function element(parent, tag, className = "", text = "") {
  const made = parent.appendChild(document.createElement(tag));
  if (className) made.className = className;
  made.textContent = text;
  return made;
}

function shape(parent, tag, attributes = {}, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
  parent?.append(made);
  return made;
}

// Writing the same text again would still cost a layout.
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function surface(canvas, width, height) {
  Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  const image = context.createImageData(width, height);
  const words = new Int32Array(image.data.buffer);
  return { canvas, data: image.data, words, show: () => context.putImageData(image, 0, 0) };
}

function largest(values) {
  let size = 0;
  for (let i = 0; i < values.length; i++)
    if (Math.abs(values[i]) > size) size = Math.abs(values[i]);
  return size;
}

function formatNumber(value, digits = 4) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  if (size === 0) return "0";
  if (size >= 10 ** (digits - 1) && size < 10 ** (digits + 2)) return value.toFixed(0);
  const rounded = Number(value.toPrecision(digits));
  return size >= 1e-3 && size < 10 ** digits
    ? String(rounded)
    : rounded.toExponential().replace("+", "");
}

function formatPercent(share, words) {
  if (share === 0 || share === 1) return `${100 * share}%`;
  if (share > 0.9999 && share < 1) return words.nearlyAll;
  return share < 1e-4 ? words.nearlyNone : `${formatNumber(100 * share, share > 0.999 ? 4 : 3)}%`;
}

const formatCount = (count) => count.toLocaleString("en-US");

const fill = (template, values) => template.replace(/\{(\w+)\}/g, (_, name) => values[name]);
const clamp = (value, least, most) => Math.max(least, Math.min(most, value));
const subscript = (number) => String(number).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[digit]);
