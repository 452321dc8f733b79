"""What is factored: values with their labels, and the record of how they came about."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from svdcore.arrays import Floats, Indices, Mask


@dataclass(frozen=True, eq=False)
class Table:
    """`filled` marks the cells that were missing, and is None if there were none.

    `groups` holds each annotation of the rows as text, by name. `notes` says what each step did,
    and `doubts` what may be wrong with it. `origins` is None until a row is dropped.
    """

    values: Floats
    filled: Mask | None
    row_labels: list[str]
    col_labels: list[str]
    groups: dict[str, list[str]]
    notes: list[str]
    doubts: list[str] = field(default_factory=list)
    origins: Indices | None = None

    @property
    def positions(self) -> Indices:
        """Each row's place before any was dropped, from 0."""
        return np.arange(len(self.row_labels)) if self.origins is None else self.origins

    def noting(self, *notes: str, doubts: Iterable[str] = ()) -> "Table":
        return replace(self, notes=[*self.notes, *notes], doubts=[*self.doubts, *doubts])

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
        )
