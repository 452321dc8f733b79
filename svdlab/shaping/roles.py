"""Every column of the table as read, and the one role that each has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdcore.values import is_sparse, window
from svdlab import limits
from svdlab.matrix import Column, Matrix, distinct, numbered
from svdlab.readers.options import find_column
from svdlab.shaping.annotations import is_grouping, numbers_in
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.table import Table
from svdlab.wording import quoted

# Each role is spelled as the option that gives it.
Role = Literal["as_data", "as_label", "as_annotation", "leave_out"]
ROLES: tuple[Role, ...] = ("as_data", "as_label", "as_annotation", "leave_out")


class Columns:
    """The columns in and beside a matrix, by name. `read_as` holds the reader's role for each."""

    def __init__(self, matrix: Matrix) -> None:
        reading = matrix._reading
        names = list(reading.columns or distinct(matrix.col_labels))
        used = reading.used if reading.columns else range(len(names))
        if not reading.has_header:
            for index in reading.others:
                if (name := f"column {index + 1}") in matrix.groups:
                    names[index] = name
        self.matrix = matrix
        self._inside = {names[index]: place for place, index in enumerate(used)}
        self._beside = {names[index]: column for index, column in reading.others.items()}
        self.names = [name for name in names if name in self._inside or name in self._beside]
        self.read_as: dict[str, Role] = dict.fromkeys(self.names, "leave_out")
        # A link or a saved analysis has groups without a table behind them.
        self.names += [name for name in matrix.groups if name not in self.read_as]
        self.read_as.update(dict.fromkeys(matrix.groups, "as_annotation"))
        self.read_as.update(dict.fromkeys(self._inside, "as_data"))
        for index in reading.labels:
            if names[index] in self._beside:
                self.read_as[names[index]] = "as_label"

    def __getitem__(self, name: str) -> Column:
        if name in self._inside:
            place = self._inside[name]
            return Column(window(self.matrix.values, columns=slice(place, place + 1))[:, 0])
        if name in self._beside:
            return self._beside[name]
        return Column(numbers_in(self.matrix.groups[name]), self.matrix.groups[name])

    def find(self, wanted: str) -> str:
        """The column of this name, or of this number from 1."""
        if wanted in self.read_as:
            return wanted
        return self.names[find_column(wanted, self.names)]

    def texts(self, name: str) -> list[str]:
        """Measurements are respelled, so that they no longer depend on the file's decimal mark."""
        if name in self.matrix.groups:
            return self.matrix.groups[name]
        column = self[name]
        return (Column(column.numbers) if (column.numbers % 1 > 0).any() else column).texts

    def roles(self, options: LayoutOptions) -> dict[str, Role]:
        """Labels that the user names displace the reader's."""
        roles = dict(self.read_as)
        if options.as_label:
            for name in having(roles, "as_label"):
                roles[name] = "as_annotation" if name in self.matrix.groups else "leave_out"
        given: dict[str, Role] = {}
        for role in ROLES:
            for name in map(self.find, getattr(options, role)):
                if given.setdefault(name, role) != role:
                    raise InputError(
                        msg("Column {name} was given two roles. Choose one.", name=quoted(name))
                    )
        return roles | given

    def annotations(self, roles: dict[str, Role]) -> list[str]:
        return [
            name
            for name, role in roles.items()
            if role == "as_annotation" or (role == "as_label" and _describes(self.matrix, name))
        ]

    def values(self, names: Sequence[str]) -> Floats:
        values = self.matrix.values
        if all(name in self._inside for name in names):
            places = [self._inside[name] for name in names]
            return values if places == list(range(values.shape[1])) else values[:, places]
        if is_sparse(values):
            raise InputError(msg("A sparse matrix cannot take more columns. Leave them out."))
        limits.check_shape(len(values), len(names))
        block = values[:, [self._inside.get(name, 0) for name in names]]
        for place, name in enumerate(names):
            if name not in self._inside:
                block[:, place] = self[name].numbers
        return block

    def joined(self, names: Sequence[str]) -> list[str]:
        """The row labels that these columns make together."""
        parts = zip(*(self[name].texts for name in names), strict=True)
        joined = [" / ".join(filter(None, part)) for part in parts]
        return joined or numbered(len(self.matrix.row_labels))

    def labels(self, names: Iterable[str]) -> list[str]:
        """As the file spells them, though that may repeat."""
        spelled = self.matrix.col_labels
        return [spelled[self._inside[name]] if name in self._inside else name for name in names]


