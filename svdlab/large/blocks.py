"""A file as blocks: small descriptions that any worker can turn into numbers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, sum_of_squares
from svdcore.messages import msg
from svdlab.wording import quoted

# 16 MB: a few of these for each thread make up the peak memory.
SLAB_CELLS = 2_000_000
# Up to this side a square matrix is cheap to send, add up and factor.
MOST_SHORT_SIDE = 3000


@dataclass(frozen=True, eq=False)
class Slab:
    """Consecutive rows from `start` on, which the receiver may overwrite. None: numbered rows."""

    start: int
    values: Floats
    labels: Sequence[str] | None = None
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def name(self, row: int) -> str:
        return self.labels[row] if self.labels else str(self.start + row + 1)

    @property
    def names(self) -> list[str]:
        return [*map(self.name, range(len(self.values)))]


class Block(Protocol):
    """One task's share of the rows."""

    @property
    def rows(self) -> range: ...

    def slabs(self, with_texts: bool) -> Iterator[Slab]: ...


@dataclass(frozen=True, eq=False)
class Source:
    """The blocks' rows in order. `names` and `groups` describe the columns of their slabs.

    If `is_transposed`, those rows are the columns of the file.
    """

    blocks: Sequence[Block]
    width: int
    names: Sequence[str] | None = None
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    is_transposed: bool = False

    @property
    def length(self) -> int:
        return self.blocks[-1].rows.stop if self.blocks else 0


def rows_per_slab(width: int) -> int:
    return max(SLAB_CELLS // width, 1)


def runs(count: int, step: int) -> list[range]:
    return [range(start, min(start + step, count)) for start in range(0, count, step)]


def first_bad_cell(values: Floats) -> tuple[int, int] | None:
    if math.isfinite(sum_of_squares(values)):  # the quick way, but it may overflow
        return None
    return next(((int(i), int(j)) for i, j in np.argwhere(~np.isfinite(values))), None)


def bad_cell(path: Path, row: int, column: object, value: float) -> InputError:
    return InputError(
        msg(
            "Row {row}, column {column} of {file} is {value}. With --scheduler every cell must be "
            "a finite number: fill that cell or remove its row.",
            row=row + 1,
            column=column,
            file=quoted(path.name),
            value=value,
        )
    )


def unlike_parts(path: Path, first: Path) -> InputError:
    return InputError(
        msg(
            "{file} does not have the same columns as {first}. Give every part the same columns, "
            "in the same order.",
            file=quoted(path.name),
            first=quoted(first.name),
        )
    )
