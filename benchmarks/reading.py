"""`read_matrix` against `pandas.read_csv` on 20000×200 files."""

import io
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import best_times, report
from svdlab import read_matrix


def compare(work: str, data: bytes, limit: float, **options: Any) -> None:
    ours, theirs = best_times(
        partial(read_matrix, data), lambda: pd.read_csv(io.BytesIO(data), **options), repeats=15
    )
    result = f"{ours / theirs:.2f}× its time ({ours * 1e3:.0f} ms)"
    report(f"read 20000×200, {work}", result, f"≤ {limit}×", ours <= limit * theirs)


def main() -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((20_000, 200))).add_prefix("c")
    compare("clean, 17 digits", frame.to_csv(index=False).encode(), 2)
    compare("clean, 4 decimals", frame.round(4).to_csv(index=False).encode(), 2)
    messy = frame.round(4).mask(rng.random(frame.shape) < 0.02).rename(index=lambda i: f"店舗 {i}")
    data = messy.to_csv(sep=";", decimal=",", na_rep="?").encode()
    compare("labels, semicolons, missing marks", data, 4, sep=";", decimal=",", na_values="?")


if __name__ == "__main__":
    main()
