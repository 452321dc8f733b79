"""Splitting a line into cells, and finding out what separates them."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from svdlab.readers.tables.grid import JOINER
from svdlab.readers.tables.numbers import is_number

# Tabs and semicolons are seldom anything else; commas and spaces also live inside cells.
_WEIGHTS = {"\t": 4.0, "::": 4.0, ";": 3.0, "|": 1.5, ",": 1.0, "，": 1.0, "、": 0.95, " ": 0.9}
_TOKEN = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_INSPECTED_CELLS = 30


def join_cells(line: str, separator: str) -> str:
    """The line with its quotes resolved and JOINER between its cells."""
    if separator == " ":
        if '"' not in line:
            return JOINER.join(line.split())
        return JOINER.join(
            bare or inside.replace('""', '"') for inside, bare in _TOKEN.findall(line)
        )
    if separator == "::" or '"' not in line:
        return line.replace(separator, JOINER)
    # Quotes usually end with the labels, and the numbers after them need no csv parser.
    cut = line.find(separator, line.rindex('"'))
    head, rest = (line, "") if cut < 0 else (line[:cut], line[cut:])
    try:
        cells = next(csv.reader([head], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell past the csv module's size limit
        cells = [cell.replace('""', '"').strip('"') for cell in _long_cells(head, separator)]
    return JOINER.join(cells) + rest.replace(separator, JOINER)


def _long_cells(line: str, separator: str) -> list[str]:
    mark = re.escape(separator)
    return re.findall(f'(?:^|{mark})((?:"[^"]*")+|[^{mark}]*)', line)


class _Merit(NamedTuple):
    """How well a separator splits some lines. An earlier field outranks the later ones."""

    leaves_only_numbers: bool
    gives_a_table: bool
    score: float


def choose_separator(sample: list[str], prose: bool) -> str:
    """The separator that gives even rows, or else leaves the most digits inside numbers.

    JOINER, which splits nothing, if the text is one column.
    """
    text = "".join(sample).replace("\u3000", " ")
    merits = {mark: _merit(sample, mark, prose) for mark in _WEIGHTS if mark in text}
    splitting = [mark for mark, merit in merits.items() if merit.score > 0]
    return max(splitting, key=merits.__getitem__, default=JOINER)


def _with_numbers(sample: list[str]) -> list[str]:
    """Settings may outnumber the rows. They are mostly letters, and a row is mostly digits."""
    lines = [line for line in sample if re.search(r"\d", line)] or sample
    rows = [x for x in lines if sum(map(str.isdigit, x[:200])) > 2 * sum(map(str.isalpha, x[:200]))]
    return rows if 4 < len(rows) < len(lines) / 2 else lines


def _merit(sample: list[str], separator: str, prose: bool) -> _Merit:
    lines = sample if prose else _with_numbers(sample)
    joined = [join_cells(line, separator) for line in lines]
    rows = [
        x.rstrip(JOINER + " ").split(JOINER, _INSPECTED_CELLS)[:_INSPECTED_CELLS] for x in joined
    ]
    numbers = [[cell for cell in row if is_number(cell)] for row in rows]
    # Separators with nothing after them are padding, unless the first line names those columns.
    names = join_cells(sample[0], separator).split(JOINER)
    named_width = len(names) - 1 if len(names) > 1 and all(names) else None
    widths = Counter(
        x.count(JOINER)
        for x, row in zip(joined, rows, strict=True)
        if len(row) > 1 or x.count(JOINER) == named_width
    )
    width, even = widths.most_common(1)[0] if widths else (0, 0)
    # Ragged rows are the file's fault, so being split at all counts as well as being even.
    evenness = (widths.total() + even) / (2 * len(lines))
    most_numbers, in_numbers = max(map(len, numbers)), _digits(numbers) / max(_digits(rows), 1)

    is_punctuation = separator in " 、" and (prose or most_numbers < 2)
    weight = 0.3 if is_punctuation and separator == " " else _WEIGHTS[separator]
    body = slice(len(lines) > 1, None)
    only_numbers = evenness == 1 and rows[body] == numbers[body] and in_numbers > 0
    # Even rows may be chance, unless the header agrees, or tabs or semicolons set numbers apart.
    has_header = len(names) == width + 1 and not any(map(is_number, names[:_INSPECTED_CELLS]))
    is_confirmed = has_header or (separator in "\t;" and most_numbers > 0)
    is_table = even >= 0.9 * len(lines) and is_confirmed and not is_punctuation
    score = weight * evenness**2 * (1 if prose else in_numbers + 0.02)
    return _Merit(only_numbers, is_table, score)


def _digits(rows: list[list[str]]) -> int:
    return sum(sum(map(str.isdigit, "".join(row))) for row in rows)
