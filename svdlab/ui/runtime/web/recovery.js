// Ties this tab to its work on the server. sessionStorage outlives a reload, and no other tab,
// site or visitor can read it.

const STORAGE_KEY = "svdlab";

// A browser may forbid storage. The work then still survives a lost connection.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function recoverWork(data, send, signal) {
  const tab = (window.svdTab ??= {
    held: withStorage((storage) => JSON.parse(storage.getItem(STORAGE_KEY))),
    navigated: performance.getEntriesByType("navigation")[0]?.type === "navigate",
  });
  const claim = () =>
    send({ ...tab.held, navigated: tab.navigated, to: data.token, at: Date.now() });

  // Until its work is back, a new session shows an example, which must not be taken for it.
  const isWaiting = Boolean(tab.held) && ![data.token, data.claimed].includes(tab.held.token);
  document.body.classList.toggle("svd-restoring", isWaiting);
  if (isWaiting) {
    claim();
  } else {
    tab.held = { token: data.token, names: data.names };
    tab.navigated = false;
    withStorage((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(tab.held)));
  }
  window.onbeforeunload = data.warn ? (event) => event.preventDefault() : null;

  // Streamlit does not rerun an idle page when it reconnects, perhaps to a new session.
  const app = document.querySelector("[data-test-connection-state]");
  const observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") claim();
  });
  observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
  signal.addEventListener("abort", () => observer.disconnect());
}
