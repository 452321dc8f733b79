"""Filling missing cells from a low-rank model of the observed ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, Indices, Mask, frobenius, unit_of
from svdcore.exact_fit import exact_fit, rising_fits

# How closely the fill of an exactly low-rank table comes out, relative to its values.
FILL_ROUNDING = 200 * EPS

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_SEARCH_CELLS = 200_000
# Cells visited per fit: small matrices converge fully, large ones stay within seconds.
_SEARCH_WORK, _FINAL_WORK = 4e6, 1e8
# Hidden cells say little about a table this small, and an exact fit is quick to try.
_SMALL_CELLS, _SMALL_RANK = 2000, 6
_EXACT_WORK = 1e7  # cells × rank²


class Completion(NamedTuple):
    """`rank` is 0 if column means predicted best.

    `error` is the root mean square miss, in the table's units, on observed cells that were held
    out; `mean_error` is that of column means on the same cells.
    """

    values: Floats
    rank: int
    error: float
    mean_error: float


@dataclass(frozen=True, eq=False)
class _Trial:
    """A sample of the standardised table, and the observed cells to hide in each turn."""

    sample: Floats
    gaps: Mask
    hidden: list[Mask]
    columns: Indices

    def starts(self) -> list[Floats]:
        """For each turn, the sample with the means of what is in view in all other cells."""
        starts = []
        for mask in self.hidden:
            seen = ~(self.gaps | mask)
            means = (self.sample * seen).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
            starts.append(np.where(seen, self.sample, means))
        return starts

    def misses(self, fills: Iterable[Floats]) -> Floats:
        """Each column's part of the mean squared miss over all hidden cells."""
        pairs = zip(fills, self.hidden, strict=True)
        squares = np.sum([(((f - self.sample) * mask) ** 2).sum(axis=0) for f, mask in pairs], 0)
        return np.asarray(squares / max(np.sum(self.hidden), 1))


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
    trial = _trial(Z, missing)
    baseline = trial.misses(trial.starts())
    rank, misses = _choose_rank(trial)
    offsets = means / divisors
    highest = _highest_exact_rank(Z.shape, rank, misses.sum() <= 0.05 * baseline.sum())
    if highest and (exact := exact_fit(Z + offsets, missing, highest)):
        Z, rank = exact[0] - offsets, exact[1]
        misses = _exact_misses(trial, offsets[trial.columns], rank)
    else:
        # Raising the rank in stages keeps a weak component from fitting the first crude fill.
        for stage in sorted({rank // 2, rank} - {0}):
            _refill(Z, missing, stage, _FINAL_WORK if stage == rank else _SEARCH_WORK, 1e-9)
    scales = (divisors * units)[trial.columns]
    error, mean_error = (frobenius(np.sqrt(squares) * scales) for squares in (misses, baseline))
    return Completion(np.where(missing, (Z * divisors + means) * units, X), rank, error, mean_error)


def _trial(Z: Floats, missing: Mask) -> _Trial:
    rng = np.random.default_rng(0)
    m, n = Z.shape
    rows = rng.permutation(m)[: max(_SEARCH_CELLS // n, 400)]
    columns = rng.permutation(n)[: max(_SEARCH_CELLS // len(rows), 400)]
    sample, gaps = Z[np.ix_(rows, columns)], missing[np.ix_(rows, columns)]
    # A tenth is hidden at a time; a small matrix needs several turns to hide enough.
    fold_of = rng.permutation(sample.size).reshape(sample.shape) % 10
    hidden = [(fold_of == f) & ~gaps for f in range(int(np.clip(5000 // sample.size, 1, 10)))]
    return _Trial(sample, gaps, hidden, columns)


def _choose_rank(trial: _Trial) -> tuple[int, Floats]:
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


def _exact_misses(trial: _Trial, offsets: Floats, rank: int) -> Floats:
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
