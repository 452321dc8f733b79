"""What a table looks like it needs: a pivot, another role for a column, log-CPM."""

import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdcore.messages import listed, msg, plural
from svdcore.values import is_sparse, stored
from svdlab.matrix import Matrix, distinct
from svdlab.shaping.annotations import MOST_CLASSES
from svdlab.shaping.axes import off_axis
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.roles import Columns, having
from svdlab.shaping.table import Suggestion, Table
from svdlab.shaping.transforms import totals
from svdlab.wording import quoted

# Looks are judged on this much, so that a large table opens no slower for them.
_SAMPLE_LINES, _SAMPLE_CELLS = 20_000, 200_000
_WIDEST_LONG = 12
_MOST_NAMES = 1000
_CLASS_NAME = re.compile(
    r"(?i)(.*[ _.])?(labels?|class(es)?|group|target|type|category|cluster|species|variety|"
    r"cultivar|treatment|condition|batch|sex|gender|outcome|diagnosis|status|year)"
    r"([ _.]?(id|code|no))?"
    r"|.*(クラス|ラベル|グループ|区分|分類|種類|種別|品種|性別|群|年度)"
)


def suggest_pivot(matrix: Matrix, options: LayoutOptions) -> list[Suggestion]:
    """A table is long if columns that each repeat tell its lines apart between them."""
    m, n = matrix.values.shape
    if m < 6 or n > _WIDEST_LONG or is_sparse(matrix.values):
        return []
    columns = Columns(matrix)
    roles = columns.roles(options)
    data = having(roles, "as_data")
    keys = {
        name: codes
        for name in [name for name in columns.names if roles[name] != "leave_out"][:_WIDEST_LONG]
        if (codes := _repeating(columns, name)) is not None
    }
    for *rows, column in _long_keys(keys, data):
        values = [name for name in data if name not in (*rows, column)]
        value = next((name for name in values if name not in keys), values[0])
        doubt = msg(
            "This looks like a long table, with a line for each {row} and {column}. To "
            "analyse {value} by these two, pivot it.",
            row=quoted(" / ".join(rows)),
            column=quoted(column),
            value=quoted(value),
        )
        apart = {"keep_apart": tuple(rows[1:])} if rows[1:] else {}
        return [Suggestion(doubt, msg("Pivot"), {"pivot": (rows[0], column, value)} | apart)]
    return []


def _long_keys(keys: dict[str, Indices], data: list[str]) -> Iterator[list[str]]:
    """The keys of the rows, then that of the columns."""
    for pair in combinations(keys, 2):
        values, named = len(set(data) - set(pair)), len(set(pair) - set(data))
        if values and _are_long_keys(keys[pair[0]], keys[pair[1]], named, values):
            yield sorted(pair, key=data.__contains__)  # names down, years across
    # Such as country, indicator and year, beside one value. The indicators go across.
    for trio in combinations(keys, 3):
        if len(set(data) - set(trio)) == 1 and (names := [x for x in trio if x not in data]):
            column = min(reversed(names), key=lambda name: keys[name].max())
            first, second = (name for name in trio if name != column)
            rows = pd.factorize(keys[first] * len(keys[first]) + keys[second])[0]
            if rows.max() < len(rows) / 2 and _are_long_keys(rows, keys[column], 1, 1):
                yield [first, second, column]


def likely_pivot(columns: Columns) -> Mapping[str, Any]:
    """The options to start a pivot from; none unless two columns repeat, as keys do."""
    for suggestion in suggest_pivot(columns.matrix, LayoutOptions()):
        return suggestion.changes
    names = columns.names if len(columns.names) <= 5 * _WIDEST_LONG else []
    keys = [name for name in names if _repeating(columns, name) is not None]
    keys.sort(key=lambda name: columns.read_as[name] == "as_data")
    values = [name for name in having(columns.read_as, "as_data") if name not in keys[:2]]
    return {"pivot": (*keys[:2], values[0])} if len(keys) > 1 and values else {}


def _repeating(columns: Columns, name: str) -> Indices | None:
    """Codes for the values of a column that could be a key."""
    column = columns[name]
    cells: Any = column.numbers[:_SAMPLE_LINES]
    if column.written is not None:
        cells = np.array(column.written[:_SAMPLE_LINES], dtype=object)
    codes, levels = pd.factorize(cells, use_na_sentinel=False)
    return codes if 1 < len(levels) <= len(codes) / 2 else None


def _are_long_keys(first: Indices, second: Indices, named: int, values: int) -> bool:
    """`named` counts the keys that are not data, and `values` the data columns beside them."""
    # Whole numbers are unique in pairs by chance, but not sorted as well.
    if not named and not any((np.diff(codes) >= 0).all() for codes in (first, second)):
        return False
    lines, sides = len(first), (int(first.max()) + 1, int(second.max()) + 1)
    pairs = len(np.unique(first * sides[1] + second))
    is_unique, filled = pairs >= 0.98 * lines, pairs / (sides[0] * sides[1])
    if pairs < 1.5 * max(sides) or max(sides) < 3:  # one key is nested in the other
        return False
    if not named:
        return is_unique and (filled == 1 or (values == 1 and lines >= 30))
    if values == 1:
        return is_unique or named == 2
    return is_unique and filled >= 0.7 and min(sides) >= 3


