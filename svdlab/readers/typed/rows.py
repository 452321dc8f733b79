"""Entries in rows: between brackets, in a LaTeX environment, or on bare lines."""

import math
import re
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

from svdcore.errors import InputError, message_of
from svdcore.messages import msg, plural, sentences
from svdlab import limits
from svdlab.readers.typed.arithmetic import Number
from svdlab.readers.typed.entries import NUMERAL, Cursor, Spaces, unreadable
from svdlab.wording import quoted

Rows = list[Sequence[Number]]

# A longer text is data, not an exercise: its plain rows go straight to floats, many times faster.
LONGEST_EXERCISE = 20_000


@dataclass(frozen=True)
class Layout:
    """What parts two entries, what a space means, what ends a row, and what ends them all."""

    separator: re.Pattern[str]
    spaces: Spaces
    row_end: re.Pattern[str]
    end: re.Pattern[str]


_COMMA = re.compile(r" *[,\t] *")
_LINES = Layout(_COMMA, Spaces.SEPARATE, re.compile(r" *(?:[;\n]|\Z)"), re.compile(r"\Z"))
_FLAT = Layout(
    _COMMA, Spaces.SEPARATE, re.compile(r" *(?:[;\n]|(?=[\]}])|\Z)"), re.compile(r"[\]}]")
)
_LIST = Layout(_COMMA, Spaces.SEPARATE, re.compile(r" *[\]}]"), _FLAT.end)
_LATEX = Layout(
    re.compile(" *& *"),
    Spaces.NOTHING,
    re.compile(r" *(?:\\\\(?: *\[[^\]]{1,20}\])?|\\cr|(?=\\end)|\Z)"),
    re.compile(r"\\end *\{\w+\*?\}"),
)

_OPENING = re.compile(r"[\[{]")
_INNER_OPENING = re.compile(r"[\s,;]*+[\[{]")
_BETWEEN_LISTS = re.compile(r"[\s,;]*+")
_BETWEEN_ROWS = re.compile(r"(?:[\s;]|\\hline)*+")
_SPACE = re.compile(r" *\| *| +")  # the bar of an augmented matrix too
_PLAIN = rf"(?:[-+]?{NUMERAL}|nan|NaN)"
_PLAIN_ROW = re.compile(rf"{_PLAIN}(?:(?:, *+| ++|\t){_PLAIN})*+")
_DECIMAL_COMMA = re.compile(r"[0-9],[0-9]")
_ENTRY_TEXT = re.compile(r"(?:\([^()]*\)|\{[^{}]*\}|\[[^\[\]]*\]| [-+*/] |(?!\\\\)[^\s,;&\]])*")


def bare_rows(text: str) -> Rows:
    return _rows(Cursor(text), _LINES)


def latex_rows(cursor: Cursor) -> Rows:
    """From after \\begin{…} to after \\end{…}."""
    cursor.text = _on_one_line(cursor.text)
    return _rows(cursor, _LATEX)


def bracketed_rows(cursor: Cursor) -> Rows:
    """[1 2; 3 4], [[1, 2], [3, 4]], or [1, 2] [3, 4] with no outer pair."""
    start = cursor.position
    cursor.take(_OPENING)
    if cursor.sees(_INNER_OPENING):
        rows = _lists(cursor)
        cursor.take(_BETWEEN_LISTS)
        if not cursor.take(_LIST.end):
            raise _not_closed(cursor, len(rows))
        return rows
    rows = _rows(cursor, _FLAT)
    if len(rows) == 1 and cursor.sees(_INNER_OPENING):
        cursor.position = start
        return _lists(cursor)
    return rows


def _on_one_line(text: str) -> str:
    return text.replace("\n", " ").replace("\t", " ")


def _lists(cursor: Cursor) -> Rows:
    cursor.text = _on_one_line(cursor.text)
    rows: Rows = []
    while cursor.take(_INNER_OPENING):
        cursor.take(_SPACE)
        _append(rows, _row(cursor, _LIST, len(rows) + 1))
    return rows


