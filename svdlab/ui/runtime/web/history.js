// Streamlit adds a history entry for every change of the query, so Back would undo nothing
// once for each move of k. With one entry for each page, Back goes to the page before.

function keepOneHistoryEntryPerPage() {
  history.pushState = (state, unused, url) => {
    const isSamePage = new URL(url, location).pathname === location.pathname;
    History.prototype[isSamePage ? "replaceState" : "pushState"].call(history, state, unused, url);
  };
}
