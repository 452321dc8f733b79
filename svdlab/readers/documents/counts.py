"""A ready term × document matrix."""

from statistics import fmean

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Matrix, distinct
from svdlab.readers.documents.corpus import WORDLIKE, Corpus, only_numbers
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import MISSING, is_number, parse_cell
from svdlab.roles.profile import count_words
from svdlab.roles.series import is_whole
from svdlab.wording import quoted


def holds_counts(grid: Grid) -> bool:
    """Whether the rows are a word or two, followed by nothing but numbers."""
    below_headings = range(min(1 + len(grid.rows) // 4, 5), len(grid.rows))
    rows = [grid.cells(row, 50) for row in spread(below_headings, 200)]
    filled = [cell for row in rows for cell in row[1:] if parse_cell(cell)[1] > MISSING]
    if not filled or min(map(len, rows)) < 3 or not all(map(is_number, filled)):
        return False
    return fmean(count_words(row[0]) for row in rows) <= 3


def guessed_counts(matrix: Matrix) -> Corpus:
    """As counts, though nobody said so: any table of numbers has this form."""
    counts = np.nan_to_num(matrix.values)
    # Terms are words, and most of them are absent from most documents.
    terms, absent = spread(matrix.row_labels, 200), np.mean(counts == 0)
    if absent < 0.1 or (counts < 0).any() or not any(map(WORDLIKE.search, terms)):
        raise only_numbers()
    are_codes = 2 * sum(any(map(str.isdigit, term)) for term in terms) > len(terms)
    if absent < 0.5 or are_codes or not is_whole(counts):
        matrix.doubts.append(
            Advice(
                "read-as-term-counts",
                msg(
                    "This is a table of numbers, and was read as counts of terms (rows) in "
                    "documents (columns). If it is something else, choose its text column, or "
                    "open it on the Decompose or PCA page."
                ),
            )
        )
    return from_counts(matrix)


def from_counts(matrix: Matrix) -> Corpus:
    counts, terms = np.nan_to_num(matrix.values), matrix.row_labels
    limits.DOCUMENTS.check(counts.shape[1])
    if (counts < 0).any():
        row, column = np.argwhere(counts < 0)[0]
        raise InputError(
            msg(
                "This table of numbers cannot be term counts: {term} in {document} is negative. "
                "Give counts of 0 or more, with terms as rows and documents as columns.",
                term=quoted(terms[row]),
                document=quoted(matrix.col_labels[column]),
            )
        )
    layout = msg("Layout: terms as rows and documents as columns; blanks count as 0.")
    remarks = Remarks([layout, *matrix.notes], matrix.doubts, matrix._reading.sheets)
    texts = [_commonest(terms, column) for column in counts.T]
    return Corpus(distinct(matrix.col_labels), texts, remarks, terms=terms, counts=counts)


def _commonest(terms: list[str], counts: Floats) -> str:
    """What stands for the text of a document that has none."""
    return " ".join(terms[row] for row in np.argsort(-counts, kind="stable")[:12] if counts[row])
