"""Points for each line at a table's edge: above 0 if it is no row, and below 0 if it is one."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from svdlab.readers.tables import descriptions
from svdlab.readers.tables.numbers import BLANK, MISSING, WORD
from svdlab.readers.tables.numbers_as_names import for_years, points_as_names
from svdlab.readers.tables.pattern import Line, RowPattern, TextColumn, count_digits
from svdlab.roles import series
from svdlab.roles.profile import SENTENCE, count_words
from svdlab.roles.vocabulary import means

ROW = -3.0  # a line that is like the rows in every cell
_SPARSE_ROW = -0.5  # the least that it costs to lose a line that could be a row
_RAGGED = -0.1  # a line that could not, and that nothing explains
_NOTE = 1.0  # a title, a setting or a footnote
_ODD_CELL = 2.0  # a word where the column has numbers, ids or dates; or a familiar heading
_SECOND_HEADER = -2.5  # under a header, one odd cell is a slip in the first row
_SEEN_LEVEL = -0.25  # a name may also be a level, as breakfast is above Not.breakfast
_MOST_ODD_CELLS = 12
_LONGEST_PREAMBLE = 30  # lines
_COLONS = (":", "：", "=")


class Score(NamedTuple):
    """What a line would be if it were no row. An `aside` holds numbers, as a total does."""

    points: float
    part: Literal["names", "note", "aside", "description"]
    line: Line


def score_above(pattern: RowPattern, row: int, above: Sequence[Score], headings: str) -> Score:
    """`above` has the scores of the lines before this one."""
    line = pattern.line(row)
    names = [score.line for score in above if score.part == "names" and score.points > 0]
    is_prose = pattern.grid.separator == " " and any(x.endswith(":") for x in line.cells.values())
    if is_prose and _counts(pattern, line)[1]:
        return Score(_NOTE, "note", line)
    if _is_caption(pattern, line) or (not names and _is_in_preamble(pattern, row)):
        return Score(_NOTE, "note", line)
    if not names and _lacks_corner(pattern, line):
        line = line.shifted()
    if names and line.filled > 1 and descriptions.describes(line, pattern):
        return Score(-ROW, "description", line)
    if not pattern.fits(line) or (line.filled == 1 < pattern.used and line.kinds[0] == WORD):
        # pandas and statistics offices name the labels on a line of their own, under the header.
        if names and line.filled == 1 and (len(names) > 1 or means(line.label, "corner")):
            return Score(_NOTE, "note", line)
        return Score(_as_note(pattern, line, is_under_names=bool(names)), "note", line)
    numbers, words = _counts(pattern, line)
    if words > numbers or not numbers:
        if names:
            return Score(_as_further_names(pattern, line, names, headings), "names", line)
        return Score(_as_first_names(pattern, line, headings), "names", line)
    if _is_marked(pattern, line) or (names and _describes_columns(pattern, line)):
        return Score(_NOTE, "aside", line)
    return _score_numbers(pattern, line, names, is_first=all(x.points > ROW / 2 for x in above))


def _is_caption(pattern: RowPattern, line: Line) -> bool:
    """The unit of a whole table stands alone above it, often at the right."""
    cells = list(filter(None, line.cells.values()))
    is_alone = len(cells) == 1 < pattern.used - 1 and not line.numbers
    return is_alone and cells[0].lower().startswith(("(", "（", "[", "単位", "unit"))


def _is_in_preamble(pattern: RowPattern, row: int) -> bool:
    """Whether only names and their values stand from here to a blank line, or to the header."""
    for other in range(row, len(pattern.grid.rows))[:_LONGEST_PREAMBLE]:
        line = pattern.line(other)
        is_pair = line.kinds[0] == WORD and line.filled <= 2 < pattern.used
        if not (is_pair or (line.label.endswith(_COLONS) and line.cells.get(1, "")[-1:] != ":")):
            # One pair of words may be a group's name, above the names of its columns.
            is_group = other == row + 1 and not pattern.line(row).numbers
            return other > row and not is_group and is_header(pattern, line)
        if pattern.follows_gap(other + 1):
            return True
    return False


def _score_numbers(pattern: RowPattern, line: Line, names: list[Line], is_first: bool) -> Score:
    """The first line of numbers may name the columns, if no line above has done so."""
    signs = 0.0
    is_first &= len(line.numbers) < 3 or len(set(line.numbers.values())) > 1
    if is_first and _name_every_column(pattern, names):
        signs = min(for_years(line, pattern, must_be_ordered=True), _NOTE - ROW)
    elif is_first:
        signs = points_as_names(line, pattern)
    if signs + ROW <= 0 and _is_setting(pattern, line):
        return Score(_NOTE, "aside", line)
    if not signs:
        return Score(_as_row(pattern, line), "aside", line)
    is_over_numbers = line.kinds[0] == WORD and not pattern.has_labels
    return Score(signs + (_SPARSE_ROW if is_over_numbers else ROW), "names", line)


def score_below(pattern: RowPattern, row: int, is_matrix: bool) -> Score:
    """In a table of text, only lines with numbers can be told from rows."""
    line = pattern.line(row)
    if _sums_up(pattern, line, is_matrix):
        return Score(_NOTE, "aside", line)
    if not (is_matrix and pattern.numeric) and not line.numbers:
        is_odd = line.filled == 1 and not pattern.has_lone_cells
        return Score(_RAGGED if is_odd else ROW, "note", line)
    if not pattern.fits(line):
        return Score(_as_note(pattern, line, is_under_names=False), "note", line)
    if _counts(pattern, line)[0]:
        is_setting = is_matrix and _is_setting(pattern, line)
        return Score(_NOTE if is_setting else _as_row(pattern, line), "aside", line)
    has_marks = MISSING in line.kinds.values()
    is_odd = line.kinds[0] == WORD and not (pattern.has_labels or has_marks)
    is_note = is_matrix and (is_odd or (line.filled <= 2 and reads_as_footnote(line.label)))
    return Score(_NOTE if is_note else _SPARSE_ROW, "note", line)


def is_header(pattern: RowPattern, line: Line) -> bool:
    """Whether a line among the rows could head a table of its own."""
    numbers, words = _counts(pattern, line)
    are_years = series.are_years(np.array(list(line.numbers.values())))
    is_wide = line.filled >= min(pattern.used, 2)
    return is_wide and (words > numbers or (are_years and for_years(line, pattern) > 0))


def heads_rows(pattern: RowPattern, line: Line, is_apart: bool) -> bool:
    """Unless a gap or a title sets it apart, it takes a different word over each number."""
    has_rows = len(pattern.line(line.row + 1).numbers) >= min(2, len(pattern.numeric))
    if is_apart:
        return (has_rows and is_header(pattern, line)) or starts_table(pattern, line.row)
    if pattern.has_labels and line.label and not means(line.label, "corner"):
        return False  # a row whose measurements failed
    words = {line.cells.get(place) for place in pattern.numeric}
    return has_rows and _counts(pattern, line)[1] == len(pattern.numeric) == len(words) > 1


def starts_table(pattern: RowPattern, row: int) -> bool:
    """Whether a line of words stands above three rows of its own width that end in numbers."""
    if (line := pattern.line(row)).numbers or line.filled == 1:
        return False
    below = map(pattern.line, range(row + 1, len(pattern.grid.rows))[:3])
    return sum(x.filled == line.filled and x.filled - 1 in x.numbers for x in below) == 3


def _counts(pattern: RowPattern, line: Line) -> tuple[int, int]:
    """The numbers and the words in the columns of numbers. A cell such as <0.1 is a number."""
    words = [line.cells[x] for x in pattern.numeric if line.kinds.get(x) == WORD]
    censored = sum(cell.startswith("<") or means(cell, "censored") for cell in words[:20])
    numbers = len(line.numbers.keys() - pattern.texts)
    if not numbers and censored < len(words):  # among names, "<18" is one too
        return 0, len(words)
    return numbers + censored, len(words) - censored


def _as_row(pattern: RowPattern, line: Line) -> float:
    """The fuller a line, the more it costs to lose. A label unlike the others lowers that."""
    points = ROW * _counts(pattern, line)[0] / max(len(pattern.numeric), 1)
    if not pattern.has_labels and line.kinds[0] == WORD:
        return _SPARSE_ROW
    if pattern.has_labels and pattern.texts[0].agrees(line.label) < 0:
        points += _NOTE
    return min(max(points, ROW), _SPARSE_ROW)


def _as_note(pattern: RowPattern, line: Line, is_under_names: bool) -> float:
    """A line of another width, or with a label alone."""
    if not line.numbers:
        if not is_under_names:
            return _NOTE if pattern.is_typed else _RAGGED
        may_be_row = not pattern.numeric or (pattern.has_labels and pattern.fits(line))
        return _SPARSE_ROW if may_be_row else _NOTE
    if is_under_names and pattern.has_labels:  # it may be a row that was cut short
        return _RAGGED
    rows, stated = len(pattern.grid.rows) - line.row - 1, list(line.numbers.values())
    states_shape = stated in ([rows, pattern.used], [rows, pattern.used - 1])
    is_note = states_shape or _is_setting(pattern, line) or reads_as_footnote(line.label)
    return _NOTE if is_note else _RAGGED


def _texts(pattern: RowPattern, line: Line) -> list[tuple[TextColumn, str]]:
    """The line's cells in the columns of text, each with its column."""
    filled = (place for place in pattern.texts if line.kinds.get(place, BLANK) > MISSING)
    return [(pattern.texts[place], line.cells[place]) for place in filled]


