"""A labelled matrix, with the record of how it was read."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from svdcore.arrays import Floats
from svdlab.roles.reasons import Reason

Kind = Literal["number", "date", "category", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    """One entry per row of the matrix. `numbers` is NaN where the cell is not a finite number."""

    numbers: Floats
    written: list[str] | None = None  # None where the numbers say it all, which saves memory
    order: tuple[str, ...] = ()  # the levels of a category, where the file puts them in order

    @property
    def texts(self) -> list[str]:
        if self.written is not None:
            return self.written
        return ["" if math.isnan(x) else repr(x).removesuffix(".0") for x in self.numbers.tolist()]


@dataclass(frozen=True)
class Reading:
    """The table behind a matrix, so that columns can change roles without being read again.

    `columns` names every column of the table. `used`, `labels` and the keys of `others` index it:
    the columns of `values`, those that make the row labels, and all that are not in `values`.
    `overrides` holds those in force, given or detected, that suit more rows of the same table.
    `kinds` has the columns that are not numbers, and `reasons` says why each of `others` is one.
    """

    sheets: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    used: list[int] = field(default_factory=list)
    others: dict[int, Column] = field(default_factory=dict)
    labels: list[int] = field(default_factory=list)
    has_header: bool = False
    overrides: dict[str, Any] = field(default_factory=dict)
    kinds: dict[int, Kind] = field(default_factory=dict)
    reasons: dict[int, Reason] = field(default_factory=dict)
    sheet: str = ""  # the one of `sheets` that was read


@dataclass(frozen=True, eq=False)
class Matrix:
    """`values` is float64 with NaN where a cell is missing.

    Unnamed rows count from 1, and an unnamed column has its number in the file. `notes` lists each
    decision taken in reading, `doubts` what the file left open, and `groups` holds each text
    column by name.
    """

    values: Floats
    row_labels: list[str]
    col_labels: list[str]
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    groups: dict[str, list[str]] = field(default_factory=dict)
    _reading: Reading = field(default_factory=Reading, repr=False)


def numbered(count: int) -> list[str]:
    return [str(index + 1) for index in range(count)]


def is_numbered(labels: Sequence[str]) -> bool:
    return all(label == str(index + 1) for index, label in enumerate(labels))


def unlabelled(values: Floats, *notes: str) -> Matrix:
    return Matrix(values, numbered(values.shape[0]), numbered(values.shape[1]), list(notes))


def distinct(labels: Sequence[str]) -> list[str]:
    """Labels that tell their rows apart: a repeated one gets its position."""
    counts, names = Counter(labels), []
    if len(counts) == len(labels):
        return list(labels)
    for index, label in enumerate(labels):
        name = label
        while counts[name] > (name == label):
            name += f" ({index + 1})"
        names.append(name)
    return names
