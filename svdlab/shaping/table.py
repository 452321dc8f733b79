"""What is factored: values with their labels, and the record of how they came about."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.values import is_sparse
from svdlab.discretion import withholding


class Step(NamedTuple):
    """What was done, and numpy lines that do it to `A`. They hold no text of the user's."""

    sentence: str
    code: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """`filled` marks the cells that were missing, and is None if there were none.

    `groups` holds each annotation of the rows as text, by name. `notes` says what each step did,
    and `doubts` what may be wrong with it. The origins are None until something is dropped.
    The code of `steps` turns `start` into the values as they were before any was filled. The titles
    say what the rows and the columns stand for, where the file tells.
    """

    values: Floats
    filled: Mask | None
    row_labels: list[str]
    col_labels: list[str]
    groups: dict[str, list[str]]
    notes: list[str]
    doubts: list[str] = field(default_factory=list)
    origins: Indices | None = None
    column_origins: Indices | None = None
    steps: tuple[Step, ...] = ()
    source: Floats | None = None
    row_title: str = ""
    col_title: str = ""
    is_sample: bool = False  # of a larger matrix, which is the one that was factored

    @property
    def start(self) -> Floats:
        return self.values if self.source is None else self.source

    @property
    def positions(self) -> Indices:
        """Each row's place before any was dropped, from 0."""
        return np.arange(len(self.row_labels)) if self.origins is None else self.origins

    @property
    def column_positions(self) -> Indices:
        origins = self.column_origins
        return np.arange(len(self.col_labels)) if origins is None else origins

    def noting(self, *notes: str, doubts: Iterable[str] = ()) -> "Table":
        return replace(self, notes=[*self.notes, *notes], doubts=[*self.doubts, *doubts])

    def after(self, sentence: str, code: str = "") -> "Table":
        """With one more step on record. A sparse table starts afresh, to hold one copy only."""
        table = replace(self.noting(sentence), steps=(*self.steps, Step(sentence, code)))
        return table.afresh() if is_sparse(self.values) else table

    def after_leaving_out(self, sentence: str) -> "Table":
        """The step goes into scripts, so it names nothing. Only the note does."""
        steps = (*self.steps, Step(withholding(sentence)))
        return replace(self.noting(sentence), steps=steps).afresh()

    def afresh(self) -> "Table":
        """Starting from its present values, so that a script holds nothing that was left out."""
        source = None if is_sparse(self.values) else self.values
        return replace(self, steps=tuple(Step(step.sentence) for step in self.steps), source=source)

    def with_rows(self, kept: Mask) -> "Table":
        if kept.all():
            return self
        return replace(
            self,
            values=self.values[kept],
            filled=None if self.filled is None else self.filled[kept],
            row_labels=list(compress(self.row_labels, kept)),
            groups={name: list(compress(texts, kept)) for name, texts in self.groups.items()},
            origins=self.positions[kept],
        )

    def with_columns(self, kept: Mask) -> "Table":
        if kept.all():
            return self
        return replace(
            self,
            values=self.values[:, kept],
            filled=None if self.filled is None else self.filled[:, kept],
            col_labels=list(compress(self.col_labels, kept)),
            column_origins=self.column_positions[kept],
        )
