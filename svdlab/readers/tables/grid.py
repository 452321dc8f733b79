"""Text to rows of cells: separators, quotes, comments and alignment."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise
from typing import TypeVar

import numpy as np

from svdcore import InputError
from svdlab import limits
from svdlab.readers.options import SEPARATORS, Overrides, Remarks
from svdlab.readers.tables.numbers import MISSING_MARKS, is_number
from svdlab.readers.tables.separators import JOINER, choose_separator, join_cells
from svdlab.wording import counted, quoted

T = TypeVar("T")
Lines = dict[int, str]  # by line number

_DELIMITERS = (",", ";", "\t", "|")
_COMMENT = re.compile(r"\s*(#+|%+|//)\s*")
# Code fences, Excel's separator hint, and the rules of Markdown and plain-text tables.
_DECORATION = re.compile(r"\s*+(```.*|sep=.|(?=[-|:+ ]*+$).*---.*|={3}[= ]*)$")
_MATLAB_SCALE = re.compile(r"\s*1\.0e[-+]\d+ \*\s*")
_SPREADSHEET_ERRORS = tuple(mark.upper() for mark in MISSING_MARKS if mark.startswith("#"))


@dataclass
class Grid:
    """The non-blank rows, each kept as one string: far smaller than a list of cells."""

    rows: list[str]
    line_numbers: list[int]
    joiner: str = JOINER
    separator: str = ""
    quotes_first_column: bool = False
    counts: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.counts = _cell_counts(self.rows, self.joiner)

    def cells(self, row: int) -> list[str]:
        return self.rows[row].split(self.joiner)

    def filled_width(self, row: int) -> int:
        return self.rows[row].rstrip(self.joiner + " ").count(self.joiner) + 1

    def column(self, index: int, rows: range | list[int]) -> list[str]:
        return [
            self.rows[row].split(self.joiner, index + 1)[index] if index < self.counts[row] else ""
            for row in rows
        ]

    def follows_gap(self, row: int) -> bool:
        return row > 0 and self.line_numbers[row] > self.line_numbers[row - 1] + 1

    def place(self, row: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.line_numbers[row]}"


def _cell_counts(rows: list[str], joiner: str) -> list[int]:
    if not rows or not 800 < len(rows[len(rows) // 2]) < 20_000:
        return [row.count(joiner) + 1 for row in rows]
    # On long rows numpy counts twice as fast, in batches that stay in cache.
    counts: list[int] = []
    for start in range(0, len(rows), 64):
        batch = rows[start : start + 64]
        marks = np.frombuffer("".join(batch).encode("ascii", "replace"), np.uint8) == ord(joiner)
        bounds = pairwise(accumulate(map(len, batch), initial=0))
        counts += [int(np.count_nonzero(marks[a:b])) + 1 for a, b in bounds]
    return counts


def spread(items: list[T], count: int) -> list[T]:
    """About `count` items, evenly spaced from the first."""
    return items[:: max(1, len(items) // count)]


def split_lines(
    text: list[str], overrides: Overrides, remarks: Remarks, *, prose: bool = False
) -> Grid:
    """In a table of `prose`, no line is a comment and numbers say nothing about the separator."""
    lines = _lines(text, overrides.skip_rows or 0)
    if scaled := next(
        (n for n in islice(lines, 3) if _MATLAB_SCALE.fullmatch(lines[n][:40])), None
    ):
        raise InputError(
            f"Line {scaled} is MATLAB's common factor for rounded values. Print the matrix after "
            "'format long g', or save it with writematrix."
        )
    marked = {
        n: line
        for n, line in lines.items()
        if not (prose or line[0].isalnum()) and _is_marked(line)
    }
    unmarked = [line for n, line in lines.items() if n not in marked] or list(lines.values())
    if not unmarked:
        raise InputError("No rows are left to read. Check the file, or skip fewer lines.")
    limits.CELLS.check(_fewest_cells(unmarked[-1]))
    sample = spread(unmarked, 40 if len(unmarked[-1]) < 100_000 else 4)
    separator = overrides.separator or choose_separator(
        [line[:1_000_000] for line in sample], prose
    )
    names = {JOINER: "none", **{mark: name for name, mark in SEPARATORS.items()}}
    remarks.notes.append(f"Separator: {names.get(separator) or quoted(separator)}.")

    joiner = separator
    if separator not in _DELIMITERS or any('"' in line for line in text):
        joiner = JOINER
        lines = {n: join_cells(line.replace(JOINER, " "), separator) for n, line in lines.items()}
    if marked:
        _resolve_comments(lines, marked, separator, joiner, remarks)
    padding = joiner + " \t\u3000"
    lines = {n: line for n, line in lines.items() if line[-1:].isdigit() or line.lstrip(padding)}
    if not lines:
        raise InputError("The file has separators or comments but no values. Export it again.")
    if separator in "\t ":
        _undo_alignment(lines, separator, joiner, remarks)
    quoted_labels = all(line.startswith('"') and line.count('"') < 8 for line in sample[1:])
    return Grid(list(lines.values()), list(lines), joiner, separator, quoted_labels)


def _fewest_cells(line: str) -> int:
    return max(line.count(mark) for mark in _DELIMITERS) + 1


def _lines(text: list[str], skipped: int) -> Lines:
    """The lines that hold something, with a quoted cell's line breaks turned into spaces."""
    lines: Lines = {}
    pending: list[str] = []
    start = 0
    for number, line in enumerate(text[skipped:], skipped + 1):
        odd = '"' in line and line.count('"') % 2 == 1
        if pending:
            pending.append(line)
            if odd:
                lines[start], pending = " ".join(pending), []
        elif (
            odd and _opens_quote(line) and not _is_marked(line) and not _is_whole_row(text, number)
        ):
            pending, start = [line], number
        elif line and (line[-1].isdigit() or not (line.isspace() or _DECORATION.match(line))):
            lines[number] = line
    if pending:
        raise InputError(f"A quotation mark on line {start} is never closed. Close or remove it.")
    return lines


