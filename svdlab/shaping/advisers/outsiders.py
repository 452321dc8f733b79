"""Rows, columns and values that may not belong in the table, and would decide the result."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice, columns_named
from svdlab.matrix import distinct, is_numbered
from svdlab.roles.vocabulary import means
from svdlab.shaping.advisers.digest import FEW_ROWS, Digest, Row, names_summary
from svdlab.wording import quoted

# How many times the next largest they must be. Columns in different units are common, and
# standardising evens them out. A program's own tallies stand at either end of its rows.
_COLUMN_FACTOR, _ROW_FACTOR, _END_ROW_FACTOR = 30, 10, 3
_FEW_COLUMNS = 2
# A smaller table is an exercise, and meant as typed. One without names is more likely to be.
_LEAST_ROWS, _LEAST_TO_DWARF, _LEAST_UNNAMED_ROWS = 5, 8, 20
_NINES = re.compile(r"-?9{2,}(\.9+)?")
_CODE_FACTOR = 3  # a missing code is at least this many times any real value
_ROUNDING = 1e-3  # what a printed total or mean may be off by, as a share of itself
_PRINTED = 0.02  # the same for a column, whose few digits are rounded more
_ENDS, _FEW_SUMMARIES, _MOST_FITTED = 100, 8, 500
# A score made from the columns leaves this share of its variance, and is no copy of one of them.
_UNEXPLAINED, _SAME_THING = 0.005, 0.98
_NEAR_MEAN = 0.05  # in standard deviations: in several columns, no row comes this near by chance


def outsiders(
    table: Digest, earlier: Iterable[str] = (), *, scale_matters: bool = True
) -> list[Advice]:
    """A column may dwarf the others if `earlier` doubts name it, or unless `scale_matters`."""
    with np.errstate(all="ignore"):
        # A missing code or a summary would also explain why something is so large.
        if found := [*_missing_codes(table), *_summary_rows(table), *_summary_columns(table)]:
            return found
        if large := _far_above(_typical_sizes(table), _FEW_COLUMNS, _COLUMN_FACTOR):
            advice = dwarfing_columns(table, large)
            is_news = not columns_named(earlier).issuperset(advice.columns)
            return [advice] if scale_matters and is_news else []
        return list(_dwarfing_rows(table))


def _missing_codes(table: Digest) -> Iterator[Advice]:
    """Instruments and surveys write -9999 or 99 for a missing value."""
    extremes = np.fmin.reduce(table.low), np.fmax.reduce(table.high)
    candidates = dict.fromkeys([*extremes, *table.low[table.low <= -99].tolist()])
    for code in (x for x in candidates if _NINES.fullmatch(f"{x:.10g}")):
        columns = np.flatnonzero((table.low == code) | (table.high == code))
        cells = table.sample[:, columns] if code < 0 else table.sample
        others = cells[(cells != code) & ~np.isnan(cells)]
        if code < 0 and others.size and others.min() >= 0:  # nothing else there is negative
            is_apart = True
        else:
            is_apart = bool(others.size) and _CODE_FACTOR * np.abs(others).max() < abs(code)
        if is_apart and (code != 99 or np.count_nonzero(cells == code) > 2):
            text = msg(
                "{value:.10g} is far from every other value, and was read as a number. If it "
                "marks missing cells, set it as the missing code.",
                value=code,
            )
            yield Advice(
                "missing-code",
                text,
                columns=_names(table, columns.tolist()),
                action=msg("Treat as missing"),
                changes={"missing_code": float(code)},
            )


def _summary_rows(table: Digest) -> Iterator[Advice]:
    if table.row_count < 3:
        return
    named = [row for row in table.notable if names_summary(row.label)]
    ends = table.notable[0], table.notable[-1]
    computed = [row for row in ends if _sums_up(row, table) or _averages(row, table)]
    if not (rows := {row.label: row for row in (*named, *computed)}):
        return
    is_certain = all(
        _sums_up(row, table) or (names_summary(label) and _looks_derived(row, table))
        for label, row in rows.items()
    )
    text = plural(
        "The row {names} looks like a summary of others.",
        "The rows {names} look like summaries of others.",
        len(rows),
        names=listed(map(quoted, sorted(rows))),
    )
    yield _leaving_out("summary-row", text, list(rows)).but(recommended=is_certain)


def _others(row: Row, table: Digest) -> tuple[Floats, Floats]:
    """The sum and the count of each column, without this row."""
    return table.sums - np.nan_to_num(row.values), table.counts - ~np.isnan(row.values)


def _sums_up(row: Row, table: Digest) -> bool:
    if table.row_count < _LEAST_ROWS or not (row.values > 0).all() or (table.low < 0).any():
        return False
    slack = _ROUNDING if len(row.values) > 2 and not row.label.isdecimal() else 1e-6
    return bool(np.allclose(_others(row, table)[0], row.values, rtol=slack, atol=0))


def _averages(row: Row, table: Digest) -> bool:
    if table.row_count < _LEAST_TO_DWARF or row.label.isdecimal():
        return False
    sums, counts = _others(row, table)
    varies = table.spreads > 0
    gaps = np.abs(row.values - sums / counts)[varies]
    if len(gaps) <= 3 or not (gaps < _NEAR_MEAN * table.spreads[varies]).all():
        return False
    # One huge row widens the standard deviations until any row is near. It leaves these alone.
    low, high = np.nanquantile(table.sample[:, varies], [0.16, 0.84], axis=0)
    return bool((gaps <= _NEAR_MEAN * (high - low) / 2).all())


def _looks_derived(row: Row, table: Digest) -> bool:
    """As a total is the largest in most columns, and an average is near most columns' means."""
    sums, counts = _others(row, table)
    is_near = np.abs(row.values - sums / counts) <= table.spreads
    is_large = row.values >= table.high
    return table.row_count >= _LEAST_ROWS and (is_near | is_large).mean() > 0.8


