"""A matrix that comes with further files: its row and column names, or a table about them."""

import re
from collections.abc import Sequence
from dataclasses import replace

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.readers.names import NamedError, mentions_labels, with_column_names, with_row_names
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


def with_further_files(matrix: Matrix, files: Sequence[File]) -> tuple[Matrix, File | None]:
    """The matrix with the names that it lacked, and the file to join by those that it had."""
    sheets = [file for file in files if mentions_labels(matrix, file.read())]
    if len(sheets) > 1:
        raise InputError(
            msg(
                "{names} both describe the table's rows or columns. Give one of them.",
                names=listed(quoted(file.name) for file in sheets),
            )
        )
    named = _with_names(matrix, [file for file in files if file not in sheets])
    return named, next(iter(sheets), None)


def _with_names(matrix: Matrix, files: Sequence[File]) -> Matrix:
    """Each file names the side that it fits. If either would do, its own name or place decides."""
    if not files:
        return matrix
    given: list[File | None] = [*files, None]
    first, second = given[:2][:: -1 if _COLUMNS_NAME.search(files[0].name) else 1]
    errors = []
    for rows, columns in (first, second), (second, first):
        try:
            return _named(matrix, rows, columns)
        except InputError as error:
            errors.append(error)
    cause = errors[0] if isinstance(errors[0], NamedError) else errors[1]
    names = listed(quoted(file.name) for file in files)
    taken = msg("Taken for row or column names: {names}.", names=names)
    raise InputError(sentences(taken, message_of(cause)))


def _named(matrix: Matrix, rows: File | None, columns: File | None) -> Matrix:
    notes = list(matrix.notes)
    if rows:
        matrix = with_row_names(matrix, rows.read())
        notes.append(msg("Row names: from {name}.", name=quoted(rows.name)))
    if columns:
        matrix = with_column_names(matrix, columns.read())
        notes.append(msg("Column names: from {name}.", name=quoted(columns.name)))
    return replace(matrix, notes=notes)
