"""Shaping a large table, and each job of the PCA study at ten times the rows."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.measure import best_times, peak_bytes, report
from benchmarks.worth_reading import questionnaire
from svdlab.matrix import Matrix, numbered, unlabelled
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape
from svdlab.studies.pca.study import PcaOptions, files, run
from svdlab.studies.study import Data


def pivot(rows: int, columns: int) -> None:
    keys = np.divmod(np.arange(rows * columns), columns)
    lines = np.column_stack([*keys, np.random.default_rng(0).random(rows * columns)])
    matrix = Matrix(lines, numbered(len(lines)), ["row", "column", "value"])
    options = ShapingOptions(pivot=tuple(matrix.col_labels))
    (seconds,) = best_times(partial(shape, matrix, options), repeats=2)
    report(f"pivot {len(lines):,} lines to {rows}×{columns}", f"{seconds:.2f} s")


def _answers(rng: np.random.Generator, rows: int) -> Matrix:
    answers = questionnaire(rng, 5, 5, rows, 0.25)
    return unlabelled(np.where(rng.random(answers.shape) < 0.01, np.nan, answers))


def _customers(rng: np.random.Generator, rows: int) -> Matrix:
    """Eight category columns of 200 levels, which as a dense table would be 1,600 columns."""
    codes = 50 * rng.integers(4, size=rows) + rng.integers(50, size=(8, rows))
    groups = {f"c{place}": [f"L{code}" for code in line] for place, line in enumerate(codes)}
    return Matrix(rng.standard_normal((rows, 2)), numbered(rows), ["x", "y"], groups=groups)


def _pictures(rng: np.random.Generator, rows: int) -> Matrix:
    pixels = rng.random((rows, 16, 16)).cumsum(axis=1).cumsum(axis=2).reshape(rows, -1)
    return Matrix(pixels, numbered(rows), [f"pixel{place}" for place in range(256)])


def tenfold(
    name: str, draw: Callable[[np.random.Generator, int], Matrix], rows: int, options: PcaOptions
) -> None:
    """From the table to its report, in processor time."""

    def job(matrix: Matrix) -> None:
        found = run(Data(name, matrix), options)
        files(found, options, found.k)["report.html"]()

    seconds = []
    for count in rows, rows, 10 * rows:  # the first run loads the libraries
        matrix, start = draw(np.random.default_rng(0), count), time.process_time()
        job(matrix)
        seconds.append(time.process_time() - start)
    ratio, megabytes = seconds[2] / seconds[1], peak_bytes(partial(job, matrix)) / 1e6
    result = f"{seconds[2]:.1f} s, {ratio:.1f}× a tenth of the rows; {megabytes:.0f} MB"
    report(f"{name}, {10 * rows:,} rows", result, "about 10×", ratio < 13)


def main() -> None:
    pivot(2000, 500)
    tenfold("varimax of 25 items with gaps", _answers, 2800, PcaOptions(rotate="varimax"))
    segmented = PcaOptions(categories=True, segments="auto")
    tenfold("FAMD of 1,600 levels, and segments", _customers, 7000, segmented)
    tenfold("pictures of 16×16", _pictures, 1800, PcaOptions())


if __name__ == "__main__":
    main()
