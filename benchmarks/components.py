"""The PCA study with its figures, at a usual size and at ten times the rows or columns."""

from functools import partial

import numpy as np

from benchmarks.measure import best_times, report
from svdlab.components.principal import reading_of
from svdlab.figures.findings import main_plot, shares_plot
from svdlab.matrix import Matrix, numbered
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.studies.pca import PcaOptions, run, view
from svdlab.studies.study import Data


def table(m: int, n: int) -> Matrix:
    rng = np.random.default_rng(0)
    values = rng.standard_normal((m, 3)) @ rng.standard_normal((3, n)) + rng.standard_normal((m, n))
    kinds = {"kind": [str(row % 3) for row in range(m)]}
    return Matrix(values, numbered(m), [f"c{column}" for column in range(n)], groups=kinds)


def first_screen(matrix: Matrix) -> None:
    options = PcaOptions(plot="biplot")
    found = run(Data("table", matrix), options)
    main_plot(found, view(found, options))
    shares_plot(found, 3)
    for component in range(3):
        reading_of(found.space, component)


def growth(usual: tuple[int, int], tenfold: tuple[int, int]) -> None:
    jobs = (partial(first_screen, table(*size)) for size in (usual, tenfold))
    short, long = best_times(*jobs, repeats=2)
    work = "PCA and its figures, {}×{} then {}×{}".format(*usual, *tenfold)
    report(work, f"{short:.2f} s, {long:.2f} s", "≤ 15× the time", long <= 15 * short)


def pivot(rows: int, columns: int) -> None:
    keys = np.divmod(np.arange(rows * columns), columns)
    lines = np.column_stack([*keys, np.random.default_rng(0).random(rows * columns)])
    matrix = Matrix(lines, numbered(len(lines)), ["row", "column", "value"])
    options = ShapingOptions(pivot=tuple(matrix.col_labels))
    (seconds,) = best_times(partial(shape, matrix, options), repeats=2)
    report(f"pivot {len(lines):,} lines to {rows}×{columns}", f"{seconds:.2f} s")


def main() -> None:
    growth((20_000, 30), (200_000, 30))
    growth((30, 20_000), (30, 200_000))
    pivot(2000, 500)


if __name__ == "__main__":
    main()
