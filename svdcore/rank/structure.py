"""How many components a matrix has: its rank if that is low, else those above its noise."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, tail_norms
from svdcore.messages import msg, plural
from svdcore.rank import noise
from svdcore.rank.columns import Columns
from svdcore.rank.redundancy import Redundant, by_inspection, from_null_space

# Telling noise from signal needs this many σ, or else this many samples of a few.
LEAST_SIDE, _LEAST_SAMPLES = 8, 20
# Below this side, too few other columns predict each one to measure its noise well.
_FEW = 12
# Values stored as float32 or with six digits leave σ this small, below a gap this wide.
_ROUNDING, _ROUNDING_GAP = 1e-5, 1000
# Columns are expected to differ up to twelvefold in noise, which makes steps nearly as high.
_STEP_BEYOND_NOISE = 15
# Jolliffe's cut: Kaiser's, at the average variance itself, drops too much by chance.
_SHARE_OF_AVERAGE = 0.7
# Smooth data, such as spectra, has many tiny components above a still tinier noise, and no gap.
_LEAST_GAP, _NEARLY_ALL = 1.4, 0.99
_LEADING = 100


class Finding(NamedTuple):
    """Unless it `is_measured` against the rank or the noise, k comes from a rule of thumb."""

    k: int
    reason: str
    is_measured: bool = True


class Dependence(NamedTuple):
    """`rank` allows for rounded data. `is_low` if it is the matrix's nature, not a few columns'."""

    rank: int
    is_low: bool
    redundant: list[Redundant]


def dependence(columns: Columns) -> Dependence:
    """No column may be zero."""
    (m, n), short = columns.shape, min(columns.shape)
    rank, gap = _rounded_rank(columns)
    is_low = 3 * rank <= 2 * short
    if is_low and short - rank > 1:
        return Dependence(rank, True, [])
    if m < n or not columns.complete:
        return Dependence(rank, is_low, by_inspection(columns, rank))
    redundant = from_null_space(columns.axes.Vt[rank:], columns.lengths, 1 / gap)
    # A table may have a total and a mean of all its columns, but hardly a third such column.
    is_low = is_low or sum(len(found.sources) == rank for found in redundant) > 2
    return Dependence(rank, is_low, [] if is_low and len(redundant) > 1 else redundant)


def _rounded_rank(columns: Columns) -> tuple[int, float]:
    """How many σ come before the first that only rounding explains, and the gap between."""
    s, (short, long) = columns.axes.s, sorted(columns.shape)
    # Beside the columns that make it up, a σ is not small merely because their unit is.
    relative = s / np.sqrt(columns.axes.Vt**2 @ columns.lengths**2)
    later = np.maximum.accumulate(relative[::-1])[::-1]
    gaps = np.minimum.accumulate(relative)[:-1] / np.maximum(later[1:], 1e-17)
    k = np.arange(1, len(s))
    rest = np.sqrt((columns.rest / columns.lengths**2).sum())
    tails = tail_norms(relative, rest)[k] / np.sqrt(columns.shape[1])
    is_rounding = (tails <= _ROUNDING) & (gaps >= _ROUNDING_GAP)
    # A total rounded apart from its terms leaves a larger σ, but only one of many.
    is_stray = (short - k <= max(short // 10, 1)) & (gaps >= (8 if short >= 10 else 100))
    is_stray &= noise.beats_chance(gaps, short, long) & (long >= _LEAST_SAMPLES)
    found = np.flatnonzero(is_rounding | is_stray)
    return (int(k[found[0]]), float(gaps[found[0]])) if len(found) else (short, np.inf)


def independent(columns: Columns, found: Dependence) -> Columns:
    kept = np.ones(columns.shape[1], dtype=bool)
    kept[[redundant.column for redundant in found.redundant]] = False
    rest = columns.only(kept)
    # What still lowers the rank must be redundant rows.
    return replace(rest, rows=found.rank) if found.rank < min(rest.shape) else rest


def is_small(shape: tuple[int, int]) -> bool:
    return max(shape) < _LEAST_SAMPLES


def signal(columns: Columns, rows: Columns | None) -> Finding | None:
    """For independent columns. None if they show no noise to judge by."""
    short = min(columns.shape)
    if short < (LEAST_SIDE if is_small(columns.shape) else 2) or noise.is_absent(columns.axes.s):
        return None
    step = _last_step(columns, rows)
    count, gap = _above_noise(columns, rows)
    if step and step.k > count:
        return step
    if count:
        return _counted(count, count if gap >= _LEAST_GAP else _enough(columns))
    if short < _FEW and noise.are_related(columns):
        return _above_average(columns)
    return Finding(0, msg("No component stands clear of the noise, so this looks like pure noise."))


def _counted(count: int, enough: int) -> Finding:
    if enough < count:
        reason = msg(
            "The components shrink gradually into the noise, so this keeps {share:.0%} of the "
            "variance.",
            share=_NEARLY_ALL,
        )
        return Finding(enough, reason)
    reason = plural(
        "Only {count:,} component stands clear of the noise.",
        "The first {count:,} components stand clear of the noise.",
        count,
    )
    return Finding(count, reason)


def _enough(columns: Columns) -> int:
    """The least k that leaves only a sliver of the variance about the column means."""
    errors = tail_norms(columns.axes.s, float(np.sqrt(columns.rest.sum())))
    return max(int(np.count_nonzero(errors**2 > (1 - _NEARLY_ALL) * (columns.spreads**2).sum())), 1)


def _above_noise(columns: Columns, rows: Columns | None) -> tuple[int, float]:
    """How many components exceed the noise, and the gap after the last of them."""
    if min(columns.shape) < LEAST_SIDE:
        return 0, 0.0
    count, gap = _evened_count(columns, _room(columns))
    if min(columns.shape) < _FEW:
        # With few columns the noise is overrated, so the count stands only if a gap confirms it.
        return count if gap > 2 else 0, gap
    if count and rows and min(rows.shape) >= _FEW:
        # The noise may differ by row instead, as in a transposed table.
        fewer, clearer = _evened_count(rows, min(_room(rows), _LEADING + count))
        if fewer < count and clearer > gap:
            return fewer, clearer
    return count, gap


def _room(columns: Columns) -> int:
    """The σ that stand out as they are, and as many more as evening out can raise."""
    s = columns.axes.s
    return _LEADING + int(np.count_nonzero(s > 2 * np.median(s)))


def _evened_count(columns: Columns, room: int) -> tuple[int, float]:
    evened = noise.evened_spectrum(columns.leading(room))
    count = int(np.count_nonzero(evened > 1))
    padded = np.concatenate([[1.0], np.maximum(evened, EPS), [1.0]])
    return count, float(padded[count] / padded[count + 1])


def _last_step(columns: Columns, rows: Columns | None) -> Finding | None:
    """A step down to the noise, which shows even where most components are signal."""
    short, long = sorted(columns.shape)
    heights = noise.steps(columns.axes.s, short, long)
    for k in np.flatnonzero(heights)[::-1] + 1:
        if 2 * k < short:
            is_signal = short < _FEW or heights[k - 1] >= _STEP_BEYOND_NOISE
        else:
            is_signal = _leaves_noise(columns, rows, int(k))
        if is_signal:
            reason = msg(
                "The last clear gap is after component {k}, where σ drop {height:,.9g}-fold.",
                k=int(k),
                height=float(f"{heights[k - 1]:.2g}"),
            )
            return Finding(int(k), reason)
    return None


def _leaves_noise(columns: Columns, rows: Columns | None, k: int) -> bool:
    """Noise is in every column and row. A step that takes some whole shows only their size."""
    m, n = columns.shape
    in_columns = _is_spread(1 - (columns.axes.Vt[:k] ** 2).sum(axis=0), n - k)
    if rows is None or m >= n:
        return in_columns
    return in_columns and _is_spread((rows.axes.Vt[k:m] ** 2).sum(axis=0), m - k)


def _is_spread(shares: Floats, dimensions: int) -> bool:
    """The fewer dimensions a subspace has, the more axes may have little share in it by chance."""
    absent = shares < min(0.05 * dimensions, 0.2) * shares.mean()
    return bool(absent.mean() <= 0.05 + 1 / (1 + dimensions))


def _above_average(columns: Columns) -> Finding:
    squares = columns.axes.s**2
    average = (columns.lengths**2).sum() / min(columns.shape)
    reason = msg(
        "The table is too narrow to tell signal from noise, so this keeps each component with at "
        "least {share:.0%} of the average share.",
        share=_SHARE_OF_AVERAGE,
    )
    count = int(np.count_nonzero(squares >= _SHARE_OF_AVERAGE * average))
    return Finding(count, reason, is_measured=False)
