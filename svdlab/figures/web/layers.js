// The payload, and the running sum of its layers.

const ARRAY_TYPES = {
  float32: Float32Array,
  float64: Float64Array,
  int16: Int16Array,
  uint8: Uint8Array,
};

function readHeader(bytes) {
  const size = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + size))), start: 4 + size };
}

function readArrays(bytes, header) {
  const arrays = {};
  let at = header.start;
  for (const [name, type, size] of header.arrays) {
    // A copy, because the bytes arrive unaligned.
    arrays[name] = new ARRAY_TYPES[type](new Uint8Array(bytes.subarray(at, at + size)).buffer);
    at += size;
  }
  return arrays;
}

// offset + Σ leftᵢ·rightᵢᵀ over the first k layers. A step of k adds or removes one layer.
class LayerSum {
  constructor(left, right, count, offset = null) {
    this.rows = left.length / count;
    this.columns = right.length / count;
    // One array type keeps the inner loop fast; three spare layers let it run in fours.
    this.left = new Float64Array(left.length + 3 * this.rows);
    this.right = new Float64Array(right.length + 3 * this.columns);
    this.left.set(left);
    this.right.set(right);
    this.offset = offset ?? new Float64Array(this.columns);
    this.sum = new Float64Array(this.rows * this.columns);
    this.k = Infinity;
  }

  at(k) {
    if (this.k - k > k) {
      for (let i = 0; i < this.rows; i++) this.sum.set(this.offset, i * this.columns);
      this.k = 0;
    }
    this.add(this.sum, Math.min(k, this.k), Math.max(k, this.k), Math.sign(k - this.k));
    this.k = k;
    return this.sum;
  }

  layer(k) {
    const alone = new Float64Array(this.sum.length);
    this.add(alone, k - 1, k, 1);
    return alone;
  }

  add(target, from, to, sign) {
    const { rows, columns, left, right } = this;
    for (let i = 0; i < rows; i++) {
      for (let layer = from; layer < to; layer += 4) {
        const u = layer * rows + i;
        const a = sign * left[u];
        const b = layer + 1 < to ? sign * left[u + rows] : 0;
        const c = layer + 2 < to ? sign * left[u + 2 * rows] : 0;
        const d = layer + 3 < to ? sign * left[u + 3 * rows] : 0;
        for (let t = i * columns, v = layer * columns, end = t + columns; t < end; t++, v++) {
          target[t] +=
            a * right[v] + b * right[v + columns] +
            c * right[v + 2 * columns] + d * right[v + 3 * columns];
        }
      }
    }
  }
}