def _count_familiar(texts: list[tuple[TextColumn, str]], headings: str) -> int:
    """The cells that are common headings, or questions above answers."""

    def is_familiar(column: TextColumn, cell: str) -> bool:
        if descriptions.is_question(cell):
            return not any(map(descriptions.is_question, list(column.seen)[:10]))
        return column.seen[cell] < 2 and means(cell, headings)

    return sum(is_familiar(column, cell) for column, cell in texts)


def _as_first_names(pattern: RowPattern, line: Line, headings: str) -> float:
    texts, (numbers, words) = _texts(pattern, line), _counts(pattern, line)
    agreement = [column.agrees(cell) for column, cell in texts]
    if words:
        return _ODD_CELL * min(words - numbers + agreement.count(-1), _MOST_ODD_CELLS)
    points = _ODD_CELL * (_count_familiar(texts, headings) - sum(agreement)) - _NOTE
    if not line.label and len(texts) == pattern.used - 1 and pattern.numeric == [0]:
        points += _ODD_CELL * series.is_counter(pattern.first_column(line))  # above an index
    # Where no cell has a type: levels that their columns never hold, and a name over sentences.
    for column, cell in texts:
        points += _SEEN_LEVEL if column.seen[cell] else min(column.surprise / 2, _ODD_CELL)
    if texts:
        column, name = max(texts, key=lambda pair: pair[0].words)
        is_short = 2 * count_words(name) <= column.words and len(name.split()) <= SENTENCE
        points += _ODD_CELL * (column.words >= SENTENCE and is_short and not column.seen[name])
    return points