def _describes(matrix: Matrix, name: str) -> bool:
    """Labels that repeat describe the rows as well, unless they have neither a name nor classes."""
    if (texts := matrix.groups.get(name)) is None:
        return False
    return not name.isdecimal() or texts != matrix.row_labels or is_grouping(texts)


def having(roles: dict[str, Role], role: Role) -> list[str]:
    return [name for name, its_role in roles.items() if its_role == role]


def reassigned(
    columns: Columns, options: LayoutOptions, role: Role, names: Sequence[str]
) -> dict[str, tuple[str, ...]]:
    """The options with which exactly `names` have `role`.

    A column that loses the role becomes data. If it has no numbers, it is set aside otherwise.
    """
    before = columns.roles(options)
    roles = before | {name: role for name in names if name in before}
    for name in set(having(before, role)).difference(names):
        if np.isnan(columns[name].numbers).all():
            roles[name] = "as_annotation" if role == "leave_out" else "leave_out"
        else:
            roles[name] = "as_data"
    named = {name for one in ROLES for name in getattr(options, one)}
    given = {
        name: its_role
        for name, its_role in roles.items()
        if its_role != columns.read_as[name] or (name in named and its_role == before[name])
    }
    labels = having(roles, "as_label") if having(given, "as_label") else []
    return {one: tuple(labels if one == "as_label" else having(given, one)) for one in ROLES}


def as_read(matrix: Matrix) -> Table:
    reading, labels = matrix._reading, (matrix.row_labels, matrix.col_labels)
    groups = {name: texts for name, texts in matrix.groups.items() if _describes(matrix, name)}
    table = Table(matrix.values, None, *labels, groups, [], source=matrix.values)
    return replace(table, row_title=_title(reading.columns[index] for index in reading.labels))


def _title(names: Iterable[str]) -> str:
    """What the rows stand for. A label column without a name has only its number."""
    return " / ".join(name for name in names if not name.isdecimal())


def with_roles(columns: Columns, options: LayoutOptions) -> Table:
    roles, table = columns.roles(options), as_read(columns.matrix)
    if (data := having(roles, "as_data")) != having(columns.read_as, "as_data"):
        if not data:
            raise InputError(msg("No column is left to analyse. Give at least one the data role."))
        values = columns.values(data)
        table = replace(table, values=values, source=values, col_labels=columns.labels(data))
    if (labels := having(roles, "as_label")) != having(columns.read_as, "as_label"):
        table = replace(table, row_labels=columns.joined(labels), row_title=_title(labels))
    table = replace(
        table, groups={name: columns.texts(name) for name in columns.annotations(roles)}
    )
    changed = {name: role for name, role in roles.items() if role != columns.read_as[name]}
    for role in ROLES:
        if names := having(changed, role):
            table = table.after(_sentence(role, listed(map(quoted, names), 4)))
    return table.noting(doubts=_unreadable(columns, having(changed, "as_data")))


def _sentence(role: Role, names: str) -> str:
    return {
        "as_data": msg("Analysed as data: {names}.", names=names),
        "as_label": msg("Used as row labels: {names}.", names=names),
        "as_annotation": msg("Used as annotations, not analysed: {names}.", names=names),
        "leave_out": msg("Left out: {names}.", names=names),
    }[role]


def _unreadable(columns: Columns, added: list[str]) -> list[str]:
    """Text in a column that was made data becomes missing, which must not pass unsaid."""
    doubts: list[str] = []
    for name in added:
        column = columns[name]
        gaps = np.isnan(column.numbers)
        if gaps.all():
            raise InputError(
                msg(
                    "Column {name} holds no numbers, so it cannot be data. Give it another role.",
                    name=quoted(name),
                )
            )
        texts = column.texts
        if words := [texts[row] for row in np.flatnonzero(gaps) if texts[row]]:
            doubts.append(
                msg(
                    "In column {name}, cells such as {cell} are not numbers, and count as missing.",
                    name=quoted(name),
                    cell=quoted(words[0]),
                )
            )
    return doubts
