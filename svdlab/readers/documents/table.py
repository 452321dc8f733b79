"""A document for each row of a table, from the column that holds its text."""

import re
from collections.abc import Sequence
from functools import cache
from statistics import fmean

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, plural, sentences
from svdlab import limits
from svdlab.matrix import numbered
from svdlab.readers.documents.corpus import (
    Corpus,
    are_mostly_numbers,
    only_numbers,
    opening_question,
)
from svdlab.readers.options import find_column
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.descriptions import are_types, are_units
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.header_over_text import count_words
from svdlab.readers.tables.numbers import (
    MISSING,
    choose_decimal,
    clean_label,
    is_number,
    parse_cell,
)
from svdlab.readers.tables.patterns import TOTAL, is_id_name
from svdlab.readers.tables.records import Records, find_records
from svdlab.wording import quoted

# Fewer words than this make a label or a category, and no sentence.
_SENTENCE = 3
_LABEL_COLUMNS = 5
_CODE = re.compile(r"(?<![!-~])[!-/:-~]*+\d[!-~]*")  # ids, dates and times are no words
# A survey's heading that asks without a question mark.
_PROMPT = re.compile(
    r"(?i)(tell us|let us know|describe your|share your|any (other )?(comments|feedback))\b.*|"
    r".*(ご意見|ご感想|ご要望|自由記述|自由回答)[^。]{0,12}"
)
_SUBTOTAL = re.compile(r"(?i)(.* )?(sub-?)?total:?|.*[小合総] ?計|計")
_FOOTNOTE = re.compile(r"(?i)[*†※©]|(注\d*|出典|出所|資料|sources?|notes?) ?[:：)）]")


def from_table(grid: Grid, wanted: str | None, content: Content) -> Corpus:
    remarks = content.remarks
    records = find_records(grid, content.overrides, remarks, _PROMPT)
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
    columns = {name: [rows[row][column] for row in kept] for column, name in enumerate(names)}
    if content.overrides.header_rows is None and kept and not _has_figure(rows[kept[0]], chosen):
        remarks.doubts += opening_question(columns[names[chosen]])
    others = (columns[name] for name in names[:_LABEL_COLUMNS] if name != names[chosen])
    numbers = numbered(len(rows))
    labels = next(filter(_can_label, others), [numbers[row] for row in kept])
    cells = (cell for sample in samples[:100] for cell in sample[:100])
    decimal = records.decimal or choose_decimal(cells, records.grid.separator, Remarks())
    return Corpus(labels, columns[names[chosen]], remarks, columns, names[chosen], decimal)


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
    return any(_CODE.match(cell) for column, cell in enumerate(cells) if column != text)


def _can_label(cells: list[str]) -> bool:
    return all(cells) and len(set(cells)) == len(cells) and max(map(len, cells), default=0) < 100


def _words(cell: str) -> int:
    return count_words(_CODE.sub("", cell[:2000]))


def _text_column(samples: list[list[str]], names: list[str], remarks: Remarks) -> int:
    """The one with the most words. A fixed answer, however long, counts once."""
    lengths = [[_words(cell) for cell in set(sample) if cell] or [0] for sample in samples]
    totals = list(map(sum, lengths))
    chosen = totals.index(max(totals))
    if are_mostly_numbers(sorted(set(samples[chosen]))):
        raise only_numbers()
    numeric = sum(
        2 * sum(map(is_number, sample)) > len(sample) and not is_id_name(name)
        for name, sample in zip(names, samples, strict=True)
    )
    rivals = [
        names[column]
        for column, total in enumerate(totals)
        if column != chosen and 2 * total > totals[chosen] and fmean(lengths[column]) > _SENTENCE
    ]
    is_short = fmean(lengths[chosen]) < _SENTENCE
    if (is_short and numeric >= min(len(names) / 2, 3)) or (numeric and max(lengths[chosen]) <= 1):
        remarks.doubts.append(
            msg(
                "This looks like a table of numbers: its wordiest column, {name}, has only short "
                "labels. If it holds no text, open it on the Decompose or PCA page.",
                name=quoted(names[chosen]),
            )
        )
    elif rivals:
        remarks.doubts.append(
            msg(
                "The text was taken from {name}, but there is text in {others} too. Choose the "
                "text column if you meant another.",
                name=quoted(names[chosen]),
                others=listed(map(quoted, rivals)),
            )
        )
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
            msg(
                "Left out as units, types, totals or footnotes: {places}. If they are documents, "
                "set the header rows or the footer rows.",
                places=listed(records.grid.place(records.body[row]) for row in outside),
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
    has_text = _words(cells[text]) >= _SENTENCE and not are_units([cells[text]])
    return described and not has_text and not any(map(is_number, cells))


def _is_subtotal(cells: list[str], text: int) -> bool:
    label = next(filter(None, cells[:text]), "")
    return bool(_SUBTOTAL.fullmatch(label[:100])) and _words(cells[text]) < _SENTENCE


def _closes(rows: list[list[str]], row: int, text: int) -> bool:
    """Whether a last row is a total or a footnote. "Average" may also be a rating like others."""
    column, first = next(((c, cell) for c, cell in enumerate(rows[row]) if cell), (0, ""))
    if TOTAL.fullmatch(first):
        is_usual = any(above[column] == first for above in rows[:row])
        is_apart = column == text or is_number(rows[row - 1][column])
        return not is_usual and (is_apart or _words(rows[row][text]) < _SENTENCE)
    return len(rows[row]) > 1 and not any(rows[row][1:]) and bool(_FOOTNOTE.match(first))
