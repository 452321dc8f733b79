"""A document for each row of a table, from the column that holds its text."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, plural, sentences
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column
from svdlab.readers.documents.corpus import (
    Corpus,
    are_mostly_numbers,
    only_numbers,
    opening_question,
)
from svdlab.readers.documents.merged_cells import filled_down, heads_blocks
from svdlab.readers.options import find_column
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.descriptions import are_types, are_units
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.numbers import (
    MISSING,
    choose_decimal,
    clean_label,
    is_number,
    parse_cell,
)
from svdlab.readers.tables.records import Records, find_records
from svdlab.roles.documents import CODE, count_plain_words, document_labels, text_column
from svdlab.roles.profile import SENTENCE, Profile
from svdlab.roles.vocabulary import means
from svdlab.wording import quoted

_FOOTNOTE = re.compile(r"(?i)[*†※©]|(注\d*|出典|出所|資料|sources?|notes?) ?[:：)）]")


def from_table(grid: Grid, wanted: str | None, content: Content, *, may_fill: bool) -> Corpus:
    remarks = content.remarks
    records = find_records(grid, content.overrides, remarks, "document_heading")
    limits.DOCUMENTS.check(len(records))
    limits.check_shape(len(records), len(records.names))
    _check_widths(records)
    rows, names = _cells(records), records.names
    samples = [[row[column] for row in spread(rows, 500)] for column in range(len(names))]
    chosen = find_column(wanted, names) if wanted else _text_column(samples, names, remarks)
    remarks.notes.append(
        msg("Layout: a document per row, from column {name}.", name=quoted(names[chosen]))
    )
    kept = _answers(rows, chosen, records, content)
    asked = [find_column(name, names) for name in content.overrides.columns or names]
    table = {names[column]: [row[column] for row in rows] for column in sorted({chosen, *asked})}
    if may_fill:
        table |= _merged_columns(table, names[chosen], remarks)
    columns = {name: [cells[row] for row in kept] for name, cells in table.items()}
    if content.overrides.header_rows is None and kept and not _has_figure(rows[kept[0]], chosen):
        remarks.doubts += opening_question(columns[names[chosen]])
    labels = document_labels(columns, names[chosen]) or [str(row + 1) for row in kept]
    cells = (sample[:100] for sample in samples[:100])
    decimal = records.decimal or choose_decimal(cells, records.grid.separator, Remarks())
    return Corpus(labels, columns[names[chosen]], remarks, columns, names[chosen], decimal)


def _merged_columns(
    table: dict[str, list[str]], text: str, remarks: Remarks
) -> dict[str, list[str]]:
    merged = [name for name, cells in table.items() if name != text and heads_blocks(cells)]
    if merged:
        remarks.notes.append(
            msg(
                "In {names}, a value stands once for a block of rows, and was filled down.",
                names=listed(map(quoted, merged)),
            )
        )
    return {name: filled_down(table[name]) for name in merged}


def _check_widths(records: Records) -> None:
    try:
        records.check_rows()
    except InputError as error:
        advice = msg("Put quotes round texts that hold the separator, or choose one per line.")
        raise InputError(sentences(message_of(error), advice)) from None


def _cells(records: Records) -> list[list[str]]:
    width, clean = len(records.names), cache(clean_label)  # equal cells share one string
    rows = (list(map(clean, records.grid.cells(row, width))) for row in records.body)
    return [row + [""] * (width - len(row)) for row in rows]


def _has_figure(cells: list[str], text: int) -> bool:
    """An id, a date or a rating beside the text makes its row an answer."""
    return any(CODE.match(cell) for column, cell in enumerate(cells) if column != text)


def _text_column(samples: list[list[str]], names: list[str], remarks: Remarks) -> int:
    columns = (Column(np.array([parse_cell(x)[0] for x in cells]), cells) for cells in samples)
    chosen, doubts = text_column(list(map(Profile, names, columns)))
    if are_mostly_numbers(sorted(set(samples[chosen]))):
        raise only_numbers()
    remarks.doubts += doubts
    return chosen


def _answers(rows: list[list[str]], text: int, records: Records, content: Content) -> list[int]:
    """The rows that are documents. What the user has counted off is not judged again."""
    overrides, remarks = content.overrides.with_defaults(records.grid.known), content.remarks
    top, bottom, subtotals = 0, len(rows), set()
    if records.has_header and overrides.header_rows is None:
        while top < min(bottom - 2, 2) and _describes(rows[top], text):
            top += 1
    if overrides.skip_footer is None:
        while bottom > top + 2 and _closes(rows, bottom - 1, text):
            bottom -= 1
        subtotals = {row for row in range(top, bottom) if _is_subtotal(rows[row], text)}
    if outside := [*range(top), *sorted(subtotals), *range(bottom, len(rows))]:
        remarks.doubts.append(
            Advice(
                "rows-left-out",
                msg(
                    "Left out as units, types, totals or footnotes: {places}. If they are "
                    "documents, set the header rows or the footer rows.",
                    places=listed(records.grid.place(records.body[row]) for row in outside),
                ),
            )
        )
    inside = [
        row for row in range(top, bottom) if rows[row] != records.names and row not in subtotals
    ]
    kept = [row for row in inside if parse_cell(rows[row][text])[1] > MISSING]
    if blank := len(inside) - len(kept):
        remarks.notes.append(
            plural(
                "Left out {count:,} row without text.",
                "Left out {count:,} rows without text.",
                blank,
            )
        )
    return kept


def _describes(cells: Sequence[str], text: int) -> bool:
    """Whether a row under the names gives their units or types. An answer has a text of its own."""
    # Doubled, since one type alone might be a name; here the names are already found.
    described = are_types([*cells, *cells]) or are_units(cells)
    has_text = count_plain_words(cells[text]) >= SENTENCE and not are_units([cells[text]])
    return described and not has_text and not any(map(is_number, cells))


def _is_subtotal(cells: list[str], text: int) -> bool:
    label = next(filter(None, cells[:text]), "")
    return means(label, "sum") and count_plain_words(cells[text]) < SENTENCE


def _closes(rows: list[list[str]], row: int, text: int) -> bool:
    """Whether a last row is a total or a footnote. "Average" may also be a rating like others."""
    column, first = next(((c, cell) for c, cell in enumerate(rows[row]) if cell), (0, ""))
    if means(first, "total"):
        is_usual = any(above[column] == first for above in rows[:row])
        is_apart = column == text or is_number(rows[row - 1][column])
        return not is_usual and (is_apart or count_plain_words(rows[row][text]) < SENTENCE)
    return len(rows[row]) > 1 and not any(rows[row][1:]) and bool(_FOOTNOTE.match(first))