def _as_further_names(pattern: RowPattern, line: Line, names: list[Line], headings: str) -> float:
    """Units, sub-questions and a sample's particulars stand under the names."""
    if any(line.cells == other.cells for other in names):
        return ROW  # a header that comes again stands among the rows
    texts, (numbers, words) = _texts(pattern, line), _counts(pattern, line)
    if len({line.cells.get(place) for place in pattern.numeric}) == 1:
        words = min(words, 2)  # one word throughout may mark a failed measurement
    odd = words - numbers - sum(column.agrees(cell) for column, cell in texts)
    lacks_label = not line.label and (not pattern.has_labels or pattern.texts[0].is_full)
    if odd > 0:
        is_worded = lacks_label or descriptions.are_units(list(line.cells.values()))
        is_worded = is_worded or _count_familiar(texts, headings) > 0
        return _ODD_CELL * (min(odd, _MOST_ODD_CELLS) + is_worded) + _SECOND_HEADER
    # A sub-question leaves blank the id and the date that every answer has.
    always = [x for x, column in pattern.texts.items() if column.digits and column.is_full]
    always += [x for x in pattern.numeric if all(x in row.numbers for row in pattern.sample)]
    if lacks_label and len(always) > 1 and not any(line.cells.get(place) for place in always):
        return _NOTE
    return _SPARSE_ROW if pattern.numeric and not odd else ROW


def _lacks_corner(pattern: RowPattern, line: Line) -> bool:
    """R and pandas leave out the cell above the row names."""
    if line.filled != pattern.used - 1 or line.count >= pattern.width:
        return False
    first, own = pattern.first_column(line), np.array(list(line.numbers.values()))
    has_names = pattern.has_labels or pattern.grid.quotes_first_column
    if 2 * len(own) > line.filled:
        may_be_names = 0 in line.numbers or pattern.grid.quotes_first_column
        is_index = own[0] == 0 and series.is_counter(own) and series.is_counter(first)
        return is_index or (has_names and may_be_names and series.are_distinct(own))
    if has_names:
        return pattern.is_typed or pattern.width == pattern.usual_width > 2
    is_key = series.is_whole(first) and series.are_distinct(first) and pattern.grid.separator != " "
    return pattern.used > 2 and (series.is_counter(first) or (is_key and not pattern.fits(line)))


