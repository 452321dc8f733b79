"""Every column of the table as read, and the one role that each has."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdcore.values import is_sparse, window
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column, Kind, Matrix, distinct, numbered
from svdlab.readers.options import find_column
from svdlab.roles.profile import Profile, kind_of_texts
from svdlab.roles.reasons import REASONS, Reason
from svdlab.shaping.annotations import is_grouping, measurements, numbers_in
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
        self._kinds = {names[index]: kind for index, kind in reading.kinds.items()}
        self._reasons = {names[index]: reason for index, reason in reading.reasons.items()}
        self._beside = {names[index]: column for index, column in reading.others.items()}
        self._in_file, self._used = names, used

    @cached_property
    def _inside(self) -> dict[str, int]:
        return {self._in_file[index]: place for place, index in enumerate(self._used)}

    @cached_property
    def read_as(self) -> dict[str, Role]:
        held = (name for name in self._in_file if name in self._inside or name in self._beside)
        roles: dict[str, Role] = dict.fromkeys(held, "leave_out")
        # A link or a saved analysis has groups without a table behind them.
        roles.update(dict.fromkeys(self.matrix.groups, "as_annotation"))
        roles.update(dict.fromkeys(self._inside, "as_data"))
        labels = (self._in_file[index] for index in self.matrix._reading.labels)
        roles.update(dict.fromkeys(self._beside.keys() & labels, "as_label"))
        return roles

    @cached_property
    def names(self) -> list[str]:
        return list(self.read_as)

    def __getitem__(self, name: str) -> Column:
        if name in self._inside:
            place = self._inside[name]
            return Column(window(self.matrix.values, columns=slice(place, place + 1))[:, 0])
        if name in self._beside:
            return self._beside[name]
        return Column(numbers_in(self.matrix.groups[name]), self.matrix.groups[name])

    def kind(self, name: str) -> Kind:
        """A saved analysis has only the texts of its annotations, which are then typed again."""
        if name in self._inside or name in self._beside:
            return self._kinds.get(name, "number")
        texts = self.matrix.groups[name]
        return kind_of_texts(texts) if measurements(texts) is None else "number"

    def profile(self, name: str) -> Profile:
        return Profile(name, self[name], self.kind(name))

    def reason(self, name: str) -> Reason | None:
        """Why the reader did not make a column data."""
        if name in self._inside:
            return None
        kind = self.kind(name)
        return self._reasons.get(name, "declared" if kind == "number" else kind)

    def set_aside(self, options: LayoutOptions) -> list[Advice]:
        """Each column that the reader did not make data and the user has given no other role.

        The text is the reason alone. A column that holds numbers has the change that brings it in.
        """
        found = []
        for name, role in self.roles(options).items():
            if role == self.read_as[name] and (reason := self.reason(name)):
                has_numbers = not np.isnan(self[name].numbers).all()
                if role == "as_label" and (name.isdecimal() or not has_numbers):
                    continue  # plain names, which are on show as such
                changes = {"as_data": (name,)} if has_numbers else {}
                action = msg("Analyse it") if has_numbers else ""
                found.append(
                    Advice(reason, REASONS[reason], columns=[name], action=action, changes=changes)
                )
        return found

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
        return np.column_stack([self[name].numbers for name in names])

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
        if not data and "category" not in map(columns.kind, having(roles, "as_annotation")):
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
            record = table.after_leaving_out if role == "leave_out" else table.after
            table = record(Advice(role, _sentence(role, listed(map(quoted, names), 4))))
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
