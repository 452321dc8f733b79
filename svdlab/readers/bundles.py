"""A matrix that comes with files of row and column names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.readers.names import with_column_names, with_row_names
from svdlab.wording import quoted

_ARRAY_NAME = re.compile(r"(?i)\.(mtx|mm|np[yz]|mat)\b")
_COLUMNS_NAME = re.compile(r"(?i)col|barcode|列")


def matrix_first(files: Sequence[File]) -> list[File]:
    """A browser gives files in any order. The matrix is the array, or else the largest."""
    if len(files) > 3:
        raise InputError(
            msg("Give one matrix, with at most a file of row names and one of column names.")
        )
    matrix = max(files, key=lambda file: (bool(_ARRAY_NAME.search(file.name)), file.size))
    return [matrix, *(file for file in files if file is not matrix)]


def with_names(matrix: Matrix, files: Sequence[File]) -> Matrix:
    """Each file names the side that it fits. If either would do, its own name or place decides."""
    if not files:
        return matrix
    given: list[File | None] = [*files, None]
    first, second = given[:2][:: -1 if _COLUMNS_NAME.search(files[0].name) else 1]
    with suppress(InputError):
        return _named(matrix, first, second)
    try:
        return _named(matrix, second, first)
    except InputError as error:
        names = listed(quoted(file.name) for file in files)
        taken = msg("Taken for row or column names: {names}.", names=names)
        raise InputError(sentences(taken, message_of(error))) from None


def _named(matrix: Matrix, rows: File | None, columns: File | None) -> Matrix:
    notes = list(matrix.notes)
    if rows:
        matrix = with_row_names(matrix, rows.read())
        notes.append(msg("Row names: from {name}.", name=quoted(rows.name)))
    if columns:
        matrix = with_column_names(matrix, columns.read())
        notes.append(msg("Column names: from {name}.", name=quoted(columns.name)))
    return replace(matrix, notes=notes)
