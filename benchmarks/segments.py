"""Segments beside scikit-learn's KMeans on labelled tables, and how often groups seem real."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchmarks.measure import public_file, report
from svdcore.arrays import Floats
from svdcore.components.segmentation import segment, suggested_count
from svdlab.examples.matrices import EXAMPLES
from svdlab.matrix import unlabelled
from svdlab.studies.pca.segments import Segments
from svdlab.studies.pca.study import PcaOptions, run
from svdlab.studies.study import Data

Draw = Callable[[np.random.Generator, tuple[int, int]], Floats]
CLOUDS: dict[str, Draw] = {
    "normal": lambda rng, size: rng.standard_normal(size),
    "even": lambda rng, size: rng.random(size),
    "skewed": lambda rng, size: rng.lognormal(0, 0.8, size),
    "heavy-tailed": lambda rng, size: rng.standard_t(3, size),
}
_SIZES = [(rows, columns) for rows in (60, 200, 1000) for columns in (2, 3, 5, 12)]


def labelled_tables() -> Iterator[tuple[str, Floats, Any, str]]:
    from sklearn import datasets

    for name in "iris", "wine", "breast_cancer", "digits":
        table = getattr(datasets, f"load_{name}")()
        yield name, table.data, table.target, "center" if name == "digits" else "standardize"
    penguins = EXAMPLES["penguins"].load()
    is_whole = ~np.isnan(penguins.values).any(axis=1)
    yield (
        "penguins",
        penguins.values[is_whole],
        np.array(penguins.groups["species"])[is_whole],
        "standardize",
    )
    if path := public_file("files/seeds_ragged_tabs.txt"):
        seeds = np.loadtxt(path)
        yield "seeds", seeds[:, :7], seeds[:, 7], "standardize"


def agreement() -> None:
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score

    rows, ratios = [], []
    for name, values, classes, prep in labelled_tables():
        count = len(set(classes))
        options, _ = PcaOptions.parse({"prep": prep, "segments": str(count)})
        found = run(Data(name, unlabelled(values)), options)
        segments, analysis = found.part(Segments), found.analysis
        assert segments and analysis
        rivals = found.space.scores(range(max(found.k, 2))), analysis.fit.scaling.apply(values)
        theirs = [
            np.mean(
                [
                    adjusted_rand_score(
                        classes, KMeans(count, n_init=10, random_state=seed).fit_predict(x)
                    )
                    for seed in range(3)
                ]
            )
            for x in rivals
        ]
        rows.append([adjusted_rand_score(classes, segments.described.found.labels), *theirs])
        squares = KMeans(count, n_init=10, random_state=0).fit(rivals[0]).inertia_
        ratios.append((segments.described.found.distances**2).sum() / squares)
        report(f"segments of {name}, adjusted Rand index", _compared(*rows[-1]))
    ours, same, whole = np.mean(rows, axis=0)
    target = "no worse than KMeans on the same scores"
    report("segments, mean", _compared(ours, same, whole), target, ours >= same - 0.005)
    spread = f"{min(ratios):.4f}–{max(ratios):.4f} of KMeans's"
    report("segments, sum of squares", spread, "at most 1.001", max(ratios) <= 1.001)


def _compared(ours: float, same: float, whole: float) -> str:
    return f"{ours:.3f} (KMeans: {same:.3f} on the same scores, {whole:.3f} on all columns)"


def real_groups() -> None:
    rng = np.random.default_rng(7)

    def has_gaps(points: Floats) -> bool:
        return segment(points, suggested_count(points)).has_gaps

    def blobs(size: tuple[int, int]) -> Floats:
        corners = 6 * np.eye(3, size[1], -1)
        return np.asarray(rng.standard_normal(size) + corners[rng.integers(3, size=size[0])])

    clouds = [
        has_gaps(draw(rng, size) * np.linspace(2, 1, size[1]))
        for draw in CLOUDS.values()
        for size in _SIZES
    ]
    groups = [has_gaps(blobs(size)) for size in _SIZES for _ in range(2)]
    report("one cloud called real groups", f"{sum(clouds)} of {len(clouds)}")
    report("three groups 6 deviations apart called real", f"{sum(groups)} of {len(groups)}")


def main() -> None:
    agreement()
    real_groups()


if __name__ == "__main__":
    main()