def _summary_columns(table: Digest) -> Iterator[Advice]:
    """A total is one by its name. A score is one only if the other columns make it up."""
    labels = table.col_labels
    ends = sorted({*range(len(labels))[:_ENDS], *range(len(labels))[-_ENDS:]})
    named = [place for place in ends if means(labels[place], "overall")]
    if len(labels) < 3 or 2 * len(named) > len(labels) or len(named) > _FEW_SUMMARIES:
        return
    derived = [place for place in named if _follows_from_others(table.sample, place)]
    if totals := derived or [place for place in named if names_summary(labels[place])]:
        names = _names(table, totals)
        text = plural(
            "The column {names} looks like a summary of others.",
            "The columns {names} look like summaries of others.",
            len(names),
            names=listed(map(quoted, names)),
        )
        yield Advice(
            "summary-column",
            text,
            columns=names,
            action=msg("Set aside"),
            changes={"as_annotation": tuple(names)},
            recommended=bool(derived),
        )


def _follows_from_others(sample: Floats, place: int) -> bool:
    """As the sum or the mean of the columns next to it, or as a weighted sum of all."""
    own = sample[:, place, None]
    for side in sample[:, :place][:, ::-1], sample[:, place + 1 :]:
        sums = np.nancumsum(side, axis=1)[:, 1:]
        for derived in sums, sums / np.arange(2, side.shape[1] + 1):
            agrees = np.isclose(derived, own, rtol=_PRINTED, atol=0) | np.isnan(own)
            if (agrees.mean(axis=0) > 0.9).any():
                return True
    whole = sample[np.isfinite(sample).all(axis=1)][:_MOST_FITTED]
    if len(whole) < 2 * sample.shape[1] or not (spreads := whole.std(axis=0))[place] > 0:
        return False
    scores = np.nan_to_num((whole - whole.mean(axis=0)) / spreads, posinf=0, neginf=0)
    others, target = np.delete(scores, place, axis=1), scores[:, place]
    misfit = target - others @ np.linalg.lstsq(others, target)[0]
    is_copy = np.abs(others.T @ target).max() > _SAME_THING * len(target)
    return bool(np.mean(misfit**2) < _UNEXPLAINED and not is_copy)


def _typical_sizes(table: Digest) -> Floats:
    """The upper quartile, so that one large row does not count against its columns."""
    is_named = not is_numbered(table.col_labels)
    if table.row_count < (_LEAST_ROWS if is_named else _LEAST_UNNAMED_ROWS):
        return np.zeros(0)
    sizes = np.fmax(np.abs(table.sample[:: len(table.sample) // 100 + 1]), 0)
    return np.asarray(np.sort(sizes, axis=0)[3 * len(sizes) // 4])


def dwarfing_columns(table: Digest, columns: Sequence[int]) -> Advice:
    names = _names(table, columns)
    text = plural(
        "Column {names} dwarfs the others, and will decide the result. If it is no "
        "measurement, change its role; if it is in other units, standardise.",
        "Columns {names} dwarf the others, and will decide the result. If they are no "
        "measurements, change their roles; if they are in other units, standardise.",
        len(names),
        names=listed(map(quoted, names)),
    )
    changes = {"prep": "standardize"}
    return Advice("large-column", text, columns=names, action=msg("Standardise"), changes=changes)


def _dwarfing_rows(table: Digest) -> Iterator[Advice]:
    notable = table.notable
    is_named = any(row.label != str(row.place + 1) for row in notable)
    if table.row_count < (_LEAST_TO_DWARF if is_named else _LEAST_UNNAMED_ROWS):
        return
    squares = np.array([np.nansum(row.values**2) for row in notable])
    most = min(FEW_ROWS, (table.row_count - 1) // 2)
    large = _far_above(np.sqrt(squares), most, _END_ROW_FACTOR, among=table.row_count)
    inside = range(FEW_ROWS, table.row_count - FEW_ROWS)
    if len(large) < 2 or any(notable[row].place in inside for row in large):
        large = _far_above(np.sqrt(squares), most, _ROW_FACTOR, among=table.row_count)
    if not large or not squares[large].sum() > table.squares / 2:
        return
    names = [notable[row].label for row in large]
    text = plural(
        "The row {names} dwarfs the others, and will decide the result. If it is a summary or "
        "a mistake, leave it out.",
        "The rows {names} dwarf the others, and will decide the result. If they are summaries "
        "or mistakes, leave them out.",
        len(names),
        names=listed(map(quoted, names)),
    )
    yield _leaving_out("large-row", text, names)


def _leaving_out(code: str, text: str, rows: list[str]) -> Advice:
    return Advice(code, text, rows=rows, action=msg("Leave out"), changes={"drop_rows": (*rows,)})


def _far_above(sizes: Floats, most: int, factor: float, among: int | None = None) -> list[int]:
    """Up to `most` indices, and under half of all, whose sizes exceed all others by `factor`."""
    count = int(np.count_nonzero(sizes))
    order = np.argsort(-sizes)[: min(most, ((among or count) - 1) // 2, count - 1) + 1]
    steps = np.flatnonzero(sizes[order[:-1]] > factor * sizes[order[1:]])
    return sorted(map(int, order[: steps[-1] + 1])) if len(steps) else []


def _names(table: Digest, columns: Sequence[int]) -> list[str]:
    names = distinct(table.col_labels)
    return [names[column] for column in columns]
