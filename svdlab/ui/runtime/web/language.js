// Streamlit's and Plotly's own words, in the visitor's language.

const WITH_TEXT = [
  '[data-testid="stFileUploaderDropzone"]',
  '[data-testid="InputInstructions"]',
  '[data-testid="stMainMenuPopover"]',
  '[data-testid="stStatusWidget"]',
  '[data-testid="stConnectionStatus"]',
  '[data-testid="stTooltipContent"]',
  '[data-testid="stTooltipErrorContent"]',
  '[data-testid="stSelectboxVirtualDropdown"]',
  '[data-testid="stMultiSelectDropdown"]',
  '[data-testid="stDialog"]',
  '[data-testid="stSkipToContent"]',
  ".plotly-notifier",
];
// What a screen reader calls a button that shows only an icon, and Plotly's tooltip for one.
const NAMES_OF_BUTTONS = ["aria-label", "data-title"];

function translate(text, words) {
  for (const [english, translation] of words) {
    const [before, after] = english.split("…");
    if (after === undefined ? text === english : text.startsWith(before) && text.endsWith(after)) {
      return translation.replace("…", text.slice(before.length, text.length - (after?.length ?? 0)));
    }
  }
  return text;
}

// `holder` remembers the English, so that another change of language can start from it.
function reworded(holder, text, words) {
  if (text !== holder.shown) holder.english = text;
  return (holder.shown = translate(holder.english, words));
}

function rewrite(words) {
  for (const place of document.querySelectorAll(WITH_TEXT)) {
    const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      const text = reworded(node, node.data, words);
      if (node.data !== text) node.data = text;
    }
  }
  for (const name of NAMES_OF_BUTTONS) {
    for (const button of document.querySelectorAll(`button[${name}]`)) {
      const attribute = button.getAttributeNode(name);
      const text = reworded(attribute, attribute.value, words);
      if (attribute.value !== text) attribute.value = text;
    }
  }
}

function translatePage({ code, words, sidebarName }, signal) {
  document.documentElement.lang = code;
  document.documentElement.style.setProperty("--svd-sidebar-name", JSON.stringify(sidebarName));
  rewrite(words);
  if (!words.length) return;
  const observer = new MutationObserver(() => rewrite(words));
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  signal.addEventListener("abort", () => observer.disconnect());
}
