"""Telling when a table's columns are the pixels of a picture, and where each one lies."""

import math
import re
from collections.abc import Sequence

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.values import is_sparse
from svdlab.readers.picture_sets import CHANNELS
from svdlab.shaping.table import Table

# Such as r1c2, r1c2 red, pixel_0_1 and 1x2.
_PLACED = re.compile(
    r"(?i)(?:r(?=\d+c)|(?:pixel|pix|px)[_ .]?|(?=\d+x))(\d{1,4})[c_ .x](\d{1,4})"
    rf"(?: ({'|'.join(CHANNELS)}))?"
)
# Such as pixel12, and with less certainty V12 or 12.
_COUNTED = re.compile(r"(?i)((?:pixel|pix|px|画素|ピクセル)|[a-z]*)[_ .]?(\d{1,7})")
_PIXEL_WORD = re.compile(r"(?i)pix|px|画素|ピクセル")
_SHORTEST_SIDE, _SHORTEST_UNNAMED_SIDE = 5, 8
_MOST_STRAYS = 3  # such as a class and an id
_SAMPLE_CELLS = 200_000
# In a picture, a pixel correlates this much more with its neighbours than with far pixels.
_CLOSER = 0.2


def pixel_places(table: Table) -> Indices | None:
    """The table's column at each place of the picture: height × width × colours, −1 if none."""
    labels = table.col_labels
    if len(labels) < _SHORTEST_SIDE**2 or is_sparse(table.values):
        return None
    if _PLACED.fullmatch(labels[len(labels) // 2]):
        return _by_place(labels)
    if middle := _COUNTED.fullmatch(labels[len(labels) // 2]):
        return _by_count(table, middle[1])
    return None


def _by_place(labels: Sequence[str]) -> Indices | None:
    found = {at: one for at, label in enumerate(labels) if (one := _PLACED.fullmatch(label))}
    places = np.array(
        [(int(x[1]), int(x[2]), CHANNELS.index((x[3] or "red").lower())) for x in found.values()]
    )
    places[:, :2] -= places[:, :2].min(axis=0)
    height, width, last_colour = places.max(axis=0) + np.array([1, 1, 0])
    shape = height, width, len(CHANNELS) if last_colour else 1
    is_whole = len(labels) - len(found) <= _MOST_STRAYS and math.prod(shape) <= 4 * len(found)
    if not is_whole or min(height, width) < _SHORTEST_SIDE:
        return None
    layout = np.full(shape, -1)
    layout[tuple(places.T)] = list(found)
    return layout


def _by_count(table: Table, prefix: str) -> Indices | None:
    """The width is where pixels meet the one below them. Without a telling name it is a square."""
    matches = map(_COUNTED.fullmatch, table.col_labels)
    found = {at: int(one[2]) for at, one in enumerate(matches) if one and one[1] == prefix}
    columns, numbers = np.array(list(found)), np.array(list(found.values()))
    is_counter = numbers[0] <= 1 + _MOST_STRAYS and (np.diff(numbers) == 1).all()
    if not is_counter or len(table.col_labels) - len(columns) > _MOST_STRAYS:
        return None
    values, count = table.values, len(columns)
    sample = _standardised(values[:: -(-len(values) // max(_SAMPLE_CELLS // count, 30))])
    side = math.isqrt(count)
    if _PIXEL_WORD.match(prefix):
        widths = [x for x in range(_SHORTEST_SIDE, count // _SHORTEST_SIDE + 1) if count % x == 0]
        options = [(columns, width) for width in widths]
        if side**2 == count:
            return columns.reshape(side, side, 1)
    else:  # a class may stand first or last, under a number like the others
        is_square = side >= _SHORTEST_UNNAMED_SIDE and count - side**2 <= 1
        # Shifted by one, the pixels would be as close, so the two ends are judged themselves.
        first, last = (_like_a_corner(sample[:, columns[end]]) for end in ([0, 1], [-1, -2]))
        kept = columns[: side**2] if first > last else columns[-(side**2) :]
        options = [(kept, side)] * is_square
    best = max(options, key=lambda one: _closeness(sample[:, one[0]], one[1]), default=None)
    if best is None or _closeness(sample[:, best[0]], best[1]) < _CLOSER:
        return None
    return best[0].reshape(-1, best[1], 1)


def _standardised(values: Floats) -> Floats:
    cells = np.nan_to_num(values)
    cells = cells / (np.abs(cells).max() or 1.0)
    cells -= cells.mean(axis=0)
    return np.asarray(cells / np.maximum(np.linalg.norm(cells, axis=0), 1e-9))


def _closeness(pixels: Floats, width: int) -> float:
    """How much more a pixel goes with those beside and below it than with one half a row away."""
    beside, below, far = (
        float(np.mean(np.sum(pixels[:, :-lag] * pixels[:, lag:], axis=0)))
        for lag in (1, width, width // 2)
    )
    return min(beside, below) - far


def _like_a_corner(pair: Floats) -> float:
    """Unlike a class, a corner is mostly background, or goes with the pixel beside it."""
    commonest = np.unique(pair[:, 0], return_counts=True)[1].max() / len(pair)
    return float(commonest + abs(pair[:, 0] @ pair[:, 1]))
