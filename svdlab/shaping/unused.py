"""The columns that are not analysed, each with its reason and the change that brings it back."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.matrix import Matrix
from svdlab.shaping.columns import Columns, having
from svdlab.shaping.table import Table
from svdlab.wording import quoted

# More columns than this with one reason are named, and brought back, together.
_MOST_APART = 4
_MOST_NAMED = 8


def not_analysed(columns: Columns, options: Any, explained: Collection[str] = ()) -> list[Advice]:
    """Each text is names with their reason. Columns in `explained` are passed over."""
    alike = defaultdict[tuple[str, str, bool], list[Advice]](list)
    for advice in _in_pivot(columns, options) if options.pivot else _in_table(columns, options):
        if advice.columns[0] not in explained:
            alike[advice.code, advice, "as_data" in advice.changes].append(advice)
    found = []
    for group in alike.values():
        has_own_change = any(advice.changes != group[0].changes for advice in group)
        is_apart = has_own_change and (len(group) <= _MOST_APART or options.pivot)
        found += [_named([x]) for x in group[:_MOST_NAMED]] if is_apart else [_named(group)]
    return found


def notes_on_reading(matrix: Matrix, table: Table, categories: Collection[str] = ()) -> list[str]:
    """The reader's notes, which no longer call a column left out if the analysis has used it."""
    notes, titles = list[str](), (table.row_title, table.col_title)
    pivot_keys = [name for title in titles for name in (title, *title.split(" / "))]
    for note in matrix.notes:
        if not (isinstance(note, Advice) and note.code == "left-out"):
            notes.append(note)
            continue
        taken = set(note.columns).intersection([*table.col_labels, *pivot_keys, *categories])
        if rest := [name for name in note.columns if name not in taken]:
            text = msg("Left out of the matrix: {names}.", names=listed(map(quoted, rest)))
            notes.append(note.but(text=text, columns=rest) if taken else note)
    return notes


def _named(group: list[Advice]) -> Advice:
    first, names = group[0], [advice.columns[0] for advice in group]
    shown = listed((quoted(name, 30) for name in names), _MOST_NAMED)
    text = msg("{names} ({reason})", names=shown, reason=first)
    changes = {"as_data": tuple(names)} if "as_data" in first.changes else first.changes
    return first.but(text=text, columns=names, changes=changes, action=msg("Analyse"))


def _in_table(columns: Columns, options: Any) -> Iterator[Advice]:
    roles = columns.roles(options)
    categories = getattr(options, "categories", None)
    takes_categories = categories or (categories is not None and not having(roles, "as_data"))
    for advice in columns.set_aside(options):
        name = advice.columns[0]
        if takes_categories and name in columns.matrix.groups and columns.kind(name) == "category":
            continue  # even one that names the rows takes part
        if advice.code != "category" or categories is None:
            yield advice
        elif not takes_categories:
            yield advice.but(changes={"categories": True})
    for name, role in roles.items():
        if role not in ("as_data", columns.read_as[name]):
            has_numbers = not np.isnan(columns[name].numbers).all()
            back = "as_data" if has_numbers else columns.read_as[name]
            changes: dict[str, Any] = {} if back == "leave_out" else {back: (name,)}
            yield Advice("chosen", msg("as chosen"), columns=[name], changes=changes)


def _in_pivot(columns: Columns, options: Any) -> Iterator[Advice]:
    used = set(map(columns.find, (*options.pivot, *options.keep_apart, *options.also_across)))
    keys = {"keep_apart": options.keep_apart, "also_across": options.also_across}
    for name in having(columns.roles(options), "as_data"):
        if name not in used:
            changes = {"pivot": (*options.pivot[:2], name)} | keys
            yield Advice("other-value", msg("not in the pivot"), columns=[name], changes=changes)
