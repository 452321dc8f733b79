"""Alarms on rows that lie far from a table of normal rows, and the columns that cause them.

Faults often hide in the smallest components, so a row's distance takes in all of them, each in
units of its own spread. The limit comes from fitted rows that were held out of the fit in turn.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask, slabs
from svdcore.components.gaussian import Gaussian, Parts, fit_gaussian
from svdcore.scaling import Scaling, fit_scaling
from svdcore.values import Values, block_edges, is_sparse, stored, window

FEWEST_ROWS = 6
_SHRINKAGES = 10.0 ** np.arange(-8, 0.01, 0.25)
# A large table is fitted on an even sample of its rows, with fewer blocks and components.
_SAMPLE_CELLS, _SAMPLE_ROWS = 1_000_000, 2000
_BLOCKS, _FEWER_BLOCKS, _SMALL_WORK = 10, 4, 1e8
_FEWER_COMPONENTS, _LARGE_WORK = 30, 1e9
_ROUNDS = 2, 6  # of filling missing cells: the fewest, for a large table, and the most
_MOST_LOADINGS = 1_000_000
# The limit is read from a curve through the farthest rows: so many times as many as will pass it.
_TAIL_MULTIPLE, _FEWEST_IN_TAIL = 15, 20
# A gap of this many times the usual has a chance of 1 in 3,000, so the rows past it are errors.
_GROSS_GAP = 8
_GROSS_RATIO = 1.3  # in many rows even a narrow gap is unusual, but shows no error
_CHANGED = 1e-9  # a constant column that is off by this share of its value has changed
_SHORT_GAP, _LONG_GAP = 2, 30  # rows without an alarm inside a run


class Causes(NamedTuple):
    """For each row and column: the value, the one expected from the rest of the row, and the
    squared z-score of the difference. A missing cell has its expected value.
    """

    values: Floats
    expected: Floats
    scores: Floats


@dataclass(frozen=True, eq=False)
class Monitor:
    """Each of `folds` was fitted without the rows between two `edges`, and gave their `distances`.

    `per_cell` is what a usual cell adds to a squared distance. `watched` marks the constant
    columns, any change in which is an alarm.
    """

    model: Gaussian
    folds: tuple[Gaussian, ...]
    edges: Indices
    distances: Floats
    per_cell: float
    watched: Mask

    @property
    def independent_rows(self) -> float:
        """Rows that follow one another closely say less than as many separate ones."""
        ranks = np.argsort(np.argsort(self.distances, kind="stable")).astype(np.float64)
        likeness = max(float(persistence(ranks[:, None])[0]), 0.0)
        return len(ranks) * (1 - likeness) / (1 + likeness)

    def limit(self, rate: float) -> float:
        """The distance that this share of normal rows will pass."""
        return alarm_limit(self.distances, rate, self.independent_rows)

    def measure(self, X: Values, limit: float) -> Floats:
        """The distances of new rows. One that changes a watched column is put past the `limit`."""
        squares, missing = _squared_distances(self.model, X)
        for rows in slabs(*X.shape) if self.watched.any() else ():
            squares[rows] += (2 * limit) ** 2 * self._changed(window(X, rows)).any(axis=1)
        return np.asarray(np.sqrt(squares + missing * self.per_cell))

    def causes(self, X: Floats) -> Causes:
        """Of new rows."""
        causes, changed = _causes(self.model, X), self._changed(X)
        first = 1 + 10 * causes.scores.max(axis=1, keepdims=True)
        return causes._replace(scores=np.where(changed, first, causes.scores))

    def fitted_causes(self, X: Floats, rows: Indices) -> Causes:
        """X holds these `rows` of the fitted table."""
        found, blocks = np.empty((3, *X.shape)), np.searchsorted(self.edges, rows, "right") - 1
        for block in np.unique(blocks).tolist():
            found[:, blocks == block] = _causes(self.folds[block], X[blocks == block])
        return Causes(*found)

    def _changed(self, X: Floats) -> Mask:
        means = self.model.scaling.means
        return np.asarray(self.watched & (np.abs(X - means) > _CHANGED * np.abs(means)))


def fit_monitor(X: Values, filled: Mask | None = None) -> Monitor:
    """X has `FEWEST_ROWS` or more, in the order in which they came. `filled` cells were missing."""
    whole = fit_scaling(X, "center" if is_sparse(X) else "standardize")
    sample, blocks, components = _plan(X)
    edges, margin = block_edges(X.shape[0], blocks), _margin(X)

    def measured(rows: slice | Indices) -> Any:
        return X[rows] if filled is None else np.where(filled[rows], np.nan, X[rows])

    gaps = None if filled is None else filled[sample]
    known = X[sample] if gaps is None else _with_random_fill(X[sample], gaps)

    def fit(rows: Mask | slice) -> Gaussian:
        return _fit_around(known[rows], None if gaps is None else gaps[rows], components, whole)

    folds, held_out = [], []
    for start, stop in pairwise(edges.tolist()):
        folds.append(fit((sample < start - margin) | (sample >= stop + margin)))
        block = measured(sample[(sample >= start) & (sample < stop)])
        held_out.append(folds[-1].parts(block if gaps is None else folds[-1].completed(block)))
    shrinkage = min(_SHRINKAGES.tolist(), key=lambda one: _misfit(folds, held_out, one))
    folds = [replace(fold, shrinkage=shrinkage) for fold in folds]
    model = replace(fit(slice(None)), shrinkage=shrinkage)
    squares, missing = np.hstack(
        [
            _squared_distances(fold, measured(slice(*block)))
            for fold, block in zip(folds, pairwise(edges.tolist()), strict=True)
        ]
    )
    width = max(model.width, 1)
    cells = np.maximum(width - missing, 1)
    per_cell = float(np.median(squares / cells))
    # A row with gaps gets the mean and the spread of a whole one, or the limit would be too low.
    stretch = np.sqrt(width / cells)
    distances = np.sqrt(squares * stretch + per_cell * (width - cells * stretch).clip(0))
    return Monitor(model, tuple(folds), edges, distances, per_cell, _watched(X, whole))


def gross_limit(distances: Floats) -> float:
    """The middle of the lowest wide gap among the farthest fifth of the rows. Else infinity.

    >>> gross_limit(np.r_[np.linspace(2, 4, 50), 16, 17])
    10.0
    """
    roots, gaps = _tail(distances, len(distances) / 2)
    few = max(len(distances) // 5, 1)
    is_wide = gaps[:few] > _GROSS_GAP * gaps[few:].mean()
    is_wide &= roots[:few] ** 2 > _GROSS_RATIO * roots[1 : few + 1] ** 2
    if not is_wide.any():
        return math.inf
    last = np.flatnonzero(is_wide)[-1]
    return float(np.mean(roots[last : last + 2] ** 2))


def alarm_limit(distances: Floats, rate: float, independent_rows: float) -> float:
    """Past the farthest rows, the distances' square roots are taken to thin out exponentially.

    That lies between a normal tail and a power law. The limit allows for how few rows show the
    slope, and is never below the rows' own quantile.
    """
    rows = len(distances)
    roots, gaps = _tail(distances, _TAIL_MULTIPLE * rate * rows)
    count, ranks = len(gaps), np.arange(1, len(gaps) + 1)
    # A few gross errors among the fitted rows must not blind the alarm.
    few = min(max(int(1.5 * rate * rows), 2), count // 3)
    gaps[:few] = np.minimum(gaps[:few], _GROSS_GAP * gaps[few:].mean())
    known = max(count * independent_rows / rows, 2)
    reach = known * gaps.mean() * (((count + 1) / (rows + 1) / rate) ** (1 / known) - 1)
    if passing := int(rate * (rows + 1)):
        reach = max(reach, (gaps / ranks)[passing - 1 :].sum())
    # Rows that tie with the limit are within it, whatever their rounding.
    return float(roots[-1] + reach) ** 2 * (1 + 1e-6)


def runs_of(alarms: Mask) -> Indices:
    """The first row of each run of alarms, and the row after its last.

    A pause ends no run if it is short, or no longer than the runs on both sides of it.

    >>> runs_of(np.array([1, 1, 0, 1, 0, 0, 0, 1]) > 0).tolist()
    [[0, 4], [7, 8]]
    """
    runs = np.flatnonzero(np.diff(alarms, prepend=False, append=False)).reshape(-1, 2)
    while len(runs) > 1:
        lengths, pauses = runs[:, 1] - runs[:, 0], runs[1:, 0] - runs[:-1, 1]
        ends = pauses > np.minimum(lengths[1:], lengths[:-1]).clip(_SHORT_GAP, _LONG_GAP)
        if ends.all():
            break
        runs = np.column_stack([runs[np.r_[True, ends], 0], runs[np.r_[ends, True], 1]])
    return runs


def persistence(X: Floats) -> Floats:
    """Each column's correlation with itself one row later: near 1 if it wanders, 0 if constant."""
    centred = X - X.mean(axis=0)
    centred /= np.maximum(np.abs(centred).max(axis=0), np.finfo(np.float64).tiny)
    squares = np.square(centred).sum(axis=0)
    return np.asarray((centred[1:] * centred[:-1]).sum(axis=0) / np.maximum(squares, 1.0))


