"""Telling what a document is in these files: a file, a line, a row or a column of counts."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.matrix import distinct
from svdlab.readers.documents.corpus import Corpus, checked
from svdlab.readers.documents.counts import from_counts, guessed_counts, holds_counts
from svdlab.readers.documents.files import TABLE_NAME, NamedBytes, from_files, is_zip_of_texts
from svdlab.readers.documents.json_records import is_json, json_grid
from svdlab.readers.documents.lines import from_lines, text_lines
from svdlab.readers.documents.stacking import stack
from svdlab.readers.documents.table import from_table
from svdlab.readers.formats import ARRAY_FORMATS, Format
from svdlab.readers.grids import read_grid
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import Overrides, parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.tables.grid import JOINER, Grid, spread
from svdlab.readers.tables.lines import split_lines
from svdlab.wording import quoted

_LAYOUTS = ("lines", "paragraphs", "column", "matrix")
# Prose is full of commas, so only tabs or whole cells of digits make its lines rows.
_ROW = re.compile(r'\S *\t|(^|[,;|])"?[-./: ]*+\d[-./: \d]*+"?([,;|]|$)|( \d+){3}$')
_LABEL, _TEXT = r'(?:[^\t,;|"]{1,40}|"[^"]{1,40}")', r"(?P<text>(?:[^\t,;|]|[,;] )++)"
_LABEL_FIRST = re.compile(rf"^{_LABEL}[,;|](?! ){_TEXT}$")
_LABEL_LAST = re.compile(rf"^{_TEXT}[,;|](?! ){_LABEL}$")
_NEARLY_ALL = 0.8
_PUNCTUATION = re.compile("[,;] |，")


def read_documents(
    files: Sequence[NamedBytes],
    layout: str | None = None,
    column: str | None = None,
    blanks: str | None = None,
    *,
    fewest: int = 2,
    **overrides: Any,
) -> Corpus:
    """Several tables are one collection, and several other files a document each.

    `layout` is lines, paragraphs, column or matrix. With `blanks` "keep", none is filled down.
    """
    options = parse_overrides(overrides)
    if layout not in (None, *_LAYOUTS):
        raise InputError(
            msg(
                "There is no layout {name}. Use one of: {known}.",
                name=quoted(layout),
                known=listed(_LAYOUTS),
            )
        )
    read = partial(_read_file, options=options, layout=layout, may_fill=blanks != "keep")
    if len(files) == 1 and not (options.sheet is None and is_zip_of_texts(files[0][1])):
        corpus = read(files[0], column)
        return corpus if corpus.counts is not None else checked(corpus, fewest)
    if len(files) > 1 and _are_tables(files) and (parts := _read_tables(files, column, read)):
        return checked(stack(parts), fewest)
    return checked(from_files(files, options), fewest)


def _are_tables(files: Sequence[NamedBytes]) -> bool:
    """By their names, or because they all start with one line of headings."""
    starts = {data[:1000].splitlines()[0] if data else b"" for _, data in files}
    share_headings = len(starts) == 1 and bool(re.search(rb"\t|[,;]\S", starts.pop()))
    return share_headings or all(TABLE_NAME.fullmatch(name) for name, _ in files)


def _read_tables(
    files: Sequence[NamedBytes],
    column: str | None,
    read: Callable[[NamedBytes, str | None], Corpus],
) -> dict[str, Corpus]:
    """The largest file settles the text column. Empty if that one is no table after all."""
    names, parts, characters = distinct([name for name, _ in files]), {}, 0
    for place in sorted(range(len(files)), key=lambda place: -len(files[place][1])):
        try:
            parts[place] = part = read(files[place], column)
        except InputError as error:
            where = msg("{name} could not be read.", name=quoted(names[place]))
            raise InputError(sentences(where, message_of(error))) from None
        if not (column := part.text_column):
            return {}
        characters += sum(map(len, part.texts))
        limits.TEXT.check(characters)
    return {name: parts[place] for place, name in enumerate(names)}


def _read_file(
    file: NamedBytes, column: str | None, *, options: Overrides, layout: str | None, may_fill: bool
) -> Corpus:
    name, data = file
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
            return from_lines(found, layout, trial)
        if layout or column or not holds_counts(found):
            return from_table(found, column, trial, may_fill=may_fill)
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
    if not is_table and (labelled := _with_quoted_texts(lines)):
        lines, is_table = labelled, True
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


def _with_quoted_texts(lines: list[str]) -> list[str]:
    """The rows of a table of two columns, a short label and a text. Empty for any other lines.

    Prose puts a space after its commas, and a table does not. Texts that hold the separator
    are quoted, as a spreadsheet would have done.
    """
    for pattern in _LABEL_FIRST, _LABEL_LAST:
        if _most(lines, pattern, _NEARLY_ALL):
            return [_quoted_row(line, pattern) for line in lines]
    return []


def _quoted_row(line: str, pattern: re.Pattern[str]) -> str:
    found = pattern.fullmatch(line.strip())
    if not found or '"' in line:
        return line
    start, end = found.span("text")
    return f'{found[0][:start]}"{found["text"]}"{found[0][end:]}'


def _most(lines: list[str], pattern: re.Pattern[str], share: float = 0.5) -> bool:
    sample = spread([line for line in lines if line.strip()], 100)
    return sum(bool(pattern.search(line[:2000].strip())) for line in sample) > share * len(sample)


def _has_columns(grid: Grid, is_table: bool) -> bool:
    """Rows of one width, apart from titles; or in a declared table, a header of several names."""
    if grid.separator in (" ", "、"):
        return False
    width, even = Counter(grid.counts).most_common(1)[0]
    if is_table and grid.counts[0] > 1:
        return True
    first = grid.counts.index(width)
    return width > 1 and even >= 0.9 * (len(grid.rows) - first - 1) and 2 * even > len(grid.rows)
