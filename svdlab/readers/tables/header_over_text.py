"""Finding the header of a table that may hold no number: the rows unlike the columns below."""

import re
from collections import Counter
from statistics import fmean, median

from svdlab.readers.tables.descriptions import are_units
from svdlab.readers.tables.grid import Grid, spread
from svdlab.readers.tables.header import Header
from svdlab.readers.tables.numbers import MISSING, NUMBER, parse_cell

_HEAD_ROWS, _INSPECTED_COLUMNS = 30, 100
# A run between spaces, or two characters of a script that has none. A URL is one word.
_WORD = re.compile(r"[\u3041-\u9fff]{1,2}|[^\s\u3000-\u9fff]+")
_DIGITS = re.compile(r"\d+")
_COMMON_NAME = re.compile(
    r"(?i)(.*[ _.])?(id|name|title|text|body|comments?|reviews?|answer|response|description|date|"
    r"timestamp|label|group|sample)|.*(番号|コード)|名前|本文|内容|回答|感想|自由記述|コメント|日付"
)
_QUESTION = re.compile(
    r"(?i).*([?？]|ください。?|下さい。?|[すん]か。?)( ?[(（].*)?|please .*|q\d+\b.*"
)


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


class _Column:
    """What a sample of a column's cells have in common."""

    def __init__(self, cells: list[str]) -> None:
        filled = [cell.strip() for cell in cells if parse_cell(cell)[1] > MISSING]
        self.is_full = len(filled) == len(cells)
        self.seen = Counter(filled)
        filled = filled or [""]
        self.words = fmean(map(count_words, filled))
        self.questions = sum(bool(_QUESTION.fullmatch(cell)) for cell in filled) / len(filled)
        self.holds_numbers = fmean(parse_cell(cell)[1] >= NUMBER for cell in filled) >= 0.6
        # Ids, dates and times have digits, though they are not numbers.
        digits = [_digits(cell) for cell in filled]
        is_coded = fmean(map(bool, digits)) >= 0.9 and self.words < 7
        self.digits = median(digits) if is_coded else 0
        self.skeletons = Counter(_DIGITS.sub("0", cell) for cell in filled)
        self.repeats = len(filled) > 3 and sum(n == 1 for n in self.seen.values()) < len(filled) / 5

    @property
    def is_typed(self) -> bool:
        return self.holds_numbers or self.digits > 0

    def votes(self, cell: str) -> int:
        """1 if the cell is unlike the column, -1 if it is like it, and 0 if it cannot be told."""
        kind = parse_cell(cell)[1]
        if kind <= MISSING:
            return 0
        if self.holds_numbers:
            return -1 if kind >= NUMBER else int(_digits(cell) < 3)
        if self.digits:
            is_usual = self.skeletons[_DIGITS.sub("0", cell)] > 0 and _digits(cell) > 0
            return 1 if 3 * _digits(cell) < self.digits and not is_usual else -1
        return -1 if self.seen[cell.strip()] > 1 else 0


def header_over_text(grid: Grid, width: int, known: re.Pattern[str] | None) -> Header:
    """`known` matches the column names that this kind of table tends to have."""
    head = range(min(len(grid.rows), _HEAD_ROWS))
    is_even = 2 * grid.counts.count(width) > len(grid.rows)
    wide = [row for row in head if not (is_even and _is_title(grid, row, width))] or [0]
    first = wide[0]
    # The upper rows may be a header, so they have a say only where there are few others.
    below = range(first + min(max((len(grid.rows) - first) // 3, 1), 4), len(grid.rows))
    sample = spread(below, 200)
    columns = [_Column(grid.column(i, sample)) for i in range(min(width, _INSPECTED_COLUMNS))]

    rows: list[int] = []
    for row in wide[: len(grid.rows) - 1]:
        cells = [cell.strip() for cell in grid.cells(row, len(columns))]
        if not (_continues(cells, columns) if rows else _names(cells, columns, known)):
            break
        rows = [row] if grid.follows_gap(row) and all(cells) else [*rows, row]
    if not rows:
        return Header([], first if any(column.is_typed for column in columns) else 0)
    return Header(rows, rows[-1] + 1)


def _is_title(grid: Grid, row: int, width: int) -> bool:
    """A title fills the first cell only, and a detail of the export the first two."""
    return bool(grid.cells(row, 1)[0]) and grid.filled_width(row) < min(width - 1, 3) + (width == 2)


def _names(cells: list[str], columns: list[_Column], known: re.Pattern[str] | None) -> bool:
    """Whether the first row names the columns."""
    pairs = list(zip(columns, cells, strict=False))
    votes = [column.votes(cell) for column, cell in pairs]
    familiar = sum(bool(_COMMON_NAME.fullmatch(x) or (known and known.fullmatch(x))) for x in cells)
    asked = sum(bool(_QUESTION.fullmatch(x)) and column.questions < 0.1 for column, x in pairs)
    if any(votes) or familiar:
        return sum(votes) + familiar + asked > 0 or (1 in votes and not cells[0])
    if asked:
        return True
    longest, name = max(pairs, key=lambda pair: pair[0].words)
    are_new = [cell not in column.seen for column, cell in pairs if column.repeats]
    if longest.words >= 3:
        is_short = 2 * count_words(name) <= longest.words and len(name.split()) <= 3
        return is_short or (all(cells) and any(are_new))
    return len(are_new) > 1 and all(are_new)


def _continues(cells: list[str], columns: list[_Column]) -> bool:
    """Whether a row under the names is a further header row."""
    pairs = list(zip(columns, cells, strict=False))
    votes = [column.votes(cell) for column, cell in pairs]
    # One odd cell may be a slip in the first row of data, unless the row reads as headings too.
    is_worded = any(_QUESTION.fullmatch(x) or _COMMON_NAME.fullmatch(x) for x in cells)
    if any(votes):
        against = votes.count(1) + (is_worded or are_units(cells))
        return against > max(1, 3 * votes.count(-1)) and 1 in votes
    # Sub-questions leave blank the id and the date that every answer has.
    always = [cell for column, cell in pairs if column.is_typed and column.is_full]
    return len(always) > 1 and not cells[0] and not any(always)


def _digits(cell: str) -> int:
    return sum(map(str.isdigit, cell[:200]))
