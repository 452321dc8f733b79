"""Doubts about single cells. They keep their cells, so that each goes once it is dealt with."""

from collections.abc import Sequence

from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice, Cell

# Past this many cells, a doubt is settled by its columns alone.
MOST_TRACKED = 200
UNREAD, OTHER_DECIMAL, FOOTNOTE, NO_PERCENT = "unread", "decimal-marks", "footnotes", "no-percent"


def cell_doubt(code: str, cells: Sequence[Cell], count: int | None = None) -> Advice:
    """`count` says how many there are, if `cells` holds only the first."""
    count, first = count or len(cells), cells[0]
    text = {
        UNREAD: plural(
            "{count:,} cell among the numbers could not be read, and became missing: {cells}. "
            "Correct the file if that is not intended.",
            "{count:,} cells among the numbers could not be read, and became missing: {cells}. "
            "Correct the file if that is not intended.",
            count,
            cells=listed(cell.description for cell in cells[:5]),
        ),
        OTHER_DECIMAL: msg(
            "The file mixes decimal points and commas: {cell} was read as {value:g}. Check "
            "such cells in the preview.",
            cell=first.description,
            value=first.value,
        ),
        FOOTNOTE: msg(
            "Marks after numbers were taken for footnotes: {cell} was read as {value:g}. If "
            "they mean something else, correct the file.",
            cell=first.description,
            value=first.value,
        ),
        NO_PERCENT: msg(
            "{cell} has no % sign, unlike others in its column, and was not divided by "
            "100. Write the column one way.",
            cell=first.description,
        ),
    }[code]
    columns = dict.fromkeys(cell.column for cell in cells)
    return Advice(code, text, columns=columns, cells=cells if count == len(cells) else ())
