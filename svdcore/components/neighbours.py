"""Cosine similarity between rows."""

import numpy as np

from svdcore.arrays import Floats


def unit_rows(rows: Floats, floor: float = 1e-10) -> Floats:
    """Rows of length 1. One at rounding level has no direction, and becomes zero."""
    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    return np.asarray(rows / np.where(lengths > floor * lengths.max(initial=0), lengths, np.inf))


def nearest(rows: Floats, index: int, count: int) -> list[tuple[int, float]]:
    """The `count` other rows closest in direction to `rows[index]`, with their cosines."""
    directions = unit_rows(rows)
    cosines = directions @ directions[index]
    best = np.argsort(-cosines, kind="stable")[: count + 1]
    return [(int(row), float(cosines[row])) for row in best if row != index][:count]
