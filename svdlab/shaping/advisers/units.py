"""Columns are standardised unless something shows that they share a unit."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.matrix import distinct, is_numbered
from svdlab.shaping.advisers.counts import is_contingency
from svdlab.shaping.advisers.digest import Digest
from svdlab.shaping.advisers.outsiders import dwarfing_columns
from svdlab.shaping.advising import Case
from svdlab.wording import percent, quoted

_LEAST_ROWS = 5
# The largest over the smallest. Within _ALIKE, standardising would change little.
_ALIKE, _COMPARABLE, _COUNTS_COMPARABLE = 2.0, 6.0, 30.0
_ALIKE_SPREADS = 3.0  # among columns of like size: in a few rows, spreads differ by chance
_WIDE = 20  # from this many columns, the most extreme twentieth at either end is passed over
_NEIGHBOURS_ALIKE, _NEIGHBOURS_CORRELATE = 1.6, 0.5
_SMOOTH = 0.9
_TELLING_SHARE = 0.4  # a column with less of the variance is no example of the harm
_DECIDING_SHARE = 0.9
_DIGITS = re.compile(r"\d[\d.]*")
_STANDARDISE = {"prep": "standardize"}


def units(case: Case) -> Iterator[Advice]:
    options = case.options
    if not (case.has_cells and options.scale_matters) or options.transform == "snv" or case.pixels:
        return
    if options.method != "pca" or getattr(options, "categories", False):
        return  # these weigh the columns in their own way
    table = case.digest
    if table.row_count < _LEAST_ROWS or np.count_nonzero(table.spreads) < 2:
        return
    with np.errstate(all="ignore"):
        if case.holds_answers:
            text = msg("Answers on a scale are compared by their correlations.")
            yield _standardising("answer-scale", text, [])
            return
        # The cells of a pivot come from one column, though it may hold several indicators.
        most = _COUNTS_COMPARABLE if is_contingency(case) else _COMPARABLE if options.pivot else 0
        if _range(_sizes(table)) < most or case.lies_along_axis or _share_a_unit(table):
            return
        shares = _shares(table.spreads)
    yield _mixed_units(table.col_labels, shares)


def units_of_covariances(case: Case) -> Iterator[Advice]:
    """The diagonal holds the variances, which are all that is known of the units."""
    values = case.table.values
    if not (case.has_cells and case.options.scale_matters and len(values) == len(case.names)):
        return
    spreads = np.sqrt(np.abs(np.nan_to_num(np.diag(values))))
    if _range(spreads) > _COMPARABLE:
        yield _mixed_units(case.table.col_labels, _shares(spreads)).but(recommended=False)


def _mixed_units(labels: Sequence[str], shares: Floats) -> Advice:
    name = distinct(labels)[int(shares.argmax())]
    text = msg(
        "The columns differ in unit or size: unless they are standardised, {name} alone holds "
        "{share} of the variance.",
        name=quoted(name, 30),
        share=percent(float(shares.max())),
    )
    if shares.max() < _TELLING_SHARE:
        text = msg("The columns differ in unit or size, so the largest would count for most.")
    return _standardising("mixed-units", text, [name])


def deciding_column(case: Case) -> Iterator[Advice]:
    """For a matrix shown as given, whose pictures one large column would leave blank."""
    if not (case.has_cells and case.options.scale_matters) or is_numbered(case.table.col_labels):
        return
    table = case.digest
    with np.errstate(all="ignore"):
        shares = _shares(_sizes(table) if case.options.prep == "none" else table.spreads)
    if table.row_count >= 8 and np.count_nonzero(shares) > 2 and shares.max() > _DECIDING_SHARE:
        yield dwarfing_columns(table, [int(shares.argmax())])


def _standardising(code: str, text: str, columns: Sequence[str]) -> Advice:
    action = msg("Standardise")
    return Advice(
        code, text, columns=columns, action=action, changes=_STANDARDISE, recommended=True
    )


def _shares(sizes: Floats) -> Floats:
    squares = np.nan_to_num(sizes / unit_of(np.nan_to_num(sizes))) ** 2
    return np.asarray(squares / (squares.sum() or 1))


def _sizes(table: Digest) -> Floats:
    """Root mean squares, and 0 for a constant column."""
    return np.where(table.spreads > 0, np.hypot(table.spreads, table.sums / table.counts), 0)


def _range(sizes: Floats) -> float:
    known = np.sort(sizes[sizes > 0])
    extreme = len(known) // _WIDE
    return float(known[-1 - extreme] / known[extreme]) if len(known) else 1.0


def _share_a_unit(table: Digest) -> bool:
    varies = table.spreads > 0
    spreads, sizes = table.spreads[varies], _sizes(table)[varies]
    if _is_series(table):
        return True
    if spreads.max() > _COMPARABLE**2 * np.median(spreads):
        return False
    # Returns and log ratios lie about zero. The genes of one assay lie in one range.
    is_about_zero = np.mean((sizes < _ALIKE * spreads) & (table.low[varies] < 0)) > 0.9
    if len(spreads) >= _WIDE and _range(sizes) < _ALIKE:
        return True
    if is_about_zero:
        return _range(spreads) < _COMPARABLE
    return _has_common_bounds(table) or (
        _range(sizes) < _ALIKE and _range(spreads) < _ALIKE_SPREADS
    )


def _has_common_bounds(table: Digest) -> bool:
    """Most of many columns reach the same floor and the same ceiling, as pixels do."""
    at_bounds = (table.low == np.nanmin(table.low)) & (table.high >= 0.99 * np.nanmax(table.high))
    return len(at_bounds) >= _WIDE and at_bounds.mean() > 0.5


def _is_series(table: Digest) -> bool:
    """Each column is much like the next, as along a spectrum or in repeated measurements."""
    varies = table.spreads > 0
    sample, sizes = table.sample[:500, varies], _sizes(table)[varies]
    scores = np.nan_to_num((sample - (table.sums / table.counts)[varies]) / table.spreads[varies])
    products = (scores[:, 1:] * scores[:, :-1]).sum(axis=0)
    lengths = np.linalg.norm(scores, axis=0)
    correlation = np.median(np.nan_to_num(products / (lengths[1:] * lengths[:-1])))
    steps = np.exp(np.abs(np.diff(np.log(sizes))))
    if len(sizes) >= _WIDE and correlation > _SMOOTH:
        return bool(np.quantile(steps, 0.9) < _NEIGHBOURS_ALIKE)
    stems = {_DIGITS.sub("", label) for label in table.col_labels}
    is_gradual = steps.max() < _NEIGHBOURS_ALIKE and correlation > _NEIGHBOURS_CORRELATE
    return len(stems) == 1 and len(sizes) > 2 and bool(is_gradual)
