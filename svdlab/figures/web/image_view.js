// A picture beside its rank-k version and the residual.

const MID_GREY = 128;
const MAGNIFICATION = 4;

function imageView(panels, header, arrays) {
  const [height, width, depth] = header.shape;
  const { pixels } = arrays;
  const sums = Array.from({ length: depth }, (_, channel) => {
    const weights = arrays[`weights${channel}`];
    const left = Float64Array.from(arrays[`left${channel}`]);
    for (let i = 0; i < left.length; i++) left[i] *= weights[Math.floor(i / height)];
    return new LayerSum(left, arrays[`right${channel}`], header.count);
  });
  const [original, middle, residual] = [0, 1, 2].map(() => {
    const panel = element(panels, "figure", "svd-panel svd-picture");
    const title = element(panel, "figcaption");
    const made = surface(panel, width, height);
    made.canvas.setAttribute("role", "img");
    made.data.fill(255);
    const show = (text) => {
      title.textContent = made.canvas.ariaLabel = text;
      if (depth === 1) {
        const { data } = made;
        for (let at = 0; at < data.length; at += 4) data[at + 1] = data[at + 2] = data[at];
      }
      made.show();
    };
    return { data: made.data, show };
  });
  pixels.forEach((level, at) => (original.data[4 * Math.floor(at / depth) + (at % depth)] = level));
  original.show(`Original, ${width}×${height}`);

  // The canvas rounds and clips each level to 0…255, and the error is taken after that.
  const paint = (plane, channel, gain) => {
    const [shown, gaps] = [middle.data, residual.data];
    let squares = 0;
    for (let i = 0, at = channel, from = channel; i < plane.length; i++, at += 4, from += depth) {
      shown[at] = plane[i];
      const gap = pixels[from] - shown[at];
      gaps[at] = MID_GREY + gain * gap;
      squares += gap * gap;
    }
    return squares;
  };

  return {
    note: "In the residual and in a single layer, mid-grey is zero.",
    layOut() {},
    draw(k, { alone, magnify }) {
      const gain = magnify ? MAGNIFICATION : 1;
      let squares = 0;
      sums.forEach((sum, channel) => {
        squares += paint(sum.at(k), channel, gain);
        // The first layer carries the brightness, and needs no offset.
        const zero = k === 1 ? 0 : MID_GREY;
        if (alone) sum.layer(k).forEach((level, i) => (middle.data[4 * i + channel] = zero + level));
      });
      middle.show(alone ? `Layer ${k} alone` : `Rank ${k}`);
      residual.show(magnify ? `Residual × ${gain}` : "Residual");
      const stored = depth * k * (height + width + 1);
      const decibels = 10 * Math.log10((255 ** 2 * pixels.length) / squares);
      return [
        ["PSNR", squares ? `${decibels.toFixed(1)} dB` : "∞", squares ? "" : "exact"],
        ["numbers stored", formatCount(stored), `against ${formatCount(pixels.length)}`],
        ["share of the original", formatPercent(stored / pixels.length)],
      ];
    },
  };
}
