"""A small matrix from a box that is meant for maths, such as a factor or a right-hand side."""

from svdlab.readers import read_matrix
from svdlab.readers.typed import typed_rows
from svdlab.readers.typed.rows import Rows


def read_entries(text: str) -> Rows:
    """Lines of numbers are all entries, never a header. Anything with labels is read as a table."""
    rows = typed_rows(text.splitlines(), bare=True) if text.strip() else None
    return rows or list(read_matrix(text.encode(errors="replace")).values)
