"""A table made into Ax ≈ b. b is one of its columns, or comes from elsewhere."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.errors import message_of
from svdcore.messages import listed, msg, plural, sentences
from svdlab.advice import Advice
from svdlab.files import File
from svdlab.matrix import distinct, is_numbered
from svdlab.readers import read_matrix
from svdlab.readers.answers import read_entries
from svdlab.readers.options import find_column
from svdlab.shaping.dense import dense
from svdlab.shaping.table import Table
from svdlab.wording import quoted


@dataclass(frozen=True, eq=False)
class System:
    """With an intercept, A's first column is all ones. `categories` are predictors in words."""

    A: Floats
    b: Floats
    row_labels: list[str]
    col_labels: list[str]
    b_name: str
    notes: list[str]
    doubts: list[str] = field(default_factory=list)
    categories: Mapping[str, list[str]] = field(default_factory=dict)

    @property
    def has_constant(self) -> bool:
        return bool(((np.ptp(self.A, axis=0) == 0) & (self.A[0] != 0)).any())

    @property
    def lacks_intercept(self) -> bool:
        """Whether a named column is fitted with no constant one, which is rarely what is meant."""
        return self.b_name != "b" and not (self.has_constant or self.categories)

    @property
    def only_variable(self) -> int | None:
        """The column of a line fit: the one that is not constant."""
        if self.A.shape[1] > 2:
            return None
        varying = np.flatnonzero(np.ptp(self.A, axis=0))
        return int(varying[0]) if len(varying) == 1 else None


class Given(NamedTuple):
    """A b from outside the table. `labels` is empty unless it names its rows."""

    values: Floats
    note: str
    name: str = "b"
    labels: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


def typed_b(text: str) -> Given:
    if not text.strip():
        raise InputError(msg("Type b: one number for each row of A."))
    try:
        values = np.array(read_entries(text), dtype=float)
    except InputError as error:
        raise InputError(sentences(msg("b cannot be read."), message_of(error))) from None
    return Given(_vector(values), msg("b was typed."))


def filed_b(file: File | None) -> Given:
    if file is None:
        raise InputError(msg("Upload a file that holds b: one number for each row of A."))
    try:
        matrix = read_matrix(file.read())
    except InputError as error:
        raise InputError(sentences(msg("b cannot be read."), message_of(error))) from None
    labels, names = matrix.row_labels, matrix.col_labels
    if len(names) > 1:
        labels, names = names, labels
    return Given(
        _vector(dense(matrix.values)),
        msg("b is from {file}.", file=quoted(file.name)),
        "b" if is_numbered(names) else names[0],
        () if is_numbered(labels) else tuple(labels),
        tuple(matrix.doubts),
    )


def _vector(values: Floats) -> Floats:
    if 1 not in values.shape:
        raise InputError(
            msg(
                "b is {m:,}×{n:,}, but it must be one column or one row.",
                m=len(values),
                n=values.shape[1],
            )
        )
    return values.ravel()


def column_of_b(table: Table, wanted: str | None) -> int:
    """The last column, unless one is `wanted` by its name or its number from 1."""
    names = distinct(table.col_labels)
    return find_column(wanted, names) if wanted else len(names) - 1


def with_column_as_b(table: Table, wanted: str | None) -> System:
    names, values = distinct(table.col_labels), dense(table.values)
    column = column_of_b(table, wanted)
    others = [*table.col_labels[:column], *table.col_labels[column + 1 :]]
    note = msg("b is column {name}, and A is the other columns.", name=quoted(names[column]))
    return System(
        np.delete(values, column, axis=1),
        values[:, column],
        table.row_labels,
        _unknowns(others) if is_numbered(table.col_labels) else others,
        "b" if is_numbered(table.col_labels) else names[column],
        [note],
    )


def with_given_b(table: Table, given: Given) -> System:
    rows, b, notes, doubts = table.row_labels, given.values, [given.note], list(given.doubts)
    if len(b) != len(rows):
        raise InputError(
            plural(
                "b has {count:,} value, but it needs {rows:,}: one for each row of A.",
                "b has {count:,} values, but it needs {rows:,}: one for each row of A.",
                len(b),
                rows=len(rows),
            )
        )
    places = {label: place for place, label in enumerate(given.labels)}
    if given.labels and list(given.labels) != rows:
        if len(places) == len(rows) and places.keys() == set(rows):
            b = b[[places[label] for label in rows]]
            notes.append(msg("Its rows were put in the order of A's, by their labels."))
        elif not is_numbered(rows):
            doubt = msg("b's row labels differ from A's, so rows were matched by position.")
            doubts.append(Advice("matched-by-position", doubt))
    labels = _unknowns(table.col_labels) if is_numbered(table.col_labels) else table.col_labels
    return System(dense(table.values), b, rows, labels, given.name, notes, doubts)


def _unknowns(numbers: list[str]) -> list[str]:
    return [f"x{number}" for number in numbers]


def blank_rows(values: Floats, categories: Mapping[str, list[str]]) -> Mask:
    gaps = [np.array(texts, dtype=object) == "" for texts in categories.values()]
    return np.asarray(np.any([np.isnan(values).any(axis=1), *gaps], axis=0))


def without_blanks(system: System, drop: bool) -> System:
    """Filling a blank would invent a measurement, so its row is dropped, or it is refused."""
    in_b = np.isnan(system.b)
    blank = in_b | blank_rows(system.A, system.categories)
    if not blank.any():
        return system
    labels = distinct(system.row_labels)

    def names(rows: np.ndarray) -> str:
        return listed(map(quoted, compress(labels, rows)), 4)

    if not drop:
        if in_b.any():
            where = msg("b is blank in these rows: {rows}.", rows=names(in_b))
        else:
            where = msg("A has blank cells in these rows: {rows}.", rows=names(blank))
        advice = msg("Fill them in, or choose to drop rows with blanks (--drop-blanks).")
        raise InputError(sentences(where, advice))
    if blank.all():
        raise InputError(msg("Every row has a blank, so none would be left. Fill them in."))
    note = plural(
        "Dropped {count:,} row with blanks: {rows}.",
        "Dropped {count:,} rows with blanks: {rows}.",
        blank.sum(),
        rows=names(blank),
    )
    return replace(
        system,
        A=system.A[~blank],
        b=system.b[~blank],
        row_labels=list(compress(system.row_labels, ~blank)),
        notes=[*system.notes, note],
        categories={name: list(compress(x, ~blank)) for name, x in system.categories.items()},
    )


def with_intercept(system: System) -> System:
    return replace(
        system,
        A=np.column_stack([np.ones(len(system.A)), system.A]),
        col_labels=[msg("intercept"), *system.col_labels],
        notes=[*system.notes, msg("A has a first column of ones for the intercept.")],
    )
