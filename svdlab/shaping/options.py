"""Every choice between the matrix as read and the table that is factored."""

import json
import math
from dataclasses import dataclass
from typing import Any

from svdlab.options import SWITCH, TEXTS, WHOLE, Flag, Options, choice, nested, option
from svdlab.shaping.missing import MISSING_CHOICES

# Row and column of the matrix as read, from 0, and the new value. None makes the cell missing.
Edit = tuple[int, int, float | None]
Names = tuple[str, ...]
_COLUMNS, _NUMBERS = ("COLUMN", "..."), ("NUMBER", "...")


def _edits(items: Any) -> tuple[Edit, ...]:
    edits = tuple((row, column, None if x is None else float(x)) for row, column, x in items)
    for row, column, value in edits:
        if not (type(row) is type(column) is int and min(row, column) >= 0):
            raise ValueError(items)
        if not math.isfinite(value or 0):
            raise ValueError(items)
    return edits


def _records(items: Any) -> tuple[Names, ...]:
    columns = tuple(TEXTS.parse(json.dumps(column)) for column in items)
    if len(set(map(len, columns))) > 1 or not all(columns):
        raise ValueError(items)
    return columns


@dataclass(frozen=True)
class LayoutOptions(Options):
    """What the rows and columns are. A column keeps the reader's role unless it is named here."""

    edits: tuple[Edit, ...] = option((), nested(_edits), private=True)
    as_data: Names = option((), TEXTS, Flag("--as-data", "analyse these columns too", _COLUMNS))
    as_label: Names = option(
        (), TEXTS, Flag("--as-label", "name the rows by these columns", _COLUMNS)
    )
    as_annotation: Names = option(
        (), TEXTS, Flag("--as-annotation", "describe the rows by these columns", _COLUMNS)
    )
    leave_out: Names = option((), TEXTS, Flag("--leave-out", "ignore these columns", _COLUMNS))
    order: Names = option(
        (),
        TEXTS,
        Flag(
            "--order",
            'number words in the --as-data columns from 1, as in "Low < Medium < High"',
            ("LEVELS", "..."),
        ),
    )
    as_missing: Names = option(
        (),
        TEXTS,
        Flag("--as-missing", "count these numbers as missing in the analysed columns", _NUMBERS),
    )
    pivot: Names = option(
        (), TEXTS, Flag("--pivot", "make a long table wide", ("ROW", "COLUMN", "VALUE"))
    )
    keep_apart: Names = option(
        (), TEXTS, Flag("--keep-apart", "further keys of a pivot's rows", _COLUMNS)
    )
    also_across: Names = option(
        (), TEXTS, Flag("--also-across", "further keys of a pivot's columns", _COLUMNS)
    )
    repeats: str = option(
        "mean",
        choice("mean", "sum", "count"),
        Flag("--repeats", "how a pivot combines lines of one cell (default: mean)"),
    )
    transpose: bool = option(False, SWITCH, Flag("--transpose", "swap rows and columns", sets=True))

    @property
    def rearranges(self) -> bool:
        """Whether the table's rows and columns are other than the file's."""
        return bool(self.pivot or self.transpose)


@dataclass(frozen=True)
class RefiningOptions(LayoutOptions):
    """`joined` stands in for an annotations file in a link: its columns, each under its name.

    `unjoined` names the columns of an annotations file that are left out.
    """

    joined: tuple[Names, ...] = option((), nested(_records), private=True)
    unjoined: Names = option((), TEXTS)
    drop_rows: Names = option(
        (), TEXTS, Flag("--drop-rows", "leave these rows out", ("LABEL", "...")), private=True
    )
    transform: str = option(
        "none",
        choice("none", "log", "log-cpm", "snv", "difference", "log-return"),
        Flag(
            "--transform",
            "log2(x + 1), log2(counts per million + 1), SNV, or the change from the date before",
        ),
    )
    most_variable: int | None = option(
        None, WHOLE, Flag("--most-variable", "keep the N columns of largest variance", ("N",))
    )


@dataclass(frozen=True)
class ShapingOptions(RefiningOptions):
    missing: str = option(
        "low-rank",
        choice(*MISSING_CHOICES),
        Flag("--missing", "what to do with missing cells (default: low-rank)"),
    )
