// Ties this tab to its work on the server. sessionStorage outlives a reload, and no other tab,
// site or visitor can read it.

const KEY = "svdlab";

// A browser may forbid storage. The work then still survives a lost connection.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export default function keeper({ data, setStateValue }) {
  const tab = (window.svdTab ??= {
    held: withStorage((storage) => JSON.parse(storage.getItem(KEY))),
    navigated: performance.getEntriesByType("navigation")[0]?.type === "navigate",
  });
  const claim = () =>
    setStateValue("said", { ...tab.held, navigated: tab.navigated, to: data.token, at: Date.now() });

  // Until its work is back, a new session shows an example, which must not be taken for it.
  const isWaiting = Boolean(tab.held) && ![data.token, data.claimed].includes(tab.held.token);
  document.body.classList.toggle("svd-restoring", isWaiting);
  if (isWaiting) {
    claim();
  } else {
    tab.held = { token: data.token, names: data.names };
    tab.navigated = false;
    withStorage((storage) => storage.setItem(KEY, JSON.stringify(tab.held)));
  }
  window.onbeforeunload = data.warn ? (event) => event.preventDefault() : null;

  // Streamlit does not rerun an idle page when it reconnects, perhaps to a new session.
  const app = document.querySelector("[data-test-connection-state]");
  tab.observer?.disconnect();
  tab.observer = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") claim();
  });
  tab.observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
