"""`read_matrix` against `pandas.read_csv` on 20000×200 files, an order log and sparse files."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import best_times, peak_bytes, report, zipf_counts
from svdlab import read_matrix
from svdlab.readers.grids import read_records
from svdlab.readers.matrices import read_as_stored


def compare(work: str, data: bytes, limit: float, **options: Any) -> None:
    ours, theirs = best_times(
        partial(read_matrix, data), lambda: pd.read_csv(io.BytesIO(data), **options), repeats=15
    )
    result = f"{ours / theirs:.2f}× its time ({ours * 1e3:.0f} ms)"
    report(f"read 20000×200, {work}", result, f"≤ {limit}×", ours <= limit * theirs)


def order_log(rng: np.random.Generator, lines: int = 540_000) -> None:
    """Up to the two columns that a recommender needs, as codes."""
    items = rng.integers(4000, size=lines)
    names = np.array([f"MUG {i}, LARGE" if i % 50 == 0 else f"TEA TOWEL {i}" for i in range(4000)])
    columns = {"invoice": np.arange(lines) // 20, "item": items, "name": names[items], "count": 6}
    columns |= {"time": "2011-03-04 08:26:00", "price": 2.55, "country": "United Kingdom"}
    frame = pd.DataFrame({**columns, "customer": rng.integers(12_000, 18_000, lines)})
    data = frame.to_csv(index=False).encode()

    def read() -> object:
        records = read_records(data)
        return records.codes(1), records.codes(7)

    ours, theirs = best_times(read, lambda: pd.read_csv(io.BytesIO(data), dtype=str), repeats=3)
    result = f"{ours / theirs:.2f}× its time ({ours:.2f} s), {peak_bytes(read) / 1e6:.0f} MB"
    report(f"read an order log, {lines:,}×8", result)


def sparse_files() -> None:
    import scipy.io
    import scipy.sparse

    counts = zipf_counts(100_000, 30_000, 120)
    market, archive = io.BytesIO(), io.BytesIO()
    scipy.io.mmwrite(market, counts)
    scipy.sparse.save_npz(archive, counts, compressed=False)
    entries = b"row column value\n" + market.getvalue().split(b"\n", 3)[3]
    files = {"Matrix Market": market.getvalue(), ".npz": archive.getvalue(), "a list": entries}
    for name, data in files.items():
        read = partial(read_as_stored, data)
        result = f"{best_times(read, repeats=1)[0]:.1f} s, {peak_bytes(read) / 1e6:.0f} MB"
        report(f"read 100,000×30,000 with {counts.nnz:,} entries, {name}", result)


def main() -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((20_000, 200))).add_prefix("c")
    compare("clean, 17 digits", frame.to_csv(index=False).encode(), 2)
    compare("clean, 4 decimals", frame.round(4).to_csv(index=False).encode(), 2)
    messy = frame.round(4).mask(rng.random(frame.shape) < 0.02).rename(index=lambda i: f"店舗 {i}")
    data = messy.to_csv(sep=";", decimal=",", na_rep="?").encode()
    compare("labels, semicolons, missing marks", data, 4, sep=";", decimal=",", na_values="?")
    order_log(rng)
    sparse_files()


if __name__ == "__main__":
    main()