def _is_whole_row(text: list[str], number: int) -> bool:
    """Tab-separated text is often written unquoted: then its neighbours have as many tabs."""
    tabs = {line.count("\t") for line in text[max(number - 2, 0) : number + 1] if line}
    return len(tabs) == 1 and tabs != {0}


def _opens_quote(line: str) -> bool:
    """An inch mark, as in 5", follows its text; an opening quote follows a separator."""
    unpaired = re.sub(r'"[^"]*"', "", line)
    return bool(re.search(r'(^|[,;\t|]) *"', unpaired))


def _is_marked(line: str) -> bool:
    return bool(_COMMENT.match(line)) and not line.lstrip().upper().startswith(_SPREADSHEET_ERRORS)


def _resolve_comments(
    lines: Lines, marked: Lines, separator: str, joiner: str, remarks: Remarks
) -> None:
    """Drop comments. A row such as "% change,1,2" stays, and so does numpy's "# x,y" header."""
    plain = [n for n in lines if n not in marked] or list(lines)
    typical, first = (lines[n].split(joiner) for n in (plain[len(plain) // 2], plain[0]))
    dropped = 0
    for number, line in marked.items():
        cells = lines[number].split(joiner)
        filled = [cell for cell in cells[1:] if cell.strip()]
        is_row = len(cells) == len(typical) and not is_number(typical[0]) and _numeric(filled)
        bare = join_cells(_COMMENT.sub("", line, count=1), separator).split(JOINER)
        is_header = number == plain[0] - 1 and len(bare) == len(first) > 1 and _numeric(first[1:])
        if is_header and not is_row and not any(map(is_number, bare)):
            lines[number] = joiner.join(bare)
        elif not is_row:
            del lines[number]
            dropped += 1
    if inside := [
        n for n in marked if plain[0] < n < plain[-1] and n + 1 in marked and n not in lines
    ]:
        remarks.doubts.append(
            f"Comments from line {inside[0]} on interrupt the rows, which were read as one table. "
            "If they start another, keep one table to a file."
        )
    if dropped:
        remarks.notes.append(f"Skipped {counted(dropped, 'comment line')}.")


def _numeric(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells[:50])) > len(cells[:50])


def _undo_alignment(lines: Lines, separator: str, joiner: str, remarks: Remarks) -> None:
    """Even out rows that are ragged only because they were laid out for the eye."""
    rows = {n: line for n, line in lines.items() if re.search(r"\d", line)}
    if len({line.count(joiner) for line in rows.values()}) < 2:
        return
    if separator == "\t":
        packed = {n: re.sub(f"{joiner}+", joiner, x.strip(joiner)) for n, x in lines.items()}
        # A header as wide as the widest row shows that the empty cells are real.
        top = next(iter(lines.values()))
        is_ruled = joiner * 2 not in top and top.count(joiner) == max(
            x.count(joiner) for x in lines.values()
        )
        if not is_ruled and len({packed[n].count(joiner) for n in rows}) == 1:
            lines.update(packed)
            remarks.notes.append("Repeated tabs only align the columns: they are not empty cells.")
        return
    cells = {n: line.split(joiner) for n, line in rows.items()}
    cells = {n: row for n, row in cells.items() if not is_number(row[0]) and is_number(row[-1])}
    tails = Counter(_number_tail(row) for row in cells.values())
    if 2 * len(cells) <= len(rows):
        return
    width = tails.most_common(1)[0][0]
    names = {n: row[:-width] for n, row in cells.items() if _number_tail(row) >= width}
    if any(len(name) > 1 and not is_number(name[-1]) for name in names.values()):
        lines.update({n: joiner.join([" ".join(x), *cells[n][-width:]]) for n, x in names.items()})
        remarks.notes.append("Words before the numbers of a row are one label.")
        if numbered := [name for name in names.values() if is_number(name[-1])]:
            remarks.doubts.append(
                f"{quoted(' '.join(numbered[0]))} was read as a row label, though it ends in a "
                "number. If that is a value, the row is too long: correct the file."
            )


def _number_tail(cells: list[str]) -> int:
    """How many cells at the end of a row are numbers or missing marks."""
    for count, cell in enumerate(reversed(cells)):
        if not is_number(cell) and cell.lower() not in MISSING_MARKS:
            return count
    return len(cells) - 1
