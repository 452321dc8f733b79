"""Which columns are labels, groups and numbers."""

import re
from dataclasses import dataclass

import numpy as np

from svdcore import InputError
from svdcore.arrays import Mask
from svdlab.readers import patterns
from svdlab.readers.cells import Cells
from svdlab.readers.numbers import FRACTION, NUMBER, WORD, clean_label
from svdlab.readers.options import Overrides, Report, find_named
from svdlab.readers.rows import Layout
from svdlab.wording import listed, quoted

_MOST_TEXT_COLUMNS = 50
_NUMBER_WITH_EXTRAS = re.compile(r"[<>≤≥~±]? ?[-+]?\d[\d.,]*( ?[^\d\s/:.,_-].{0,9}|( [\d.,-]+)+)?")


@dataclass(frozen=True)
class Roles:
    """`names` covers every column of the file; `texts` holds the label and text columns."""

    names: list[str]
    numbers: list[int]
    labels: list[int]
    texts: dict[int, list[str]]


def assign_roles(cells: Cells, layout: Layout, overrides: Overrides, report: Report) -> Roles:
    kinds = cells.kinds[layout.body]
    numbers, words = (mask.sum(axis=0, dtype=np.int32) for mask in (kinds >= NUMBER, kinds == WORD))
    given = layout.names or [""] * cells.width
    names = [name or str(index + 1) for index, name in enumerate(given)]
    is_text = words > numbers
    # An empty column counts if it has a name, or lies between columns that do count.
    present = (numbers + words > 0) | np.array([name not in ("", "Unnamed: 0") for name in given])
    if not layout.names:
        present |= (kinds > 0)[:10].all(axis=0)
    if not present.any():
        raise InputError("The rows below the header are empty. Check the file.")

    is_data = present & ~is_text
    chosen = [find_named(wanted, names, "column") for wanted in overrides.columns or []]

    def text_of(column: int) -> list[str]:
        return [clean_label(cell) for cell in cells.grid.column(column, layout.body)]

    texts = {int(c): text_of(int(c)) for c in np.flatnonzero(is_text)[:_MOST_TEXT_COLUMNS]}
    if overrides.label_columns is not None:
        labels = list(range(min(overrides.label_columns, cells.width)))
        keys = labels
    else:
        first = int(np.argmax(present))
        may_be_key = not is_text[first] and first not in chosen
        keys = [first] if may_be_key and _is_key(cells, layout, first, is_data, report) else []
        labels = _label_columns(texts, keys, first)
    texts |= {column: text_of(column) for column in {*keys, *labels} if column not in texts}

    used = chosen or [int(column) for column in np.flatnonzero(is_data) if column not in keys]
    if not chosen:
        used = [c for c in used if c == used[0] or not _is_serial(cells, layout, c, report)]
        for column in set(texts).difference(keys, labels[:1] if labels[:1] == [0] else []):
            _doubt_text(names[column], texts[column], int(numbers[column]), report)
    if not numbers[used].any():
        raise InputError("No column of numbers is left. Choose other columns, or fewer labels.")

    report.notes.append(f"Row labels: {_named(names, labels) or 'none'}.")
    if left_out := sorted(set(map(int, np.flatnonzero(present))).difference(used, labels)):
        report.notes.append(f"Left out of the matrix: {_named(names, left_out)}.")
    if unnamed := [c for c in range(min(used), max(used)) if not present[c]]:
        report.notes.append(f"Dropped for having no name and no values: {_named(names, unnamed)}.")
    return Roles(names, used, labels, texts)


def _named(names: list[str], columns: list[int]) -> str:
    return listed(
        f"column {c + 1}" if names[c] == str(c + 1) else quoted(names[c]) for c in columns
    )


