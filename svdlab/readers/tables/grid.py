"""Rows of cells, whatever file they came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np

from svdcore import InputError
from svdcore.arrays import Indices
from svdcore.messages import msg, plural
from svdlab.matrix import Kind

T = TypeVar("T")

JOINER = "\x1f"  # the ASCII unit separator, which stands in once quotes are resolved


@dataclass(frozen=True, eq=False)
class Grid:
    """The non-blank rows, each kept as one string: far smaller than a list of cells.

    `separator` is the one in the text, and empty for other formats. `last_lines` gives the last
    line of each row that spans several, by its first. `known` holds the overrides that the
    format itself settles, `kinds` the columns whose type it states, and `orders` the levels of its
    ordered categories.
    """

    rows: list[str]
    line_numbers: Indices
    joiner: str = JOINER
    separator: str = ""
    quotes_first_column: bool = False
    last_lines: Mapping[int, int] = field(default_factory=dict)
    known: Mapping[str, Any] = field(default_factory=dict)
    kinds: Mapping[int, Kind] = field(default_factory=dict)
    orders: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def of_typed_rows(
        cls,
        rows: list[str],
        label_count: int | None,
        kinds: Mapping[int, Kind],
        orders: Mapping[int, tuple[str, ...]],
    ) -> "Grid":
        """For a format that leaves nothing open. Its names are row 0, so the rows count from 1."""
        known = {"skip_rows": 0, "skip_footer": 0, "header_rows": 1, "decimal": "."}
        known["label_columns"] = label_count or None
        return cls(rows, np.arange(len(rows)), known=known, kinds=kinds, orders=orders)

    @cached_property
    def counts(self) -> list[int]:
        """How many cells each row has."""
        return _cell_counts(self.rows, self.joiner)

    @cached_property
    def widths(self) -> Indices:
        """`counts`, for comparing all rows at once."""
        return np.fromiter(self.counts, np.intp, len(self.rows))

    def cells(self, row: int, most: int = -1) -> list[str]:
        cells = self.rows[row].split(self.joiner, most)
        return cells if most < 0 else cells[:most]

    def filled_width(self, row: int) -> int:
        return self.rows[row].rstrip(self.joiner + " ").count(self.joiner) + 1

    def column(self, index: int, rows: Sequence[int]) -> list[str]:
        lines, counts, joiner = self.rows, self.counts, self.joiner
        return [
            lines[row].split(joiner, index + 1)[index] if index < counts[row] else ""
            for row in rows
        ]

    def follows_gap(self, row: int) -> bool:
        above = int(self.line_numbers[row - 1])
        return row > 0 and int(self.line_numbers[row]) > self.last_lines.get(above, above) + 1

    def keep(self, rows: Sequence[int]) -> "Grid":
        if len(rows) == len(self.rows):
            return self
        places = np.fromiter(rows, np.intp, len(rows))
        texts = list(map(self.rows.__getitem__, rows))
        kept = replace(self, rows=texts, line_numbers=self.line_numbers[places])
        if "counts" in vars(self):  # counting again would cost a pass over the text
            vars(kept)["counts"] = self.widths[places].tolist()
        return kept

    def place(self, row: int) -> str:
        """Where the user finds a row, for the middle of a sentence."""
        n = int(self.line_numbers[row])
        return msg("line {n}", n=n) if self.separator else msg("row {n}", n=n)

    def opening_place(self, row: int) -> str:
        """The same, for the start of one."""
        n = int(self.line_numbers[row])
        return msg("Line {n}", n=n) if self.separator else msg("Row {n}", n=n)

    def ragged(self, row: int, width: int) -> InputError:
        return InputError(
            plural(
                "{place} has {count:,} cell, but other rows have {width:,}. Give every row the "
                "same number of cells (NA marks a missing one), or choose the separator or the "
                "lines to skip.",
                "{place} has {count:,} cells, but other rows have {width:,}. Give every row the "
                "same number of cells (NA marks a missing one), or choose the separator or the "
                "lines to skip.",
                self.counts[row],
                place=self.opening_place(row),
                width=width,
            )
        )


def plain_cell(text: str) -> str:
    """A cell of a sheet, without the marks that end cells and rows in a grid."""
    return text.replace(JOINER, " ").replace("\n", " ").replace("\r", " ")


def spread(items: Sequence[T], count: int) -> Sequence[T]:
    """About `count` items, evenly spaced from the first."""
    return items[:: max(1, len(items) // count)]


def _cell_counts(rows: list[str], joiner: str) -> list[int]:
    typical = rows[len(rows) // 2] if rows else ""
    if len(typical) < 800 or not typical.isascii() or max(map(len, rows)) > 60_000:
        return [row.count(joiner) + 1 for row in rows]
    # On long rows numpy counts twice as fast, in batches that stay in cache and sums of 16 bits.
    counts: list[int] = []
    for start in range(0, len(rows), 64):
        batch = rows[start : start + 64]
        text = joiner.join([*batch, ""]).encode("ascii", "replace")
        marks = (np.frombuffer(text, np.uint8) == ord(joiner)).view(np.uint8)
        starts = list(accumulate((len(row) + 1 for row in batch[:-1]), initial=0))
        counts += np.add.reduceat(marks, starts, dtype=np.uint16).tolist()
    return counts
