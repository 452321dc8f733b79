"""Filling missing cells from a low-rank model of the observed ones."""

import numpy as np

from svdcore.arrays import Floats, Mask, unit_of

_RANKS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32)
_SEARCH_CELLS = 200_000
# Cells visited per fit: small matrices converge fully, large ones stay within seconds.
_SEARCH_WORK, _FINAL_WORK = 4e6, 1e8


def fill_with_means(X: Floats) -> Floats:
    """Every column needs at least one observed cell."""
    unit = unit_of(np.nan_to_num(X))
    return np.where(np.isnan(X), np.nanmean(X / unit, axis=0) * unit, X)


def complete(X: Floats) -> tuple[Floats, int]:
    """X with its NaN filled, and the rank used (0: column means predicted best).

    Regularised iterative PCA (Josse and Husson, 2012) on standardised columns, with the
    rank that best predicts hidden cells. Every column needs an observed cell.
    """
    missing = np.isnan(X)
    units = np.maximum(np.nanmax(np.abs(X), axis=0), np.finfo(float).tiny)
    Z = X / units
    means, spreads = np.nanmean(Z, axis=0), np.nanstd(Z, axis=0)
    Z -= means
    Z /= np.where(spreads > 0, spreads, 1.0)
    Z[missing] = 0.0
    rank = _choose_rank(Z, missing)
    # Raising the rank in stages keeps a weak component from fitting the first crude fill.
    for stage in sorted({rank // 2, rank} - {0}):
        _refill(Z, missing, stage, _FINAL_WORK if stage == rank else _SEARCH_WORK, 1e-9)
    return np.where(missing, (Z * spreads + means) * units, X), rank


def _choose_rank(Z: Floats, missing: Mask) -> int:
    rng = np.random.default_rng(0)
    m, n = Z.shape
    rows = rng.permutation(m)[: max(_SEARCH_CELLS // n, 400)]
    columns = rng.permutation(n)[: max(_SEARCH_CELLS // len(rows), 400)]
    sample, gaps = Z[np.ix_(rows, columns)], missing[np.ix_(rows, columns)]
    # A tenth is hidden at a time; a small matrix needs several turns to hide enough.
    fold_of = rng.permutation(sample.size).reshape(sample.shape) % 10
    hidden = [(fold_of == f) & ~gaps for f in range(int(np.clip(5000 // sample.size, 1, 10)))]
    trials = [np.where(mask, 0.0, sample) for mask in hidden]

    def misfit() -> float:
        return sum(float(((t - sample)[h] ** 2).sum()) for t, h in zip(trials, hidden, strict=True))

    best, lowest, failures = 0, misfit(), 0
    floor = 1e-8 * lowest
    for rank in (r for r in _RANKS if r < min(len(rows) - 1, len(columns))):
        for trial, mask in zip(trials, hidden, strict=True):
            _refill(trial, gaps | mask, rank, min(_SEARCH_WORK, 100 * trial.size), 1e-4)
        error = misfit()
        best, lowest, failures = (
            (rank, error, 0) if error < 0.98 * lowest else (best, lowest, failures + 1)
        )
        if failures == 2 or lowest <= floor:
            break
    return best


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