def suggest_annotations(table: Table, options: LayoutOptions) -> list[Suggestion]:
    """Columns that seem to describe the rows: class codes, and strays beside a spectrum."""
    m, n = table.values.shape
    if m < 6 or n < 3 or is_sparse(table.values):
        return []

    def undecided(columns: list[int]) -> list[str]:
        labels = distinct(table.col_labels) if columns else []
        return [labels[column] for column in columns if labels[column] not in options.as_data]

    if names := undecided(_codes(table)):
        doubt = plural(
            "Column {names} holds a few whole numbers, as a class code does, but is analysed as a "
            "variable. If it is a code, make it an annotation.",
            "Columns {names} hold a few whole numbers, as class codes do, but are analysed as "
            "variables. If they are codes, make them annotations.",
            len(names),
            names=listed(map(quoted, names), 4),
        )
    elif names := undecided(off_axis(table.col_labels, np.nan_to_num(table.values[0]))):
        doubt = msg(
            "The columns lie along an axis, apart from {names}. What only describes the rows "
            "should be an annotation, not a variable.",
            names=listed(map(quoted, names), 4),
        )
    else:
        return []
    changes = {"as_annotation": (*options.as_annotation, *names)}
    return [Suggestion(doubt, msg("Use as annotation"), changes)]


def _codes(table: Table) -> list[int]:
    """Columns of a few whole numbers: named like a class, or a run amid measurements."""
    m, n = table.values.shape
    sample = table.values[:: -(-m // max(_SAMPLE_CELLS // n, 30))]
    is_whole = ~(np.floor(sample) < sample).any(axis=0)
    low, high = np.fmin.reduce(sample, axis=0), np.fmax.reduce(sample, axis=0)
    most = min(MOST_CLASSES, m / 2)
    is_small = is_whole & (np.abs(low) <= 1) & (low < high) & (high <= most)
    is_rare = is_small.sum() <= min(max(n / 4, 1), MOST_CLASSES)
    stands_out = is_small & is_rare & (is_whole.sum() - is_small.sum() < n / 2)

    def is_code(column: int) -> bool:
        is_named = _CLASS_NAME.fullmatch(table.col_labels[column])
        if not (is_named or stands_out[column]):
            return False
        cells = table.values[:, column]
        levels = np.unique(cells[~np.isnan(cells)])
        is_run = (np.diff(levels) == 1).all() or levels.tolist() == [-1, 1]
        return bool(1 < len(levels) <= most and (is_run or is_named))

    # Among very many whole columns, such as genes, a name alone says nothing.
    candidates = is_whole if is_whole.sum() <= _MOST_NAMES else is_small
    return list(filter(is_code, np.flatnonzero(candidates).tolist()))


def are_counts(values: Any) -> bool:
    """Whole numbers from 0, where not missing. A large table is judged on a sample."""
    cells = stored(values)
    sample = np.nan_to_num(cells[:: -(-cells.size // _SAMPLE_CELLS) or 1])
    return bool(sample.any() and (sample >= 0).all() and (np.floor(sample) == sample).all())


def suggest_log_cpm(table: Table, transform: str, transpose: bool) -> list[Suggestion]:
    """For counts of many features, of which a few take most, in samples of like totals."""
    if transform not in ("none", "log-cpm") or max(table.values.shape) < 50:
        return []
    if min(table.values.shape) < 3 or not are_counts(table.values):
        return []
    with np.errstate(over="ignore"):
        rows, columns = totals(table.values, axis=1), totals(table.values, axis=0)
    if _are_samples(rows, columns) and transform == "none":
        doubt = msg(
            "These look like counts, and the largest few will decide the result. Log-CPM evens "
            "out the rows' totals and lets every column count."
        )
        return [Suggestion(doubt, msg("Use log-CPM"), {"transform": "log-cpm"})]
    if _are_samples(columns, rows) and not _are_samples(rows, columns):
        doubt = msg(
            "These look like counts with a sample in each column. Such tables are usually "
            "transposed, so that the samples are rows, and put on the log-CPM scale."
        )
        changes = {"transform": "log-cpm", "transpose": not transpose}
        return [Suggestion(doubt, msg("Transpose and use log-CPM"), changes)]
    return []


def _are_samples(samples: Floats, features: Floats) -> bool:
    if len(features) < 50 or not samples.all() or not np.isfinite(samples.sum()):
        return False
    low, high = np.quantile(samples, [0.1, 0.9])
    largest = np.sort(features)[-(len(features) // 10) :]
    return bool(high < 10 * low and largest.sum() > 0.4 * features.sum())