def _rows(cursor: Cursor, layout: Layout) -> Rows:
    rows: Rows = []
    while cursor.take(_BETWEEN_ROWS) and not cursor.take(layout.end):
        if cursor.finished:
            raise _not_closed(cursor, len(rows))
        _append(rows, _row(cursor, layout, len(rows) + 1))
    return rows


def _not_closed(cursor: Cursor, row: int) -> InputError:
    if cursor.finished:
        return InputError(msg("The matrix is not closed. Add its last bracket."))
    return InputError(
        msg(
            "{text} after row {row} cannot be read. Write out every row in brackets.",
            text=quoted(cursor.text[cursor.position :][:80].split()[0]),
            row=row,
        )
    )


def _append(rows: Rows, row: Sequence[Number]) -> None:
    if rows and len(row) != len(rows[0]):
        raise InputError(
            plural(
                "Row {row} has {count:,} number, but row 1 has {width}. "
                "Give every row the same number.",
                "Row {row} has {count:,} numbers, but row 1 has {width}. "
                "Give every row the same number.",
                len(row),
                row=len(rows) + 1,
                width=len(rows[0]),
            )
        )
    rows.append(row)
    if len(rows) & (len(rows) - 1) == 0:  # each time the count doubles
        limits.check_shape(len(rows), len(row))


def _row(cursor: Cursor, layout: Layout, number: int) -> Sequence[Number]:
    start = cursor.position
    if len(cursor.text) > LONGEST_EXERCISE and (plain := _plain_row(cursor, layout)):
        return plain
    cursor.position = start
    row, separators = _entries(cursor, layout, layout.spaces, number)
    if separators >= {",", " "}:
        cursor.position = start
        row, separators = _entries(cursor, layout, Spaces.MULTIPLY, number)
    if " " in separators and _DECIMAL_COMMA.search(cursor.text, start, cursor.position):
        raise InputError(
            msg(
                "Row {row} is divided by both commas and spaces. Use one of them, and write "
                "decimals with a point.",
                row=number,
            )
        )
    return row


def _plain_row(cursor: Cursor, layout: Layout) -> Sequence[float] | None:
    if layout is _LATEX or not (found := cursor.take(_PLAIN_ROW)):
        return None
    cells = found[0].split("," if "," in found[0] else None)
    limits.check_shape(1, len(cells))
    try:
        row = array("d", map(float, cells))
    except ValueError:  # commas and spaces are mixed
        return None
    return row if not any(map(math.isinf, row)) and cursor.take(layout.row_end) else None


def _entries(
    cursor: Cursor, layout: Layout, spaces: Spaces, number: int
) -> tuple[list[Number], set[str]]:
    """A row's entries, and the separators found between them."""
    row: list[Number] = []
    separators: set[str] = set()
    while True:
        start = cursor.position
        try:
            value = math.nan if cursor.sees(layout.separator) else cursor.entry(spaces)
            separator = cursor.take(layout.separator)
            if cursor.take(layout.row_end):
                return [*row, value], separators
            if not (separator or (spaces is not Spaces.NOTHING and cursor.take(_SPACE))):
                raise unreadable()
        except InputError as error:
            raise _refusal(cursor.text[start : start + 200], number, len(row) + 1, error) from None
        row.append(value)
        separators.add("," if separator else " ")
        if len(row) & (len(row) - 1) == 0:
            limits.check_shape(1, len(row))


def _refusal(text: str, row: int, column: int, reason: InputError) -> InputError:
    entry = found[0] if (found := _ENTRY_TEXT.match(text)) and found[0] else text[:1]
    place = msg(
        "{entry} at row {row}, column {column} cannot be read.",
        entry=quoted(entry),
        row=row,
        column=column,
    )
    return InputError(sentences(place, message_of(reason)))
