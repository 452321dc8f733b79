"""Splitting a line into cells, and finding out what separates them."""

import csv
import re
from collections import Counter

from svdlab.readers.tables.numbers import is_number

JOINER = "\x1f"  # the ASCII unit separator, which stands in once quotes are resolved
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


def choose_separator(sample: list[str], prose: bool) -> str:
    """The separator that gives even rows and leaves the most digits inside numbers.

    JOINER, which splits nothing, if the text is one column.
    """
    text = "".join(sample).replace("\u3000", " ")
    scores = {mark: _score(sample, mark, prose) for mark in _WEIGHTS if mark in text}
    splitting = [mark for mark, (_, score) in scores.items() if score > 0]
    return max(splitting, key=scores.__getitem__, default=JOINER)


def _score(sample: list[str], separator: str, prose: bool) -> tuple[bool, float]:
    widths: Counter[int] = Counter()
    inside = digits = most_numbers = words = 0
    lines = [line for line in sample if prose or re.search(r"\d", line)] or sample
    for position, line in enumerate(lines):
        joined = join_cells(line, separator).rstrip(JOINER + " ")
        cells = joined.split(JOINER, _INSPECTED_CELLS)[:_INSPECTED_CELLS]
        numbers = [cell for cell in cells if is_number(cell)]
        widths[joined.count(JOINER) > 0 and join_cells(line, separator).count(JOINER)] += 1
        most_numbers = max(most_numbers, len(numbers))
        words += (len(cells) - len(numbers)) * (position > 0 or len(lines) == 1)
        inside += sum(map(str.isdigit, "".join(numbers)))
        digits += sum(map(str.isdigit, "".join(cells)))
    split = len(lines) - widths.pop(0, 0)
    # Ragged rows are the file's fault, so being split at all counts as well as being even.
    evenness = (split + max(widths.values(), default=0)) / (2 * len(lines))
    weight = 0.3 if separator == " " and most_numbers < 2 else _WEIGHTS[separator]
    flawless = evenness == 1 and not words and inside > 0
    return flawless, weight * evenness**2 * (1 if prose else inside / max(digits, 1) + 0.02)
