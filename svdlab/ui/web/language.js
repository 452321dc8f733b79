// What Streamlit leaves undone for a language other than English.

// Where Streamlit shows words of its own.
const PLACES = [
  "stFileUploaderDropzone",
  "InputInstructions",
  "stMainMenuPopover",
  "stStatusWidget",
  "stConnectionStatus",
  "stTooltipContent",
  "stTooltipErrorContent",
  "stSelectboxVirtualDropdown",
  "stMultiSelectDropdown",
  "stDialog",
  "stSkipToContent",
].map((name) => `[data-testid="${name}"]`);

// Safari reports the Enter that confirms an IME conversion as coming after the composition.
function ignoreConfirmation(event) {
  if (event.key === "Enter" && event.keyCode === 229) event.stopPropagation();
}

function translate(text, words) {
  for (const [english, translation] of words) {
    const [before, after] = english.split("…");
    if (after === undefined ? text === english : text.startsWith(before) && text.endsWith(after)) {
      return translation.replace("…", text.slice(before.length, text.length - (after?.length ?? 0)));
    }
  }
  return text;
}

function rewrite(words) {
  for (const place of document.querySelectorAll(PLACES)) {
    const walker = document.createTreeWalker(place, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.data !== node.shown) node.english = node.data;
      node.shown = translate(node.english, words);
      if (node.data !== node.shown) node.data = node.shown;
    }
  }
}

export default function language({ data }) {
  document.documentElement.lang = data.language;
  window.svdLanguage?.abort();
  const { signal } = (window.svdLanguage = new AbortController());
  window.addEventListener("keydown", ignoreConfirmation, { capture: true, signal });
  rewrite(data.words);
  if (!data.words.length) return;
  const observer = new MutationObserver(() => rewrite(data.words));
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  signal.onabort = () => observer.disconnect();
}
