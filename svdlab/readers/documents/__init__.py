"""Documents from lines, whole files, a table's text column, or a term × document matrix."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdlab import limits
from svdlab.matrix import Matrix, distinct, numbered
from svdlab.readers.decoding import decode_lines
from svdlab.readers.formats import ARRAY_FORMATS, Format
from svdlab.readers.grids import read_grid
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import Overrides, find_column, parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import JOINER, Grid, spread
from svdlab.readers.tables.header_over_text import count_words
from svdlab.readers.tables.numbers import is_number
from svdlab.readers.tables.records import find_records
from svdlab.wording import counted, quoted


@dataclass(frozen=True, eq=False)
class Corpus:
    """Texts, or ready `counts` (terms × documents) with their `terms`."""

    labels: list[str]
    texts: list[str]
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    counts: Floats | None = None


def read_documents(
    files: Sequence[tuple[str, bytes]],
    layout: str | None = None,
    column: str | None = None,
    **overrides: Any,
) -> Corpus:
    """Several files are a document each. `layout`: lines, paragraphs, column or matrix."""
    options = parse_overrides(overrides)
    if len(files) > 1:
        texts = [_named_text(name, data, options) for name, data in files]
        remarks = Remarks(["Layout: a document per file."])
        return _corpus([name for name, _ in files], texts, remarks)
    name, content = files[0][0], unpack(files[0][1], options)
    if layout == "matrix" or content.format in ARRAY_FORMATS:
        return from_counts(matrix_in(content))
    # Prose is full of commas, so only its name, its tabs or its numbers make a file a table.
    is_csv = content.format is not Format.TEXT or re.search(r"(?i)\.[ct]sv(\.\w+)?$", name)
    start = content.data[:5000]
    looks_like_table = b"\t" in start[:200].strip() or re.search(rb"([,; ]\d+){3}\s*\n", start)
    if layout == "column" or (layout is None and (is_csv or looks_like_table)):
        trial = replace(content, remarks=content.remarks.copy())
        grid = read_grid(trial, limits.DOCUMENTS, prose=True)
        if layout is None and _holds_counts(grid):
            return from_counts(matrix_in(content))
        is_even = len(set(grid.counts)) == 1
        if grid.separator not in (" ", "、") and (is_even or (is_csv and grid.counts[0] > 1)):
            return _from_column(grid, column, trial)
        if is_csv or layout == "column":  # one column, whose commas are punctuation
            content = replace(content, overrides=replace(content.overrides, separator=JOINER))
            return _from_column(read_grid(content, limits.DOCUMENTS, prose=True), column, content)
    return _from_lines(decode_lines(content, limits.DOCUMENTS), layout, options, content.remarks)


def _from_lines(
    lines: list[str], layout: str | None, options: Overrides, remarks: Remarks
) -> Corpus:
    limits.TEXT.check(sum(map(len, lines)))
    text = "\n".join(map(str.strip, lines[options.skip_rows or 0 :])).strip()
    if layout is None and re.match(r"\.I \d+\n", text):  # SMART, as in the classic collections
        pieces, unit = re.split(r"(?m)^\.I \d+$", re.sub(r"(?m)^\.[A-Z]$", "", text)), ".I record"
    elif layout == "paragraphs":
        pieces, unit = text.split("\n\n"), "paragraph"
    else:
        pieces, unit = text.split("\n"), "line"
        if layout is None and 2 < text.count("\n\n") < len(pieces) / 4:
            remarks.doubts.append(
                "Each line was read as a document, but blank lines suggest paragraphs. If those "
                "are the documents, choose one per paragraph."
            )
    texts = [" ".join(piece.split()) for piece in pieces if piece.strip()][
        options.header_rows or 0 :
    ]
    remarks.notes.append(f"Layout: a document per {unit}.")
    return _corpus(numbered(len(texts)), texts, remarks)


def _holds_counts(grid: Grid) -> bool:
    rows = [row.split(grid.joiner, 50)[:50] for row in spread(grid.rows[1:], 20)]
    return bool(rows) and all(
        len(term) < 40 and len(counts) > 1 and all(is_number(x) or not x.strip() for x in counts)
        for term, *counts in rows
    )


def from_counts(matrix: Matrix) -> Corpus:
    counts = np.nan_to_num(matrix.values)
    limits.DOCUMENTS.check(counts.shape[1])
    if (counts < 0).any():
        row, column = np.argwhere(counts < 0)[0]
        raise InputError(
            f"The count of {quoted(matrix.row_labels[row])} in {quoted(matrix.col_labels[column])} "
            "is negative. Give counts of 0 or more, with terms as rows and documents as columns."
        )
    terms = matrix.row_labels
    texts = [
        " ".join(terms[row] for row in np.argsort(-column, kind="stable")[:12] if column[row])
        for column in counts.T
    ]
    notes = ["Layout: terms as rows and documents as columns; blanks count as 0.", *matrix.notes]
    return Corpus(distinct(matrix.col_labels), texts, notes, matrix.doubts, [], terms, counts)


def _named_text(name: str, data: bytes, options: Overrides) -> str:
    try:
        return "\n".join(decode_lines(unpack(data, options)))
    except InputError as error:
        raise InputError(f"{quoted(name)}: {error}") from None


def _from_column(grid: Grid, wanted: str | None, content: Content) -> Corpus:
    records = find_records(grid, content.overrides, content.remarks)
    limits.DOCUMENTS.check(len(records))
    records.check_rows()
    names, columns = records.names, range(len(records.names))
    wordiness = [fmean(map(count_words, records.sample(c) or [""])) for c in columns]
    chosen = find_column(wanted, names) if wanted else int(np.argmax(wordiness))
    others = (records.texts(c) for c in columns[:5] if c != chosen)
    labels = next((x for x in others if len(set(x)) == len(x)), numbered(len(records)))
    content.remarks.notes.append(
        f"Layout: a document per row, from column {quoted(names[chosen])}."
    )
    return _corpus(labels, records.grid.column(chosen, records.body), content.remarks, names)


def _corpus(
    labels: list[str], texts: list[str], remarks: Remarks, columns: Sequence[str] = ()
) -> Corpus:
    limits.DOCUMENTS.check(len(texts))
    limits.TEXT.check(sum(map(len, texts)))
    if len(texts) < 2:
        raise InputError(
            f"Found {counted(len(texts), 'document')}, but topics need at least 2. Put each "
            "document on its own line, or upload several files."
        )
    return Corpus(distinct(labels), texts, remarks.notes, remarks.doubts, list(columns))
