"""Choices follow their columns and rows when the same file is read in another way."""

from collections.abc import Mapping

import numpy as np

from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import is_sparse
from svdlab.matrix import Matrix, distinct
from svdlab.options import TEXTS
from svdlab.shaping.columns import ROLES, Columns
from svdlab.shaping.options import Edit, ShapingOptions
from svdlab.wording import quoted

_PIVOT = "pivot", "keep_apart", "also_across"
_ONE_COLUMN = "colour", "shape", "compare", "b"


class _Move:
    """Where the columns and rows of one reading are in the next."""

    def __init__(self, old: Matrix, new: Matrix) -> None:
        self.old, self.new = old, new
        before, after = Columns(old).names, Columns(new).names
        self.known = set(before)
        if len(before) == len(after):
            self.columns = dict(zip(before, after, strict=True))
        else:
            self.columns = {name: name for name in self.known.intersection(after)}
        places = {name: place for place, name in enumerate(_data_names(new))}
        self.places = {
            place: places[self.columns[name]]
            for place, name in enumerate(_data_names(old))
            if self.columns.get(name) in places
        }

    def row(self, row: int) -> int | None:
        """Rows come and go at the top or at the bottom, and the others keep their values."""
        growth = len(self.new.row_labels) - len(self.old.row_labels)
        if not growth:
            return row
        if is_sparse(self.old.values) or is_sparse(self.new.values) or not self.places:
            return None
        values = self.old.values[row, list(self.places)]
        for place in row + growth, row:
            if 0 <= place < len(self.new.row_labels):
                found = self.new.values[place, list(self.places.values())]
                if np.array_equal(values, found, equal_nan=True):
                    return place
        return None


def _data_names(matrix: Matrix) -> list[str]:
    return [name for name, role in Columns(matrix).read_as.items() if role == "as_data"]


def followed(old: Matrix, new: Matrix, settings: Mapping[str, str]) -> tuple[dict[str, str], str]:
    """The settings for the new reading, and a sentence that names what had to be dropped."""
    if old._reading.sheet != new._reading.sheet:
        loss = msg("This is another sheet, so your edits and choices for the last were dropped.")
        return {}, loss if settings.keys() & ShapingOptions.declared() else ""
    move, kept, lost = _Move(old, new), dict(settings), []
    options, _ = ShapingOptions.parse(settings)
    for option in (*ROLES, *_PIVOT):
        if names := getattr(options, option):
            lost += [name for name in names if name not in move.columns]
            kept[option] = TEXTS.spell(tuple(move.columns[x] for x in names if x in move.columns))
    if any(name not in move.columns for option in _PIVOT for name in getattr(options, option)):
        kept = {option: text for option, text in kept.items() if option not in _PIVOT}
    for option in _ONE_COLUMN:
        if (name := kept.get(option)) in move.columns:
            kept[option] = move.columns[name]
        elif name in move.known:
            lost.append(kept.pop(option))
    edits, lost_cells = _edits(move, options.edits)
    rows, lost_rows = _dropped_rows(move, options)
    for option, value in ("edits", edits), ("drop_rows", rows):
        kept.pop(option, None)
        if value:
            kept[option] = options.declared()[option].spelling.spell(value)
    return kept, _loss([*dict.fromkeys(lost), *lost_rows], lost_cells)


def _edits(move: _Move, edits: tuple[Edit, ...]) -> tuple[tuple[Edit, ...], list[str]]:
    kept, (m, n) = [], move.old.values.shape
    lost: list[str] = []
    for row, column, value in (edit for edit in edits if edit[0] < m and edit[1] < n):
        if column in move.places and (place := move.row(row)) is not None:
            kept.append((place, move.places[column], value))
        else:
            labels = quoted(move.old.row_labels[row]), quoted(move.old.col_labels[column])
            lost.append(msg("row {row}, column {column}", row=labels[0], column=labels[1]))
    return tuple(kept), lost


def _dropped_rows(move: _Move, options: ShapingOptions) -> tuple[tuple[str, ...], list[str]]:
    """A name that is no row's in the file is a column's, or that of a row which shaping made."""
    if not options.drop_rows or options.pivot:
        return options.drop_rows, []
    places = {name: row for row, name in enumerate(distinct(move.old.row_labels))}
    names, kept, lost = distinct(move.new.row_labels), [], []
    for name in options.drop_rows:
        if name not in places:
            kept.append(move.columns.get(name, name))
        elif (row := move.row(places[name])) is not None:
            kept.append(names[row])
        else:
            lost.append(name)
    return tuple(kept), lost


def _loss(names: list[str], cells: list[str]) -> str:
    choices = msg(
        "This reading has no {names}, so your choices about them were dropped.",
        names=listed(map(quoted, names)),
    )
    edits = plural(
        "{count:,} edit has no cell in this reading, and was dropped: {cells}.",
        "{count:,} edits have no cell in this reading, and were dropped: {cells}.",
        len(cells),
        cells=listed(cells, 4),
    )
    return sentences(choices if names else "", edits if cells else "")
