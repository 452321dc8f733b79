// Streamlit calls this whenever the data changes. Each call replaces the last one's listeners.

export default function browser({ data, setStateValue }) {
  window.svdListeners?.abort();
  const { signal } = (window.svdListeners = new AbortController());
  translatePage(data.language, signal);
  recoverWork(data.recovery, (claim) => setStateValue("value", claim), signal);
  keepOneHistoryEntryPerPage();
  helpWithInput(data.input, signal);
  helpWithKeyboard(signal);
  recordDownloadClicks(data.downloads, signal);
}
