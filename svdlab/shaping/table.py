"""What is factored: values with their labels, and the record of how they came about."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.values import is_sparse


class Step(NamedTuple):
    """What was done, and numpy lines that do it to `A`. They hold no text of the user's."""

    sentence: str
    code: str = ""


class Suggestion(NamedTuple):
    """A doubt that one change of options settles. `action` words the change."""

    doubt: str
    action: str
    changes: Mapping[str, Any]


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
    suggestions: tuple[Suggestion, ...] = ()
    row_title: str = ""
    col_title: str = ""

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
        steps = (*self.steps, Step(sentence, code))
        if is_sparse(self.values):
            steps = tuple(Step(step.sentence) for step in steps)
            return replace(self.noting(sentence), steps=steps, source=None)
        return replace(self.noting(sentence), steps=steps)

    def suggesting(self, *suggestions: Suggestion) -> "Table":
        doubting = self.noting(doubts=[suggestion.doubt for suggestion in suggestions])
        return replace(doubting, suggestions=(*self.suggestions, *suggestions))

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
