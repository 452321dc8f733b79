"""A result's CSV file as a DataFrame, so that Python has whatever `--out` has."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from svdlab.roles.profile import CORNER

# `exports.tables.text_cell` puts this apostrophe before what a spreadsheet would run.
_SHIELD = re.compile(r"^'(?='*[-=+@])")
_LARGEST_EXACT = 2**53

Restore = Callable[[str | None, Sequence[str]], pd.Index]


def frame_of(content: bytes, restore: Restore) -> pd.DataFrame:
    """`restore` gives the user's labels for the texts of a named column, or of the index."""
    lines = io.StringIO(content.decode("utf-8-sig"), newline="")
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    header, *rows = csv.reader(lines, quoting=csv.QUOTE_NONNUMERIC)  # only texts are quoted
    names, columns = _texts(header), list(zip(*rows, strict=True)) or [()] * len(header)
    index = None
    if names[0] == CORNER:
        index, names, columns = restore(None, _texts(columns[0])), names[1:], columns[1:]
    arrays = (_column(name, cells, restore) for name, cells in zip(names, columns, strict=True))
    return pd.DataFrame(dict(enumerate(arrays)), index).set_axis(names, axis="columns")


def _column(name: str, cells: Sequence[Any], restore: Restore) -> Any:
    if any(isinstance(cell, str) and cell for cell in cells) or not any(x != "" for x in cells):
        return restore(name, _texts(cells)).array
    numbers = np.array([np.nan if cell == "" else cell for cell in cells])
    is_whole = (np.abs(numbers) < _LARGEST_EXACT).all() and (numbers == numbers.round()).all()
    return numbers.astype(np.int64) if is_whole else numbers


def _texts(cells: Sequence[Any]) -> list[str]:
    return [
        _SHIELD.sub("", cell) if isinstance(cell, str) else repr(cell).removesuffix(".0")
        for cell in cells
    ]