def _name_every_column(pattern: RowPattern, names: Sequence[Line]) -> bool:
    """Group names leave blanks or repeats, which only a further header row can tell apart."""
    if len(names) != 1:
        return bool(names)
    cells = [names[0].cells.get(place, "") for place in pattern.numeric if place]
    return not cells or (all(cells) and 4 * len(set(cells)) > 3 * len(cells))


def _is_setting(pattern: RowPattern, line: Line) -> bool:
    """A name and its values. A colon follows the name, or it stands beside another like it."""

    def is_named(other: Line) -> bool:
        is_odd = not (pattern.has_labels and pattern.fits(other))
        return other.kinds[0] == WORD and is_odd and not count_digits(other.label)

    if any(column.seen[cell] > 2 for column, cell in _texts(pattern, line)):
        return False
    if line.cells.get(1) in _COLONS:
        return True
    others = (x for x in pattern.around(line) if x.numbers or x.filled == 1)
    return is_named(line) and any(is_named(x) and x.label != line.label for x in others)


def _describes_columns(pattern: RowPattern, line: Line) -> bool:
    """A row under the names may give each column's class, its number, or another annotation."""
    if not pattern.has_labels:
        return False
    labels, is_long = pattern.texts[0], len(pattern.grid.rows) - line.row > 5
    own = np.array([line.numbers[x] for x in pattern.numeric if x in line.numbers])
    are_classes = series.is_whole(own) and 2 * len(set(own)) <= len(own) + 1
    if is_long and are_classes and labels.seen[line.label] < 2 and means(line.label, "trait"):
        return True
    # Printed tables count 1, 2, 3 under the names, with a digit or a letter above the labels.
    is_counted = len(own) > 2 and series.is_counter(own - (0 in line.numbers))
    if is_long and is_counted and len(line.label) < 2 < len(pattern.line(line.row + 1).label):
        return True
    # An annotation of the columns has nothing to say under the annotations of the rows.
    lower = pattern.sample[len(pattern.sample) // 2 :]
    between = [place for place in pattern.texts if 0 < place < min(pattern.numeric, default=0)]
    is_silent = all(line.kinds[x] <= MISSING < min(row.kinds[x] for row in lower) for x in between)
    below = map(pattern.line, range(line.row + 1, len(pattern.grid.rows))[:_MOST_ODD_CELLS])
    return bool(between) and is_silent and any(is_header(pattern, other) for other in below)


def _is_marked(pattern: RowPattern, line: Line) -> bool:
    """Programs set their own rows apart, as in __ambiguous, unless the table is made of such."""

    def is_reserved(label: str) -> bool:
        bare = label.lstrip("_;>*$~")  # a mark at both ends is emphasis
        has_mark = bare != label and bare[:1].isalpha() and label[0] != label[-1]
        return has_mark or label.endswith(_COLONS) or means(label, "leftover")

    if not is_reserved(line.label):
        return False
    return sum(is_reserved(row.label) for row in pattern.sample) < 0.6 * len(pattern.sample)


def summary_place(line: Line) -> int | None:
    """Where a line is called a total."""
    places = (x for x in (0, 1, 2, line.count - 1) if line.kinds.get(x) == WORD)
    return next((place for place in places if means(line.cells[place], "total")), None)


def _sums_up(pattern: RowPattern, line: Line, is_matrix: bool) -> bool:
    place = summary_place(line)
    if not is_matrix:  # a spreadsheet's total: that word, blanks and numbers
        kinds = list(line.kinds.values())
        return place == 0 and kinds.count(WORD) == 1 and BLANK in kinds
    if place is not None:  # "Average" may also be an answer like others
        return place not in pattern.texts or pattern.texts[place].seen[line.cells[place]] < 3
    # Max may be a person, so a statistic needs another beside it.
    alike = sum(means(other.caption, "statistic", "total") for other in pattern.around(line))
    return (alike > 1 and means(line.caption, "statistic")) or _is_marked(pattern, line)


def reads_as_footnote(label: str) -> bool:
    is_sentence = label.count(" ") >= 4 or any(sign in label for sign in _COLONS)
    return is_sentence or label.startswith(tuple("*†‡※©(（[")) or means(label, "footnote")
