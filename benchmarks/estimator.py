"""`svdlab.estimators.PCA` beside scikit-learn's quickest solver that is as accurate."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import decomposition

from benchmarks.measure import best_times, planted, report, zipf_counts
from svdlab.estimators import PCA

K = 10
ACCURACY = 1e-8  # of each σ


def cases() -> Iterator[tuple[str, Any, list[str]]]:
    """With the solvers that could be the quickest."""
    for m, n in (200_000, 50), (20_000, 500):
        yield "tall", planted(m, n) + 0.001, ["covariance_eigh"]
    for m, n in (100, 20_000), (1000, 8000):
        yield "wide", planted(m, n) + 0.001, ["arpack", "randomized"]
    for m, n in (20_000, 5000), (50_000, 20_000):
        yield "sparse", zipf_counts(m, n, 80).log1p(), ["arpack"]


def compare(kind: str, X: Any, solvers: list[str]) -> float:
    ours = PCA(K).fit(X)
    rivals = {name: decomposition.PCA(K, svd_solver=name, random_state=0) for name in solvers}
    errors = {
        name: np.abs(rival.fit(X).singular_values_ / ours.singular_values_ - 1).max()
        for name, rival in rivals.items()
    }
    accurate = [name for name in rivals if errors[name] <= ACCURACY]
    jobs = (partial(model.fit_transform, X) for model in (ours, *(rivals[x] for x in accurate)))
    seconds, *others = best_times(*jobs, repeats=3)
    best, name = min(zip(others, accurate, strict=True))
    report(
        f"fit_transform, k = {K}, {kind} {X.shape[0]:,}×{X.shape[1]:,}",
        f"{best / seconds:.2f}× {name} ({seconds * 1e3:.0f} ms; σ differ by {errors[name]:.0e})",
    )
    return best / seconds


def main() -> None:
    mean = float(np.exp(np.mean(np.log([compare(*case) for case in cases()]))))
    report("geometric mean", f"{mean:.2f}×", "> 1×", mean > 1)


if __name__ == "__main__":
    main()