def _tail(distances: Floats, wanted: float) -> tuple[Floats, Floats]:
    """The roots of the largest distances, and their gaps times their ranks.

    In an exponential tail, those are all alike (Rényi).
    """
    count = int(min(max(wanted, _FEWEST_IN_TAIL), len(distances) // 2))
    roots = np.sqrt(np.sort(distances)[::-1][: count + 1])
    return roots, -np.diff(roots) * np.arange(1, count + 1)


def _with_random_fill(X: Any, gaps: Mask) -> Floats:
    """Each missing cell takes a value of its column."""
    rng = np.random.default_rng(0)
    for column in np.flatnonzero(gaps.any(axis=0) & ~gaps.all(axis=0)).tolist():
        lacking = gaps[:, column]
        X[lacking, column] = rng.choice(X[~lacking, column], lacking.sum())
    return np.asarray(X)


def _fit_around(X: Any, gaps: Mask | None, components: int, whole: Scaling) -> Gaussian:
    """Each round draws the `gaps` anew from what the rest of their rows allow (stochastic EM).

    A best guess would make the columns agree more closely than they do, and new rows look odd.
    Random values err the other way, and a few rounds leave a column with few values nearly so.
    """
    model = fit_gaussian(X, components, whole)
    if gaps is None:
        return model
    rng, measured = np.random.default_rng(0), np.where(gaps, np.nan, X)
    for _ in range(int(np.clip(_SMALL_WORK // (X.size * components), *_ROUNDS))):
        # Another row lends the part of itself that its other cells do not explain.
        lent = rng.permutation(X) - model.scaling.means
        X = np.where(gaps, model.completed(measured - lent) + lent, X)
        model = fit_gaussian(X, components, whole)
    return model


def _plan(X: Values) -> tuple[Indices, int, int]:
    """The rows to fit on, the number of blocks to hold out, and the most components."""
    rows, width = X.shape
    count = min(rows, max(_SAMPLE_CELLS * rows // max(stored(X).size, 1), _SAMPLE_ROWS))
    components = min(count, width)
    work = count * width * components
    if work > _LARGE_WORK or width * components > _MOST_LOADINGS:
        components = min(components, _FEWER_COMPONENTS)
    blocks = _BLOCKS if work <= _SMALL_WORK else _FEWER_BLOCKS
    return np.arange(count) * rows // count, blocks, components


def _margin(X: Values) -> int:
    """How many rows beside a held-out block are so like it that they must be held out too."""
    if not isinstance(X, np.ndarray):
        return 0
    first = X[: max(_SAMPLE_CELLS // X.shape[1], FEWEST_ROWS)]
    likeness = max(float(np.median(persistence(first))), 0.0)
    # After 3/(1 − r) rows, a correlation of r between neighbours has faded to 5%.
    return int(min(3 * likeness / (1 - likeness), len(X) / _BLOCKS))


def _misfit(folds: list[Gaussian], held_out: list[Parts], shrinkage: float) -> float:
    """The held-out rows' negative log-likelihood, each on its own scale so that none dominates."""
    total = 0.0
    for fold, parts in zip(folds, held_out, strict=True):
        shrunk = replace(fold, shrinkage=shrinkage)
        logs = np.log(shrunk.squared_distances(parts) + np.finfo(np.float64).tiny)
        total += len(logs) * shrunk.log_determinant() + shrunk.width * logs.sum()
    return total


def _squared_distances(model: Gaussian, X: Values) -> tuple[Floats, Floats]:
    """Over the cells that each row has, and how many it lacks."""
    squares, missing = np.zeros((2, X.shape[0]))
    for rows, part in _pieces(X):
        if isinstance(part, np.ndarray):
            missing[rows] = (np.isnan(part) & ~model.scaling.constant).sum(axis=1)
            part = model.completed(part)
        squares[rows] = model.squared_distances(model.parts(part))
    return squares, missing


def _pieces(X: Values) -> Iterator[tuple[slice, Values]]:
    rows = X.shape[0]
    return ((one, X[one]) for one in slabs(rows, math.ceil(stored(X).size / max(rows, 1))))


def _causes(model: Gaussian, X: Floats) -> Causes:
    completed = model.completed(X)
    return Causes(completed, *model.surprises(completed))


def _watched(X: Values, whole: Scaling) -> Mask:
    """Constant columns are no sign of anything where most values are rare, as in counts of genes.

    That shows in columns that are constant but for one row: a new row would make another such.
    """
    if not (isinstance(X, np.ndarray) and whole.constant.any()):
        return np.zeros(X.shape[1], dtype=np.bool_)
    ties = np.maximum(*((extreme(X, axis=0) == X).sum(axis=0) for extreme in (np.min, np.max)))
    is_telling = np.count_nonzero(ties == len(X) - 1) <= max(len(X) / 100, 1)
    return whole.constant & is_telling
