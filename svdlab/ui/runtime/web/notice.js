// A line in the corner of the window, for what only the browser knows. Without text, it goes.

function notice(name, role, text) {
  let box = document.querySelector(`.svd-notice-${name}`);
  if (!text) return box?.remove();
  if (!box) {
    box = document.body.appendChild(document.createElement("div"));
    box.className = `svd-notice svd-notice-${name}`;
    box.setAttribute("role", role);
  }
  box.textContent = text;
}
