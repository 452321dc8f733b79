"""Filling missing cells from a low-rank model of the observed ones."""

import math
from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, Mask, frobenius, unit_of
from svdcore.rank.exact_fit import exact_fit, rising_fits
from svdcore.rank.fill_trial import Trial, extrapolated, plan_trial

# How closely the fill of an exactly low-rank table comes out, relative to its values.
FILL_ROUNDING = 200 * EPS

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_CREDIBLE_CELLS = 30
# Cells visited per fit: small matrices converge fully, large ones stay within seconds.
_SEARCH_WORK, _FINAL_WORK = 4e6, 1e8
# Hidden cells say little about a table this small, and an exact fit is quick to try.
_SMALL_CELLS, _SMALL_RANK = 2000, 6
_EXACT_WORK = 1e7  # cells × rank²


class Completion(NamedTuple):
    """`rank` is 0 if column means predicted best. Columns `by_means` take them all the same.

    `error` is the root mean square miss, in the table's units, on known cells that were hidden in
    the shape of the gaps; `mean_error` is that of column means on the same cells. They leave out
    the `untested` columns, and are NaN if no other has gaps.
    """

    values: Floats
    rank: int
    error: float
    mean_error: float
    by_means: Mask
    untested: Mask


def fill_with_means(X: Floats) -> Floats:
    """Every column needs at least one observed cell."""
    unit = unit_of(np.nan_to_num(X))
    return np.where(np.isnan(X), np.nanmean(X / unit, axis=0) * unit, X)


def complete(X: Floats) -> Completion:
    """Fill X's NaN exactly if it is of low rank, else by regularised iterative PCA.

    That is Josse and Husson's (2012) method on standardised columns, with the rank that best
    predicts hidden cells. Every column needs an observed cell.
    """
    missing = np.isnan(X)
    units = np.maximum(np.nanmax(np.abs(X), axis=0), np.finfo(float).tiny)
    Z = X / units
    means, spreads = np.nanmean(Z, axis=0), np.nanstd(Z, axis=0)
    divisors = np.where(spreads > 4 * EPS, spreads, 1.0)
    Z -= means
    Z /= divisors
    Z[missing] = 0.0
    trial = plan_trial(Z, missing)
    baseline = trial.misses(trial.starts())
    Z, rank, misses = _best_model(Z, missing, means / divisors, trial, baseline)
    scales = (divisors * units)[trial.columns]
    untested, by_means = extrapolated(X), np.zeros(X.shape[1], dtype=np.bool_)
    tested = ~untested[trial.columns]

    def error(squares: Floats) -> float:
        gaps = trial.weights @ tested
        return frobenius(np.sqrt(squares * tested / gaps) * scales) if gaps else math.nan

    # A few cells can favour the mean by chance, so they count only if the whole fill is worse.
    is_credible = (trial.counts >= _CREDIBLE_CELLS) | (error(misses) > error(baseline))
    is_worse = (misses > baseline) & is_credible
    by_means[trial.columns] = is_worse
    Z[:, by_means] = 0.0
    return Completion(
        np.where(missing, (Z * divisors + means) * units, X),
        rank if missing[:, ~by_means].any() else 0,
        error(np.where(is_worse, baseline, misses)),
        error(baseline),
        by_means,
        untested,
    )


def _best_model(
    Z: Floats, missing: Mask, offsets: Floats, trial: Trial, baseline: Floats
) -> tuple[Floats, int, Floats]:
    """Z filled, the rank, and its misses in the trial. `offsets` undo Z's centring."""
    rank, misses = _choose_rank(trial)
    highest = _highest_exact_rank(Z.shape, rank, misses.sum() <= 0.05 * baseline.sum())
    if highest and (exact := exact_fit(Z + offsets, missing, highest)):
        model, rank = exact
        return model - offsets, rank, _exact_misses(trial, offsets[trial.columns], rank)
    # Raising the rank in stages keeps a weak component from fitting the first crude fill.
    for stage in sorted({min(rank, 1), min(rank, 2), rank // 2, rank} - {0}):
        _refill(Z, missing, stage, _FINAL_WORK if stage == rank else _SEARCH_WORK, 1e-9)
    return Z, rank, misses


def _choose_rank(trial: Trial) -> tuple[int, Floats]:
    """The rank that best predicts the hidden cells, and its misses."""
    (m, n), fills = trial.sample.shape, trial.starts()
    best, lowest, failures = 0, trial.misses(fills), 0
    floor = 1e-8 * lowest.sum()
    for rank in (r for r in _RANKS if r < min(m - 1, n)):
        for fill, mask in zip(fills, trial.hidden, strict=True):
            _refill(fill, trial.gaps | mask, rank, min(_SEARCH_WORK, 100 * fill.size), 1e-4)
        misses, failures = trial.misses(fills), failures + 1
        if misses.sum() < 0.98 * lowest.sum():
            best, lowest, failures = rank, misses, 0
        if failures == 2 or lowest.sum() <= floor:
            break
    return best, lowest


def _highest_exact_rank(shape: tuple[int, ...], chosen: int, predicts_well: bool) -> int:
    """How far to look for an exact fit. The column means may take one rank more than `chosen`."""
    cells = shape[0] * shape[1]
    likely = max((chosen + 2) * predicts_well, _SMALL_RANK * (cells <= _SMALL_CELLS))
    # A higher rank rests on too few cells a row, as when one column totals the others.
    highest = min(likely, (min(shape) + 1) // 2)
    return highest if cells * highest**2 <= _EXACT_WORK else 0


def _exact_misses(trial: Trial, offsets: Floats, rank: int) -> Floats:
    fills = []
    for start, mask in zip(trial.starts(), trial.hidden, strict=True):
        *_, model = rising_fits(start + offsets, trial.gaps | mask, rank)
        fills.append(model - offsets)
    return trial.misses(fills)


def _refill(Z: Floats, missing: Mask, rank: int, work: float, tolerance: float) -> None:
    """In place: alternate one step of subspace iteration with refilling the missing cells."""
    m, n = Z.shape
    where = np.flatnonzero(missing)
    V = np.linalg.qr(Z.T @ (Z @ np.random.default_rng(0).standard_normal((n, rank))))[0]
    for _ in range(int(np.clip(work / Z.size, 15, 2000))):
        means = Z.mean(axis=0)
        Q = np.linalg.qr(Z @ V - means @ V)[0]
        V, s, Wt = np.linalg.svd(Z.T @ Q - np.outer(means, Q.sum(axis=0)), full_matrices=False)
        # Each σ is shrunk by the noise left outside the model, which prevents overfitting.
        outside = max(float(np.einsum("ij,ij->", Z, Z) - m * means @ means - s @ s), 0.0)
        noise = outside / (min(m - 1, n) - rank)
        shrunk = np.maximum(s - noise / np.maximum(s, 1e-150), 0.0)
        model = np.column_stack([Q @ Wt.T * shrunk, np.ones(m)]) @ np.vstack([V.T, means])
        fill = model.take(where)
        change = np.abs(fill - Z.take(where)).max(initial=0.0)
        Z.put(where, fill)
        if change < tolerance:
            return
