// Reports clicks until they are answered, and collects each file piece by piece. A message from
// the server is a JSON header, a line feed, and the bytes of a piece.

const LINE_FEED = 10;

function save(blobs, name) {
  const href = URL.createObjectURL(new Blob(blobs, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function collect(downloads, { file, click, name, start, size }, bytes) {
  if (downloads.file?.id !== file) downloads.file = { id: file, size, blobs: [], received: 0 };
  const arriving = downloads.file;
  if (arriving.isSaved || start !== arriving.received) return;
  arriving.blobs.push(new Blob([bytes]));
  arriving.received += bytes.length;
  if (arriving.received < size) return;
  arriving.isSaved = true;
  save(arriving.blobs.splice(0), name);
  downloads.clicks = downloads.clicks.filter(({ id }) => id !== click);
}

function showProgress({ clicks, file, waiting }) {
  const share = file && !file.isSaved ? ` ${Math.floor((100 * file.received) / file.size)}%` : "";
  notice("download", "status", clicks.length && waiting + share);
}

export default function downloadSender({ data, setStateValue }) {
  const downloads = (window.svdDownloads ??= { clicks: [], lastId: 0 });
  const end = data.indexOf(LINE_FEED);
  const header = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  downloads.report = () => {
    const { clicks, file } = downloads;
    showProgress(downloads);
    // The time makes each report differ from the last, so that none is taken for a repeat.
    setStateValue("value", { clicks, file: file?.id, received: file?.received, at: Date.now() });
  };

  const isUnseen = ({ id }) => id > header.lastClick;
  const isOpen = (click) => isUnseen(click) || header.unanswered.includes(click.id);
  const hasRefusals = !downloads.clicks.every(isOpen);
  downloads.clicks = downloads.clicks.filter(isOpen);
  if (header.piece) collect(downloads, header.piece, data.subarray(end + 1));
  if (header.piece || hasRefusals || downloads.clicks.some(isUnseen)) downloads.report();
}
