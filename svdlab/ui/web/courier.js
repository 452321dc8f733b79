// Collects a download piece by piece and saves it. A piece is its JSON header, a line feed,
// and bytes.

export default function courier({ data, setStateValue }) {
  if (!(data?.length > 0)) return;
  const end = data.indexOf(10);
  const { id, name, start, size } = JSON.parse(new TextDecoder().decode(data.subarray(0, end)));
  if (window.svdParcel?.id !== id) window.svdParcel = { id, pieces: [], received: 0, saved: false };
  const parcel = window.svdParcel;
  if (!parcel.saved && start === parcel.received) {
    parcel.pieces.push(new Blob([data.subarray(end + 1)]));
    parcel.received += data.length - end - 1;
    parcel.saved = parcel.received === size;
    if (parcel.saved) {
      const href = URL.createObjectURL(new Blob(parcel.pieces.splice(0), { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
  }
  setStateValue("said", { id, received: parcel.received });
}
