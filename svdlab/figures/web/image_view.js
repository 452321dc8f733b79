// A picture beside its rank-k version and the residual.

const MID_GREY = 128;
const MAGNIFICATION = 4;

const clip = (level) => (level < 0 ? 0 : level > 255 ? 255 : level);
const opaque = (r, g, b) => r | (g << 8) | (b << 16) | (255 << 24);
const asColours = (planes) => [0, 1, 2].map((channel) => planes[channel] ?? planes[0]);

function imageView(panels, header, arrays, words) {
  const [height, width, depth] = header.shape;
  const { pixels } = arrays;
  const sums = Array.from({ length: depth }, (_, channel) => {
    const weights = arrays[`weights${channel}`];
    const left = new Float64Array(arrays[`left${channel}`]);
    for (let i = 0; i < left.length; i++) left[i] *= weights[Math.floor(i / height)];
    return new LayerSum(left, arrays[`right${channel}`], header.count);
  });
  const [original, middle, residual] = [0, 1, 2].map(() => {
    const panel = element(panels, "figure", "svd-panel svd-picture");
    const title = element(panel, "figcaption");
    const made = surface(element(panel, "canvas"), width, height);
    made.canvas.setAttribute("role", "img");
    const show = (text) => {
      title.textContent = made.canvas.ariaLabel = text;
      made.show();
    };
    return { ...made, show };
  });
  const step = depth === 3 ? 1 : 0;
  for (let i = 0, at = 0; at < pixels.length; i++, at += depth) {
    original.words[i] = opaque(pixels[at], pixels[at + step], pixels[at + 2 * step]);
  }
  original.show(`${words.original}, ${width}×${height}`);

  // The error is that of the picture as shown: rounded, and clipped to 0…255.
  const paint = (planes, gain) => {
    const [red, green, blue] = asColours(planes);
    const [source, shown, gaps] = [original.words, middle.words, residual.words];
    let squares = 0;
    for (let i = 0; i < red.length; i++) {
      const r = clip((red[i] + 0.5) | 0);
      const g = clip((green[i] + 0.5) | 0);
      const b = clip((blue[i] + 0.5) | 0);
      const dr = (source[i] & 255) - r;
      const dg = ((source[i] >> 8) & 255) - g;
      const db = ((source[i] >> 16) & 255) - b;
      shown[i] = opaque(r, g, b);
      gaps[i] = opaque(
        clip(MID_GREY + gain * dr),
        clip(MID_GREY + gain * dg),
        clip(MID_GREY + gain * db),
      );
      squares += dr * dr + dg * dg + db * db;
    }
    return squares / (3 * red.length);
  };

  return {
    note: () => words.zeroIsGrey,
    layOut() {},
    draw(k, { alone, magnify }) {
      const gain = magnify ? MAGNIFICATION : 1;
      const meanSquare = paint(
        sums.map((sum) => sum.at(k)),
        gain,
      );
      if (alone) {
        // The first layer carries the brightness, and needs no offset.
        const zero = k === 1 ? 0 : MID_GREY;
        asColours(sums.map((sum) => sum.layer(k))).forEach((plane, channel) => {
          for (let i = 0; i < plane.length; i++) middle.data[4 * i + channel] = zero + plane[i];
        });
      }
      middle.show(fill(alone ? words.layerAlone : words.rank, { k }));
      residual.show(magnify ? `${words.residual} × ${gain}` : words.residual);
      const stored = depth * k * (height + width + 1);
      const decibels = 10 * Math.log10(255 ** 2 / meanSquare);
      return [
        meanSquare
          ? ["PSNR", `${decibels.toFixed(1)} dB`, words.higherIsCloser]
          : ["PSNR", "∞", words.exact],
        [
          words.stored,
          formatCount(stored),
          fill(words.against, { count: formatCount(pixels.length) }),
        ],
        [words.share, formatPercent(stored / pixels.length, words)],
      ];
    },
  };
}
