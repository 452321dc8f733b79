"""Testing a fill: known cells are hidden in the shape of the real gaps, and predicted."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices, Mask

_SAMPLE_CELLS, _LEAST_SIDE = 200_000, 400
_ENOUGH_HIDDEN, _MOST_TURNS = 500, 10
# Rare gaps are copied until this share of the rows has them, and a row may lose this share of its
# cells beyond what the gaps' own row lacks.
_HIDDEN_SHARE = 0.1
_SPARE_SHIFTS = 4  # tried for each one used, since gaps may fall on gaps
_FEWEST_TO_COMPARE = 10


@dataclass(frozen=True, eq=False)
class Trial:
    """A sample of the standardised table, and the known cells to hide in each turn."""

    sample: Floats
    gaps: Mask
    hidden: list[Mask]
    columns: Indices

    @property
    def counts(self) -> Indices:
        """How many cells of each column are hidden, over all turns."""
        return np.asarray(np.sum(self.hidden, axis=(0, 1)))

    @property
    def weights(self) -> Floats:
        """Each column counts by its real gaps, however many of its cells could be hidden."""
        return np.asarray(self.gaps.sum(axis=0) * (self.counts > 0), dtype=np.float64)

    def starts(self) -> list[Floats]:
        """For each turn, the sample with the means of what is in view in all other cells."""
        starts = []
        for mask in self.hidden:
            seen = ~(self.gaps | mask)
            means = (self.sample * seen).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
            starts.append(np.where(seen, self.sample, means))
        return starts

    def misses(self, fills: Iterable[Floats]) -> Floats:
        """Each column's squared miss, as it would add up over the column's real gaps."""
        pairs = zip(fills, self.hidden, strict=True)
        squares = np.sum([(((f - self.sample) * mask) ** 2).sum(axis=0) for f, mask in pairs], 0)
        return np.asarray(squares / np.maximum(self.counts, 1) * self.weights)


def plan_trial(Z: Floats, missing: Mask) -> Trial:
    rng = np.random.default_rng(0)
    m, n = Z.shape
    height = min(m, max(_SAMPLE_CELLS // n, _LEAST_SIDE))
    columns = _sample(
        np.asarray(missing.any(axis=0)), max(_SAMPLE_CELLS // height, _LEAST_SIDE), rng
    )
    rows = _sample(np.asarray(missing[:, columns].any(axis=1)), height, rng)
    sample, gaps = Z[np.ix_(rows, columns)], missing[np.ix_(rows, columns)]
    hidden: list[Mask] = []
    for shifts in _shifts(gaps, min(max(_SAMPLE_CELLS // sample.size, 1), _MOST_TURNS), rng):
        hidden.append(_moved_gaps(gaps, shifts, rng))
        if np.sum(hidden) >= _ENOUGH_HIDDEN:
            break
    return Trial(sample, gaps, hidden, columns)


def extrapolated(X: Floats) -> Mask:
    """The columns whose gaps lie mostly in rows unlike any that has a value, as when a series
    starts late. No hidden cell can show how well those are filled.

    Rows are compared along the first component of the columns that are known best.
    """
    missing = np.isnan(X)
    counts, found = missing.sum(axis=0), np.zeros(X.shape[1], dtype=np.bool_)
    suspects = np.flatnonzero((counts >= _FEWEST_TO_COMPARE) & (counts < len(X)))
    known = np.flatnonzero((counts <= _HIDDEN_SHARE * len(X)) & (counts < counts.max()))
    if not (len(suspects) and len(known)):
        return found
    places = _first_scores(X[:, known[:: -(-len(known) // _LEAST_SIDE)]])
    for column in suspects:
        lacking, having = places[missing[:, column]], places[~missing[:, column]]
        found[column] = np.mean((lacking < having.min()) | (lacking > having.max())) > 0.5
    return found


def _first_scores(X: Floats) -> Floats:
    Z = X / np.maximum(np.nanmax(np.abs(X), axis=0), np.finfo(float).tiny)
    Z = np.nan_to_num(Z - np.nanmean(Z, axis=0))
    Z /= np.maximum(np.linalg.norm(Z, axis=0), 1e-9)
    return np.asarray(Z @ np.linalg.eigh(Z.T @ Z)[1][:, -1])


def _sample(has_gaps: Mask, size: int, rng: np.random.Generator) -> Indices:
    """In their order, so that runs of gaps stay runs, and never without gaps."""
    priority = rng.random(len(has_gaps))
    priority[rng.permutation(np.flatnonzero(has_gaps))[: int(_HIDDEN_SHARE * size) + 1]] = -1
    return np.sort(np.argsort(priority, kind="stable")[:size])


def _shifts(gaps: Mask, turns: int, rng: np.random.Generator) -> list[Indices]:
    """For each turn, by how many rows to move copies of the gaps so that they meet known cells."""
    m, lenders = len(gaps), np.flatnonzero(gaps.any(axis=1))
    copies = max(int(_HIDDEN_SHARE * m / len(lenders)), 1)
    tried = 1 + rng.permutation(max(m - 1, 1))[: _SPARE_SHIFTS * copies * turns]
    met = [np.sum(gaps[lenders] & ~gaps[(lenders + shift) % m]) for shift in tried]
    best = tried[np.argsort(np.negative(met), kind="stable")[: copies * turns]]
    return [best[start : start + copies] for start in range(0, len(best), copies)]


def _moved_gaps(gaps: Mask, shifts: Indices, rng: np.random.Generator) -> Mask:
    """The known cells under the moved gaps: the same columns, together and in the same runs."""
    (m, n), lenders = gaps.shape, np.flatnonzero(gaps.any(axis=1))
    moved = np.zeros_like(gaps)
    for shift in shifts:
        moved[(lenders + shift) % m] = gaps[lenders]
    hidden = moved & ~gaps
    # A row with gaps of its own would otherwise lack twice as much as any real one.
    room = np.maximum(moved.sum(axis=1) - gaps.sum(axis=1), 0) + np.ceil(_HIDDEN_SHARE * n)
    order = np.where(hidden, rng.random(gaps.shape), 1).argsort(axis=1).argsort(axis=1)
    hidden &= order < room[:, None]
    return np.asarray(hidden & (hidden.cumsum(axis=0) <= (~gaps).sum(axis=0) // 2))
