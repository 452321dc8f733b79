"""Documents from lines, whole files, a table's text column, or a term × document matrix."""

import re
from collections import Counter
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
from svdlab.readers.matrices import is_array_file, read_grid, read_matrix
from svdlab.readers.options import Overrides, Remarks, find_named, parse_overrides
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import clean_label, is_number
from svdlab.readers.tables.separators import JOINER
from svdlab.readers.workbook import is_workbook
from svdlab.wording import counted, quoted

# A run between spaces, or two characters of a script that has none. A URL is one word.
_WORD = re.compile(r"[\u3041-\u9fff]{1,2}|[^\s\u3000-\u9fff]+")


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
    options, remarks = parse_overrides(overrides), Remarks()
    if len(files) > 1:
        texts = [_named_text(name, data, options) for name, data in files]
        return _corpus(
            [name for name, _ in files], texts, Remarks(["Layout: a document per file."])
        )
    name, data = files[0]
    if layout == "matrix" or is_array_file(data):
        return from_counts(read_matrix(data, **overrides))
    # Prose is full of commas, so only its name, its tabs or its numbers make a file a table.
    is_csv = is_workbook(data) or name.lower().endswith((".csv", ".tsv"))
    looks_like_table = b"\t" in data[:200].strip() or re.search(rb"([,; ]\d+){3}\s*\n", data[:5000])
    if layout == "column" or (layout is None and (is_csv or looks_like_table)):
        grid = read_grid(data, options, remarks, prose=True)
        if layout is None and _holds_counts(grid):
            return from_counts(read_matrix(data, **overrides))
        is_even = len(set(grid.counts)) == 1
        if grid.separator not in (" ", "、") and (is_even or (is_csv and grid.counts[0] > 1)):
            return _from_column(grid, column, options, remarks)
        remarks = Remarks()
        if is_csv or layout == "column":  # one column, whose commas are punctuation
            grid = read_grid(data, replace(options, separator=JOINER), remarks, prose=True)
            return _from_column(grid, column, options, remarks)
    return _from_lines(decode_lines(data, options.encoding, remarks), layout, options, remarks)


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
        return "\n".join(decode_lines(data, options.encoding, Remarks()))
    except InputError as error:
        raise InputError(f"{quoted(name)}: {error}") from None


def _from_column(grid: Grid, wanted: str | None, options: Overrides, remarks: Remarks) -> Corpus:
    limits.DOCUMENTS.check(len(grid.rows) - 1)
    width = Counter(grid.counts).most_common(1)[0][0]
    top = next((row for row in range(min(len(grid.rows), 10)) if grid.filled_width(row) > 1), 0)
    first, rows = [clean_label(cell) for cell in grid.cells(top)], list(range(top, len(grid.rows)))
    for row in rows:
        if grid.filled_width(row) > len(first) or len(first) < width - 1:
            raise InputError(
                f"{grid.place(row).capitalize()} has {counted(grid.counts[row], 'cell')}, but the "
                f"first row has {len(first)}. Put quotes round texts that hold the separator, or "
                "choose a document per line."
            )
    samples = [grid.column(c, spread(rows[1:] or rows, 200)) for c in range(len(first))]
    wordiness = [fmean(len(_WORD.findall(cell)) for cell in sample) for sample in samples]
    longest = int(np.argmax(wordiness))
    # A header is much shorter than the texts, or has a word above a column of numbers or dates.
    is_short = 2 * len(_WORD.findall(first[longest])) <= max(wordiness[longest], 2)
    over_numbers = (
        not re.search(r"\d", name) and all(cell[:1].isdigit() for cell in sample)
        for name, sample in zip(first, samples, strict=True)
    )
    is_name = is_short and len(first[longest].split()) <= 3 and not any(map(is_number, first))
    has_header = is_name or any(over_numbers)
    has_header = has_header if options.header_rows is None else options.header_rows > 0
    names = distinct([name if has_header and name else str(i + 1) for i, name in enumerate(first)])
    chosen = find_named(wanted, names, "column") if wanted else longest
    body = rows[has_header:]
    others = (
        list(map(clean_label, grid.column(c, body)))
        for c in range(min(len(first), 5))
        if c != chosen
    )
    labels = next((texts for texts in others if len(set(texts)) == len(texts)), numbered(len(body)))
    remarks.notes.append(f"Layout: a document per row, from column {quoted(names[chosen])}.")
    remarks.notes.append(f"Header: {grid.place(top) if has_header else 'none'}.")
    return _corpus(labels, grid.column(chosen, body), remarks, names)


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
