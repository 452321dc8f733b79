"""Lines of text to a grid: quotes, the separator, comments and alignment."""

import re
from array import array
from dataclasses import replace
from itertools import islice

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.options import Overrides
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.alignment import undo_alignment
from svdlab.readers.tables.comments import drop_comments, is_marked, marked_rows
from svdlab.readers.tables.grid import JOINER, Grid, spread
from svdlab.readers.tables.separators import choose_separator, join_cells
from svdlab.wording import quoted

_DELIMITERS = (",", ";", "\t", "|")
_SEPARATOR_NOTES = {
    JOINER: msg("Separator: none."),
    ",": msg("Separator: comma."),
    ";": msg("Separator: semicolon."),
    "\t": msg("Separator: tab."),
    "|": msg("Separator: pipe."),
    " ": msg("Separator: space."),
}
# Blanks, code fences, Excel's separator hint, and the rules of Markdown and plain-text tables.
_DECORATION = re.compile(r"\s*+($|```.*|sep=.|(?=[-|:+ ]*+$).*---.*|={3}[= ]*)$")


def split_lines(
    text: list[str], overrides: Overrides, remarks: Remarks, *, prose: bool = False
) -> Grid:
    grid = _unsplit_rows(text, overrides.skip_rows or 0)
    del text
    if not grid.rows:
        raise InputError(msg("No rows are left to read. Check the file, or skip fewer lines."))
    marked = marked_rows(grid.rows)
    sample = _sample(grid.rows, marked)
    separator = overrides.separator or choose_separator(sample, prose)
    remarks.notes.append(
        _SEPARATOR_NOTES.get(separator) or msg("Separator: {mark}.", mark=quoted(separator))
    )
    is_quoted = all(line.startswith('"') for line in sample[1:])
    quoted_marks = {int(grid.line_numbers[row]) for row in marked if grid.rows[row][0] == '"'}
    grid = _split(replace(grid, separator=separator, quotes_first_column=is_quoted))
    grid = _without_padding_rows(grid)
    if marked:
        grid = drop_comments(grid, remarks, prose=prose, quoted_lines=quoted_marks)
    if not grid.rows:
        raise InputError(msg("The file has separators or comments but no values. Export it again."))
    return grid if prose else undo_alignment(grid, remarks)


def _unsplit_rows(text: list[str], skipped: int) -> Grid:
    """The lines that hold something, with a quoted cell's line breaks turned into spaces."""
    rows, numbers, last_lines = [], array("q"), {}
    lines = enumerate(islice(text, min(skipped, len(text)), None), skipped + 1)
    for number, line in lines:
        if '"' in line and _runs_on(line) and not _is_whole_row(text, number):
            parts = [line]
            for last, part in lines:
                parts.append(part)
                if part.count('"') % 2:
                    last_lines[number], line = last, " ".join(parts)
                    break
            else:
                raise InputError(
                    msg(
                        "A quotation mark on line {n} is never closed. Close or remove it.",
                        n=number,
                    )
                )
        elif not line or (not line[-1].isdigit() and _DECORATION.match(line)):
            continue
        rows.append(line)
        numbers.append(number)
    return Grid(rows, np.asarray(numbers, dtype=np.intp), last_lines=last_lines)


def _runs_on(line: str) -> bool:
    """An inch mark, as in 5", follows its text; an opening quote follows a separator."""
    if line.count('"') % 2 == 0 or (line[0] != '"' and line[0] != "@" and is_marked(line)):
        return False
    return bool(re.search(r'(^|[,;\t|]) *"', re.sub(r'"[^"]*"', "", line)))


def _is_whole_row(text: list[str], number: int) -> bool:
    """Tab-separated text is often written unquoted: then its neighbours have as many tabs."""
    tabs = {line.count("\t") for line in text[max(number - 2, 0) : number + 1] if line}
    return len(tabs) == 1 and tabs != {0}


def _sample(lines: list[str], marked: set[int]) -> list[str]:
    """The first line that is no comment, and others from all over."""
    plain = (
        [x for i, x in enumerate(lines) if i not in marked]
        if 0 < len(marked) < len(lines)
        else lines
    )
    longest = max(plain, key=len)
    limits.CELLS.check(max(map(longest.count, (*_DELIMITERS, " "))) + 1)
    return [line[:1_000_000] for line in spread(plain, 40 if len(longest) < 100_000 else 4)]


def _split(grid: Grid) -> Grid:
    """Without quotes, a plain delimiter can stay where it is."""
    separator = grid.separator
    if separator in _DELIMITERS and not any('"' in line for line in grid.rows):
        return replace(grid, joiner=separator)
    for index, line in enumerate(grid.rows):  # in place, so that a large file is not held twice
        grid.rows[index] = join_cells(line.replace(JOINER, " "), separator)
    return grid


def _without_padding_rows(grid: Grid) -> Grid:
    padding = grid.joiner + " \t\u3000"
    empty = {i for i, x in enumerate(grid.rows) if x[-1:] in padding and not x.lstrip(padding)}
    return grid.keep([i for i in range(len(grid.rows)) if i not in empty]) if empty else grid
