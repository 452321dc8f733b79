"""How the Decompose page's own work grows with ten times the rows, or the columns."""

import numpy as np

from benchmarks.measure import best_times, report
from svdlab.analysis import check_accuracy
from svdlab.exports.decomposition_report import sigma_table
from svdlab.figures.heatmaps import heatmap
from svdlab.figures.live import matrix_payload
from svdlab.inspection import cells_of, worst_fit_of
from svdlab.matrix import Matrix
from svdlab.stages import at_once
from svdlab.studies.decompose import STUDY, DecomposeOptions
from svdlab.studies.study import Data

LINEAR = 20  # times as long for ten times the cells, allowing for caches; quadratic work gives 100


def table(m: int, n: int) -> Matrix:
    rng = np.random.default_rng(0)
    values = rng.standard_normal((m, 3)) @ rng.standard_normal((3, n)) + rng.standard_normal((m, n))
    rows, columns = ([f"A long label, number {at}" for at in range(size)] for size in (m, n))
    return Matrix(values, rows, columns)


def whole_page(matrix: Matrix) -> None:
    """The first screen, every tab, and the files of the factors."""
    options = DecomposeOptions(prep="standardize")
    factored = STUDY.run(Data("", matrix), options, at_once)
    analysis, files = factored.analysis, STUDY.files(factored, options, 3)
    for part in matrix_payload, check_accuracy, sigma_table:
        part(analysis)
    heatmap(*worst_fit_of(analysis, 3).blocks)
    heatmap(*cells_of(analysis, analysis.result, "residual", 3, 0, 0))
    for name in "U.csv", "Vt.csv":
        files[name]()


def growth(usual: tuple[int, int], tenfold: tuple[int, int]) -> None:
    small, large = table(*usual), table(*tenfold)
    before, after = best_times(lambda: whole_page(small), lambda: whole_page(large), repeats=2)
    work = "Decompose with every tab, {}×{} → {}×{}".format(*usual, *tenfold)
    result = f"{after / before:.1f}× the time ({after:.1f} s)"
    report(work, result, f"≤ {LINEAR}×", after <= LINEAR * before)


def main() -> None:
    growth((20_000, 20), (200_000, 20))
    growth((20, 20_000), (20, 200_000))


if __name__ == "__main__":
    main()