def _is_key(cells: Cells, layout: Layout, column: int, numeric: Mask, report: Report) -> bool:
    """Whether a first column of numbers names the rows: an index, an id, a year."""
    values, others = cells.values[layout.body, column], int(numeric.sum()) - numeric[column]
    name = layout.names[column] if layout.names else None
    if not others:
        return False
    if name is not None and patterns.is_blank_corner(name):
        return True
    sample = [cell.strip() for cell in cells.grid.column(column, layout.body[:50])]
    is_unique = patterns.is_whole(values) and len(np.unique(values)) == len(values) > 2
    named_like_id = bool(name and patterns.ID_NAME.fullmatch(name))
    text_follows = cells.kinds[layout.body[0], column + 1] == WORD
    if is_unique and patterns.is_counter(values):
        why = f"counts {values[0]:.0f}, {values[1]:.0f}, {values[2]:.0f}…"
        verdict = named_like_id or text_follows or (bool(name) and len(values) >= 10 and others > 1)
    elif is_unique and patterns.are_years(values) and patterns.is_monotonic(values):
        why, verdict = "looks like years", bool(name) or len(values) >= 5
    elif patterns.is_whole(values) and any(re.fullmatch(r"0\d+", cell) for cell in sample):
        why, verdict = "holds codes with leading zeros", bool(name)
    elif name and (cells.kinds[layout.body, column] == FRACTION).all():
        why, verdict = (
            "could hold dates or fractions",
            not (cells.kinds[layout.body, -1] == FRACTION).any(),
        )
    elif named_like_id and patterns.is_whole(values):
        why, verdict = "is named like an id", is_unique or len(values) == 2
    else:
        return False
    reading, other = ("row labels", 0) if verdict else ("data", 1)
    report.doubts.append(
        f"The first column{f', {quoted(name)},' if name else ''} {why}, and was read as {reading}. "
        f"If that is wrong, set the label columns to {other + column}."
    )
    return bool(verdict)


def _is_serial(cells: Cells, layout: Layout, column: int, report: Report) -> bool:
    """Whether a later column that is named like an id merely counts the rows."""
    name = layout.names[column] if layout.names else "no name"
    if name and not patterns.ID_NAME.fullmatch(name):
        return False
    values = cells.values[layout.body, column]
    if not patterns.is_whole(values) or len(np.unique(values)) < max(len(values), 3):
        return False
    verdict = patterns.is_counter(values)
    report.doubts.append(
        f"Column {quoted(name or column + 1)} looks like an id, and was "
        f"{'left out' if verdict else 'read as data'}. If that is wrong, choose the columns."
    )
    return verdict


def _label_columns(texts: dict[int, list[str]], keys: list[int], first: int) -> list[int]:
    """The text column that tells rows apart, or the leading ones that do so together."""
    leading: list[int] = []
    while (column := first + len(keys) + len(leading)) in texts:
        leading.append(column)

    def is_unique(columns: list[int]) -> bool:
        return len(set(zip(*(texts[c] for c in columns), strict=True))) == len(texts[columns[0]])

    together = [leading[:count] for count in range(2, len(leading) + 1)]
    trailing = [] if keys else [[column] for column in texts if column not in leading]
    candidates = [leading[:1]] if leading else []
    # In a short table a group column is unique by chance, so it does not replace the first.
    if leading and len(texts[leading[0]]) > 8:
        candidates += [[column] for column in leading[1:]]
    candidates += together + ([] if leading else trailing)
    return next(filter(is_unique, candidates), keys or leading[:1])


def _doubt_text(name: str, cells: list[str], numbers: int, report: Report) -> None:
    """A column that is nearly numbers must not vanish without a word."""
    filled = [cell for cell in cells[:200] if cell]
    near = [cell for cell in filled if _NUMBER_WITH_EXTRAS.fullmatch(cell)]
    if 10 * numbers >= len(cells) or 2 * len(near) > len(filled):
        example = next((cell for cell in filled if not cell.replace(".", "").isdigit()), "")
        report.doubts.append(
            f"Column {quoted(name)} was read as text because of cells such as {quoted(example)}. "
            "If it holds numbers, correct those cells, or choose it to treat them as missing."
        )
