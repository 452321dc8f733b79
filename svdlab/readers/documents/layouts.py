"""Telling what a document is in these files: a file, a line, a row or a column of counts."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.readers.documents.corpus import Corpus, checked
from svdlab.readers.documents.counts import from_counts, guessed_counts, holds_counts
from svdlab.readers.documents.files import TABLE_NAME, NamedBytes, from_files, is_zip_of_texts
from svdlab.readers.documents.json_records import is_json, json_grid
from svdlab.readers.documents.lines import from_lines, text_lines
from svdlab.readers.documents.table import from_table
from svdlab.readers.formats import ARRAY_FORMATS, Format
from svdlab.readers.grids import read_grid
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.tables.grid import JOINER, Grid, spread
from svdlab.readers.tables.lines import split_lines
from svdlab.wording import quoted

_LAYOUTS = ("lines", "paragraphs", "column", "matrix")
# Prose is full of commas, so only tabs or whole cells of digits make its lines rows.
_ROW = re.compile(r'\S *\t|(^|[,;|])"?[-./: ]*+\d[-./: \d]*+"?([,;|]|$)|( \d+){3}$')
_PUNCTUATION = re.compile("[,;] |，")


def read_documents(
    files: Sequence[NamedBytes],
    layout: str | None = None,
    column: str | None = None,
    **overrides: Any,
) -> Corpus:
    """Several files are a document each. `layout`: lines, paragraphs, column or matrix."""
    options, (name, data) = parse_overrides(overrides), files[0]
    if layout not in (None, *_LAYOUTS):
        raise InputError(
            msg(
                "There is no layout {name}. Use one of: {known}.",
                name=quoted(layout),
                known=listed(_LAYOUTS),
            )
        )
    if len(files) > 1 or (options.sheet is None and is_zip_of_texts(data)):
        return checked(from_files(files, options))
    content = unpack(data, options)
    if layout == "matrix":
        return from_counts(matrix_in(content))
    if content.format in ARRAY_FORMATS:
        return guessed_counts(matrix_in(content))
    is_table = bool(layout == "column" or column or options.separator or TABLE_NAME.fullmatch(name))
    trial = replace(content, remarks=content.remarks.copy())
    with trial.remarks.offering_sheets():
        found = _grid_or_lines(name, trial, layout, is_table)
        if isinstance(found, list):
            return checked(from_lines(found, layout, trial))
        if layout or column or not holds_counts(found):
            return checked(from_table(found, column, trial))
    return guessed_counts(matrix_in(content))  # afresh, by the rules for numbers


def _grid_or_lines(
    name: str, content: Content, layout: str | None, is_table: bool
) -> Grid | list[str]:
    """`is_table` says that the user, or the file's name, has called it one."""
    if content.format not in (Format.TEXT, Format.WORD_PROCESSOR):
        return read_grid(content, limits.DOCUMENTS, prose=True)
    lines, overrides = text_lines(content), content.overrides
    if layout in ("lines", "paragraphs"):
        return lines
    if is_json(name, lines):
        return json_grid(lines, content.remarks)
    are_rows = _most(lines, _ROW)
    if is_table or are_rows:
        remarks = content.remarks.copy()
        grid = split_lines(lines, overrides, remarks, prose=True)
        # Under a heading of one cell, even rows are chance if their commas are those of prose.
        is_prose = grid.counts[0] == 1 and not are_rows and _most(lines, _PUNCTUATION)
        has_columns = not is_prose and _has_columns(grid, is_table)
        if overrides.separator or holds_counts(grid) or has_columns:
            content.remarks.notes, content.remarks.doubts = remarks.notes, remarks.doubts
            return grid
    if is_table:  # one column, whose commas are punctuation unless one ends every line
        mark = next((x for x in ",;" if all(line.endswith(x) for line in lines if line)), JOINER)
        return split_lines(lines, replace(overrides, separator=mark), content.remarks, prose=True)
    return lines


def _most(lines: list[str], pattern: re.Pattern[str]) -> bool:
    sample = spread([line for line in lines if line.strip()], 100)
    return 2 * sum(bool(pattern.search(line[:2000].strip())) for line in sample) > len(sample)


def _has_columns(grid: Grid, is_table: bool) -> bool:
    """Rows of one width, apart from titles; or in a declared table, a header of several names."""
    if grid.separator in (" ", "、"):
        return False
    width, even = Counter(grid.counts).most_common(1)[0]
    if is_table and grid.counts[0] > 1:
        return True
    first = grid.counts.index(width)
    return width > 1 and even >= 0.9 * (len(grid.rows) - first - 1) and 2 * even > len(grid.rows)
