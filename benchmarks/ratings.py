"""The recommender against a bias baseline, by five-fold cross-validation."""

import numpy as np

from benchmarks.measure import best_times, public_file, report
from svdcore import fit_ratings
from svdcore.recommenders.pairs import Pairs
from svdcore.recommenders.ratings import MAX_RANK, Fitter, Penalties, rmse
from svdlab.readers.logs.read import read_log


def cross_validated(data: Pairs, k: int | None) -> float:
    """Tuning happens inside each fit, so it never sees the fold that it is scored on."""
    folds = np.random.default_rng(1).permutation(len(data.values)) % 5
    predicted = np.empty(len(folds))
    for held in (folds == fold for fold in range(5)):
        model = fit_ratings(data.users[~held], data.items[~held], data.values[~held], k)
        predicted[held] = model.predict(data.users[held], data.items[held])
    return rmse(data, predicted)


def main() -> None:
    for name, least_gain in ("filmtrust.txt", 0.015), ("movietweetings.dat", -0.003):
        if not (path := public_file(f"ratings/{name}")):
            continue
        data = read_log(path.read_bytes()).data
        ours, baseline = cross_validated(data, None), cross_validated(data, 0)
        gain = 1 - ours / baseline
        result = f"{ours:.4f} against {baseline:.4f} for tuned biases: gain {gain:.2%}"
        report(f"{path.stem}, RMSE", result, f"gain ≥ {least_gain:.1%}", gain >= least_gain)
        timing(path.stem, data)


def timing(name: str, data: Pairs) -> None:
    tuned, once = best_times(
        lambda: fit_ratings(data.users, data.items, data.values),
        lambda: Fitter(data, MAX_RANK).fit(Penalties(14, 4, 4), 10),
        repeats=3,
    )
    result = f"{tuned / once:.1f}× one ten-sweep fit ({tuned:.1f} s)"
    report(
        f"{name}, tune and fit {len(data.values):,} ratings", result, "≤ 10×", tuned <= 10 * once
    )


if __name__ == "__main__":
    main()
