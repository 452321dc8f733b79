"""Numbers that describe the rows are set aside as annotations."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.matrix import Column
from svdlab.roles.describing import describing
from svdlab.roles.profile import MOST_CLASSES, Profile
from svdlab.shaping.advising import Case
from svdlab.shaping.axes import off_axis
from svdlab.wording import quoted

_LEAST_ROWS = 6
_MOST_ROWS = 5000
# In a wider table, such as one of genes, only the columns at either end can be anything else.
_WIDEST, _ENDS = 400, 12
_MOST_NAMED = 8


def describing_columns(case: Case) -> Iterator[Advice]:
    m, n = case.table.values.shape
    if m < _LEAST_ROWS or n < 3 or not case.has_cells or case.is_rearranged:
        return
    places = range(n) if n <= _WIDEST else [*range(_ENDS), *range(n - _ENDS, n)]
    values = case.table.values[:: -(-m // _MOST_ROWS)]
    data = {
        case.names[place]: Profile(case.table.col_labels[place], Column(values[:, place]))
        for place in places
    }
    in_file = [name for name in case.table.groups if name in case.columns.read_as]
    others = [case.columns.profile(name) for name in in_file[:_WIDEST]]
    suspects, is_questionnaire = describing(data, others)
    if case.pixels:
        suspects = [case.names[place] for place in places if place not in case.pixels]
    strays = off_axis(case.table.col_labels, np.nan_to_num(case.table.values[0]))
    found = {*suspects, *(case.names[place] for place in strays)} - case.decided
    if not (names := [name for name in data if name in found]):
        return
    shown = listed((quoted(name, 30) for name in names), _MOST_NAMED)
    if is_questionnaire:
        text = msg("These describe who answered, and how: {names}.", names=shown)
    else:
        text = msg(
            "These seem to describe the rows rather than measure them: {names}.", names=shown
        )
    action, changes = msg("Set aside"), {"as_annotation": tuple(names)}
    yield Advice(
        "describing", text, columns=names, action=action, changes=changes, recommended=True
    )


def serial_numbers(case: Case) -> Iterator[Advice]:
    """Only a doubt, since a count that the table is sorted by looks the same."""
    if not case.has_cells or case.is_rearranged or len(case.names) > _WIDEST:
        return
    columns = zip(case.names, case.table.values[:_MOST_ROWS].T, strict=True)
    if names := [name for name, cells in columns if _counts_up(cells) and name not in case.decided]:
        text = msg(
            "Each new value is one more than the last, as with ids: {names}. If they are no "
            "measurements, set them aside.",
            names=listed((quoted(name, 30) for name in names), _MOST_NAMED),
        )
        changes = {"as_annotation": tuple(names)}
        yield Advice("serial", text, columns=names, action=msg("Set aside"), changes=changes)


def _counts_up(cells: Floats) -> bool:
    """1, 2, 3 … in order of first appearance, and further than classes or answers go."""
    levels = pd.unique(cells[~np.isnan(cells)])
    return len(levels) > MOST_CLASSES and np.array_equal(levels, np.arange(len(levels)) + 1)
