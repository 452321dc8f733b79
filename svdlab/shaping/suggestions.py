"""What a table looks like it needs: a pivot, another role for a column, log-CPM."""

import re
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdcore.messages import listed, msg, plural
from svdcore.values import is_sparse, stored
from svdlab.matrix import Matrix, distinct
from svdlab.shaping.annotations import MOST_CLASSES
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.roles import Columns, having
from svdlab.shaping.table import Suggestion, Table
from svdlab.shaping.transforms import totals
from svdlab.wording import quoted

# Looks are judged on this much, so that a large table opens no slower for them.
_SAMPLE_LINES, _SAMPLE_CELLS = 20_000, 200_000
_WIDEST_LONG = 12
_CLASS_NAME = re.compile(
    r"(?i)(.*[ _.])?(labels?|class(es)?|group|target|type|category|cluster|species|variety|"
    r"cultivar|treatment|condition|batch|sex|gender|outcome|diagnosis|status)([ _.]?(id|code|no))?"
    r"|.*(クラス|ラベル|グループ|区分|分類|種類|種別|品種|性別|群)"
)


def suggest_pivot(matrix: Matrix, options: LayoutOptions) -> list[Suggestion]:
    """A table is long if two columns that both repeat tell its lines apart between them."""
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
    for pair in combinations(keys, 2):
        values = [name for name in data if name not in pair]
        named = sum(name not in data for name in pair)
        if values and _are_long_keys(keys[pair[0]], keys[pair[1]], named, len(values)):
            row, column = sorted(pair, key=data.__contains__)  # names down, years across
            value = next((name for name in values if name not in keys), values[0])
            doubt = msg(
                "This looks like a long table, with a line for each {row} and {column}. To "
                "analyse {value} by these two, pivot it.",
                row=quoted(row),
                column=quoted(column),
                value=quoted(value),
            )
            return [Suggestion(doubt, msg("Pivot"), {"pivot": (row, column, value)})]
    return []


def likely_pivot(columns: Columns) -> tuple[str, ...]:
    """Three columns to start a pivot from; none unless two of them repeat, as keys do."""
    for suggestion in suggest_pivot(columns.matrix, LayoutOptions()):
        return tuple(suggestion.changes["pivot"])
    names = columns.names if len(columns.names) <= 5 * _WIDEST_LONG else []
    keys = [name for name in names if _repeating(columns, name) is not None]
    keys.sort(key=lambda name: columns.read_as[name] == "as_data")
    values = [name for name in having(columns.read_as, "as_data") if name not in keys[:2]]
    return (*keys[:2], values[0]) if len(keys) > 1 and values else ()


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
    """Columns of class codes: a few consecutive whole numbers, named so or among measurements."""
    m, n = table.values.shape
    if m < 6 or n < 3 or is_sparse(table.values):
        return []
    sample = table.values[:: -(-m // max(_SAMPLE_CELLS // n, 30))]
    is_whole = ~(np.floor(sample) < sample).any(axis=0)
    low, high = np.fmin.reduce(sample, axis=0), np.fmax.reduce(sample, axis=0)
    is_small = is_whole & (np.abs(low) <= 1) & (low < high) & (high <= min(MOST_CLASSES, m / 2))
    stands_out = is_small.sum() <= max(n / 4, 1) and is_whole.sum() - is_small.sum() < n / 2
    stands_out &= bool(is_small.sum() <= MOST_CLASSES)
    codes = [
        column
        for column in np.flatnonzero(is_small).tolist()
        if (stands_out or _CLASS_NAME.fullmatch(table.col_labels[column]))
        and _is_code(table.values[:, column])
    ]
    labels = distinct(table.col_labels) if codes else []
    if not (names := [labels[c] for c in codes if labels[c] not in options.as_data]):
        return []
    doubt = plural(
        "Column {names} holds a few whole numbers, as a class code does, but is analysed as a "
        "variable. If it is a code, make it an annotation.",
        "Columns {names} hold a few whole numbers, as class codes do, but are analysed as "
        "variables. If they are codes, make them annotations.",
        len(names),
        names=listed(map(quoted, names), 4),
    )
    changes = {"as_annotation": (*options.as_annotation, *names)}
    return [Suggestion(doubt, msg("Use as annotation"), changes)]


def _is_code(column: Floats) -> bool:
    levels = np.unique(column[~np.isnan(column)])
    is_run = (np.diff(levels) == 1).all() or levels.tolist() == [-1, 1]
    return bool(is_run and len(levels) <= min(MOST_CLASSES, len(column) / 2))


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
