"""A long table is pivoted on the keys that tell its lines apart."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from svdcore.messages import msg
from svdcore.values import is_sparse
from svdlab.advice import Advice
from svdlab.roles.long_tables import Pivot, find_pivot, repeats
from svdlab.roles.vocabulary import means
from svdlab.shaping.advising import Case
from svdlab.shaping.columns import Columns, Role, having
from svdlab.wording import quoted

_LEAST_LINES = 9
# Statistics offices give each key a code, a name and a flag, so long tables are not all narrow.
_WIDEST = 30
_FIRST_KEYS = 6  # keys stand first in a file, and each pair of them costs a pass over the lines
_UNLIKE_SIZES = 10  # groups that were measured in one unit seldom differ by so large a factor


def long_table(case: Case) -> Iterator[Advice]:
    if case.is_rearranged or not _may_be_long(case.columns):
        return
    if pivot := _pivot(case.columns, case.columns.roles(case.options)):
        text = msg(
            "This long table has one {value} for each {row} and {column}, so it needs a pivot.",
            row=quoted(" / ".join(pivot.rows)),
            column=quoted(" / ".join(pivot.columns)),
            value=quoted(pivot.value),
        )
        yield Advice(
            "long-table",
            text,
            columns=[*pivot.rows, *pivot.columns, pivot.value],
            action=msg("Pivot"),
            changes=_options(pivot),
            recommended=pivot.certain and case.decided.isdisjoint(pivot.rows + pivot.columns),
        )


def stacked_quantities(case: Case) -> Iterator[Advice]:
    """Each subject has a line for each indicator, so that every column mixes their units."""
    if case.is_rearranged or not case.has_cells or len(case.table.values) < _LEAST_LINES:
        return
    groups = {name: x for name, x in case.table.groups.items() if name in case.columns.read_as}
    for name in groups:
        if not (means(name, "variable") and (rows := _crossed_with(name, groups))):
            continue
        cells = pd.DataFrame(np.abs(case.table.values), columns=case.names)
        sizes = cells.where(cells > 0).groupby(pd.Series(groups[name])).median()
        if not (sizes.max() / _UNLIKE_SIZES > sizes.min()).mean() > 0.5:
            continue
        # Of a series, the latest of the fullest.
        value = next((x for x in case.names if means(x, "amount")), cells.count()[::-1].idxmax())
        text = msg(
            "The rows differ so much in size by {column} that each column seems to mix different "
            "quantities. Keep the rows of one, or pivot a single column, such as {value}.",
            column=quoted(name),
            value=quoted(str(value)),
        )
        changes = _options(Pivot(rows, [name], str(value), certain=False))
        yield Advice("stacked", text, columns=[name], action=msg("Pivot"), changes=changes)
        return


def _crossed_with(name: str, groups: Mapping[str, list[str]]) -> list[str]:
    """One or two columns, such as a place and a year, that have one line for each of its levels."""
    others = [other for other in groups if other != name][:_FIRST_KEYS]
    others.sort(key=lambda other: means(other, "code"))
    lines = pd.DataFrame({key: groups[key] for key in (name, *others)}, dtype="category")
    for keys in (*combinations(others, 1), *combinations(others, 2)):
        is_key = not lines.duplicated([name, *keys]).any()
        if is_key and lines.duplicated(keys, keep=False).mean() > 0.5:
            return list(keys)
    return []


def likely_pivot(columns: Columns) -> Mapping[str, Any]:
    """The options to start a pivot from; none unless two columns repeat, as keys do."""
    if not _may_be_long(columns):
        return {}
    if pivot := _pivot(columns, columns.read_as):
        return _options(pivot)
    profiles = {name: columns.profile(name) for name in columns.names}
    keys = [
        x for x, one in profiles.items() if repeats(one) and 1 < one.level_count <= len(one) / 2
    ]
    keys.sort(key=lambda name: columns.read_as[name] == "as_data")
    values = [name for name in having(columns.read_as, "as_data") if name not in keys[:2]]
    return {"pivot": (*keys[:2], values[0])} if len(keys) > 1 and values else {}


def _may_be_long(columns: Columns) -> bool:
    values = columns.matrix.values
    return (
        values.shape[0] >= _LEAST_LINES and len(columns.names) <= _WIDEST and not is_sparse(values)
    )


def _pivot(columns: Columns, roles: dict[str, Role]) -> Pivot | None:
    left_out = set(having(roles, "leave_out")).difference(having(columns.read_as, "leave_out"))
    profiles = {name: columns.profile(name) for name in columns.names if name not in left_out}
    return find_pivot(profiles, having(roles, "as_data"))


def _options(pivot: Pivot) -> dict[str, Any]:
    (row, *apart), (column, *across) = pivot.rows, pivot.columns
    options = {"pivot": (row, column, pivot.value), "keep_apart": apart, "also_across": across}
    return {name: tuple(names) for name, names in options.items() if names}
