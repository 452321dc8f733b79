"""A small matrix from a box that is meant for maths, such as a factor or a right-hand side."""

import math

import numpy as np

from svdcore.teaching.entries import Entries
from svdlab.readers import read_matrix
from svdlab.readers.typed import typed_rows
from svdlab.readers.typed.arithmetic import Number, error_of, numeral
from svdlab.readers.typed.rows import Rows


def read_entries(text: str) -> Rows:
    """Lines of numbers are all entries, never a header. Anything with labels is read as a table."""
    rows = typed_rows(text.splitlines(), bare=True) if text.strip() else None
    return rows or list(read_matrix(text.encode(errors="replace")).values)


def read_with_errors(text: str) -> Entries:
    rows = read_entries(text)
    # Tables and very long texts are read in bulk, so only the values tell their last places.
    errors = [
        list(map(error_of, row) if isinstance(row, list | tuple) else map(_error_as_printed, row))
        for row in rows
    ]
    return Entries(np.array(rows, dtype=float), np.array(errors))


def _error_as_printed(value: Number) -> float:
    printed = repr(abs(float(value))).removesuffix(".0")
    return 0.0 if math.isnan(value) else error_of(numeral(printed))
