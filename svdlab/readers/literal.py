"""Matrices typed as code: [[1, 2], [3, 4]], [1 2; 3 4], {{1, 2}, {3, 4}} and numpy's printout."""

import re

import numpy as np

from svdcore import InputError
from svdlab import limits
from svdlab.matrix import Matrix, unlabelled
from svdlab.readers.tables.numbers import WORD, is_number, parse_cell
from svdlab.wording import counted, quoted

_OPENING = re.compile(r"\s*(?:\w+\s*=\s*)?(?:[\w.]+\()?\s*(?=[\[{［])")
_CLOSING = re.compile(r"\s*(?:,\s*dtype=[\w.]+)?\)?;?\s*")
_BRACKETS = str.maketrans("{}［］，；", "[][],;")


def read_literal(lines: list[str]) -> Matrix | None:
    """None if the text is not written this way."""
    content = (line for line in lines if line.strip() and line[:3] != "```")
    top = next(content, "")
    if not (opening := _OPENING.match(top[:200])) and ";" not in top:
        return None
    lines = [top, *content]
    if opening:
        text = "\n".join(lines)[opening.end() :].translate(_BRACKETS)
        inside, bracket, after = text.rpartition("]")
        first = re.split(r"[\s,;\]]", inside[:200].lstrip("[ \t\n"))[0]
        if not (bracket and _CLOSING.fullmatch(after) and first and parse_cell(first)[1] != WORD):
            return None
        rows = inside.split("]") if "]" in inside else re.split(r"[;\n]", inside)
    elif ";" in lines[0] and (len(lines) == 1 or lines[0].index(";") + 1 == len(lines[0].rstrip())):
        rows = ";".join(lines).split(";")
        if (
            len(cells := re.split(r",?\s+", rows[0].strip())) < 2
            or not all(map(is_number, cells))
            or is_number(rows[0])
        ):
            return None
    else:
        return None
    return _parse_rows([row.replace("[", " ").strip(", ;\n\t") for row in rows])


def _parse_rows(rows: list[str]) -> Matrix:
    rows = list(filter(None, rows))
    width = len(_cells(rows[0]))
    limits.check_shape(len(rows), width)
    values = np.empty((len(rows), width))
    for i, row in enumerate(rows):
        if len(cells := _cells(row)) != width:
            raise InputError(
                f"Row {i + 1} has {counted(len(cells), 'number')}, but row 1 has {width}. Give "
                "every row the same number."
            )
        for j, cell in enumerate(cells):
            values[i, j], kind = parse_cell(cell)
            # "..." is how numpy abbreviates a large array, and "-" the middle of a sum.
            if kind == WORD or np.isinf(values[i, j]) or cell in ("...", "-"):
                raise InputError(
                    f"{quoted(cell)} at row {i + 1}, column {j + 1} is not a finite number. "
                    "Write out every entry, such as -2, 0.5, 1/3 or 1/sqrt(2)."
                )
    return unlabelled(values, "Format: a matrix written as code, without labels.")


def _cells(row: str) -> list[str]:
    return re.split(r"\s*,\s*|\s+", re.sub(r" ?/ ?", "/", row))
