"""Which columns are labels, groups and numbers."""

import re
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from svdcore import InputError
from svdcore.arrays import Mask
from svdlab.readers.options import Overrides, Remarks, find_named
from svdlab.readers.tables import patterns
from svdlab.readers.tables.cells import Cells
from svdlab.readers.tables.keys import is_key, is_serial
from svdlab.readers.tables.numbers import NUMBER, TRUTH, WORD, clean_label
from svdlab.readers.tables.rows import Layout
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


def assign_roles(cells: Cells, layout: Layout, overrides: Overrides, remarks: Remarks) -> Roles:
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

    is_text |= _truth_columns(kinds, numbers, names, overrides, remarks)
    is_data, first = present & ~is_text, int(np.argmax(present))
    chosen = [find_named(wanted, names, "column") for wanted in overrides.columns or []]

    def text_of(column: int) -> list[str]:
        return [clean_label(cell) for cell in cells.grid.column(column, layout.body)]

    def is_level(column: int) -> bool:
        is_discrete = is_text[column] or patterns.is_whole(cells.values[layout.body, column])
        return patterns.is_blank_corner(given[column]) and bool(is_discrete)

    texts = {int(c): text_of(int(c)) for c in np.flatnonzero(is_text)[:_MOST_TEXT_COLUMNS]}
    for column in takewhile(texts.__contains__, range(first, cells.width - 1)):
        if column + 1 in texts or (layout.names and is_level(column + 1)):
            texts[column] = _filled_down(texts[column])
    if overrides.label_columns is not None:
        labels = list(range(min(overrides.label_columns, cells.width)))
        keys = labels
    else:
        may_be_key = not is_text[first] and first not in chosen
        keys = [first] if may_be_key and is_key(cells, layout, first, is_data, remarks) else []
        texts |= {column: text_of(column) for column in keys}
        labels = _label_columns(texts, keys, first)
        # pandas leaves every level of its index unnamed.
        levels = list(takewhile(is_level, range(first, cells.width)))
        if layout.names and 1 < len(levels) < cells.width - first:
            keys = labels = [column for column in levels if present[column]]
    texts |= {column: text_of(column) for column in {*keys, *labels} if column not in texts}

    used = chosen or [int(column) for column in np.flatnonzero(is_data) if column not in keys]
    if not chosen:
        used = [c for c in used if c == first or not is_serial(cells, layout, c, remarks)]
        for column in set(texts).difference(keys, labels[:1] if labels[:1] == [0] else []):
            if words[column]:
                _doubt_text(names[column], texts[column], int(numbers[column]), remarks)
    if not numbers[used].any():
        raise InputError("No column of numbers is left. Choose other columns, or fewer labels.")

    remarks.notes.append(f"Row labels: {_named(names, labels) or 'none'}.")
    if left_out := sorted(set(map(int, np.flatnonzero(present))).difference(used, labels)):
        remarks.notes.append(f"Left out of the matrix: {_named(names, left_out)}.")
    if unnamed := [c for c in range(min(used), max(used)) if not present[c]]:
        remarks.notes.append(f"Dropped for having no name and no values: {_named(names, unnamed)}.")
    return Roles(names, used, labels, texts)


def _truth_columns(
    kinds: np.ndarray, numbers: np.ndarray, names: list[str], overrides: Overrides, remarks: Remarks
) -> Mask:
    """TRUE/FALSE columns are groups if they are few; else they are the data, as 1 and 0."""
    is_truth = (kinds[:100] == TRUTH).any(axis=0)
    if not is_truth.any() or overrides.columns:
        return np.zeros(len(names), dtype=np.bool_)
    are_groups = bool(2 * is_truth.sum() < np.count_nonzero(numbers))
    remarks.doubts.append(
        f"TRUE and FALSE in {_named(names, np.flatnonzero(is_truth).tolist())} were read as "
        f"{'groups' if are_groups else '1 and 0'}. If that is wrong, choose the columns."
    )
    return np.asarray(is_truth & are_groups)


def _filled_down(labels: list[str]) -> list[str]:
    """An outer label is often written once, above its blanks."""
    above = ""
    return [above := label or above for label in labels]


def _named(names: list[str], columns: list[int]) -> str:
    return listed(
        f"column {c + 1}" if names[c] == str(c + 1) else quoted(names[c]) for c in columns
    )


def _label_columns(texts: dict[int, list[str]], keys: list[int], first: int) -> list[int]:
    """The text column that tells rows apart, or the leading ones that do so together."""
    leading: list[int] = []
    while (column := first + len(keys) + len(leading)) in texts:
        leading.append(column)

    def is_unique(columns: list[int]) -> bool:
        return len(set(zip(*(texts[c] for c in columns), strict=True))) == len(texts[columns[0]])

    together = [leading[:count] for count in range(2, len(leading) + 1)]
    trailing = [[column] for column in texts if column not in leading]
    candidates = [leading[:1]] if leading else []
    # In a short table a group column is unique by chance, so it does not replace the first.
    if leading and len(texts[leading[0]]) > 8:
        candidates += [[column] for column in leading[1:]]
    candidates += together + ([keys, keys + leading] if keys else [] if leading else trailing)
    return next(filter(is_unique, candidates), keys or leading[:1])


def _doubt_text(name: str, cells: list[str], numbers: int, remarks: Remarks) -> None:
    """A column that is nearly numbers must not vanish without a word."""
    filled = [cell for cell in cells[:200] if cell]
    near = [cell for cell in filled if _NUMBER_WITH_EXTRAS.fullmatch(cell)]
    if 10 * numbers >= len(cells) or 2 * len(near) > len(filled):
        example = next((cell for cell in filled if not cell.replace(".", "").isdigit()), "")
        remarks.doubts.append(
            f"Column {quoted(name)} was read as text because of cells such as {quoted(example)}. "
            "If it holds numbers, correct those cells, or choose it to treat them as missing."
        )
