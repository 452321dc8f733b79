"""Shaping a large table. `growth` times the PCA page at ten times the rows and the columns."""

from functools import partial

import numpy as np

from benchmarks.measure import best_times, report
from svdlab.matrix import Matrix, numbered
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape


def pivot(rows: int, columns: int) -> None:
    keys = np.divmod(np.arange(rows * columns), columns)
    lines = np.column_stack([*keys, np.random.default_rng(0).random(rows * columns)])
    matrix = Matrix(lines, numbered(len(lines)), ["row", "column", "value"])
    options = ShapingOptions(pivot=tuple(matrix.col_labels))
    (seconds,) = best_times(partial(shape, matrix, options), repeats=2)
    report(f"pivot {len(lines):,} lines to {rows}×{columns}", f"{seconds:.2f} s")


def main() -> None:
    pivot(2000, 500)


if __name__ == "__main__":
    main()
