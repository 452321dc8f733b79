// Notes each click on a download button, with what was on screen. downloads.js reports them.

function recordDownloadClicks({ page, inputs, waiting }, signal) {
  const downloads = (window.svdDownloads ??= { clicks: [], lastId: 0 });
  downloads.waiting = waiting;
  const record = ({ target }) => {
    const holder = target.closest("button")?.closest('[class*="st-key-download-"]');
    if (!holder) return;
    // Ids rise with time, so that the server can tell which it has seen.
    downloads.lastId = Math.max(downloads.lastId + 1, Date.now());
    downloads.clicks.push({
      id: downloads.lastId,
      page,
      inputs,
      rank: document.querySelector('.svd-rank [type="range"]')?.valueAsNumber ?? null,
      button: holder.className.match(/st-key-(download-\S+)/)[1],
      label: holder.querySelector('[data-testid="stMarkdownContainer"]')?.textContent,
    });
    downloads.report?.();
  };
  document.addEventListener("click", record, { capture: true, signal });
}
