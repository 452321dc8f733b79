export default function copyLink({ parentElement, data }) {
  let button = parentElement.querySelector(".svd-copy");
  if (!button) {
    button = parentElement.appendChild(document.createElement("button"));
    Object.assign(button, { type: "button", className: "svd-copy" });
  }
  copyOnClick(button, data.words, () => ({ "text/plain": data.link }));
}
