"""How scores relate to what else is known about their rows."""

import math

import numpy as np

from svdcore.arrays import Floats, Indices, unit_of

# The squared radius that holds 95% of a normal distribution in two dimensions.
_CHI2 = -2 * math.log(0.05)


def share_by_line(scores: Floats, amounts: Floats) -> Floats:
    """For each column of `scores`, r² with `amounts`, over the rows where that is not NaN."""
    known = ~np.isnan(amounts)
    y, x = _centred(scores[known]), _centred(amounts[known, None])[:, 0]
    return _share((x @ y) ** 2 / (x @ x or 1.0), y)


def share_by_class(scores: Floats, codes: Indices) -> Floats:
    """For each column of `scores`, the r² of the class means (η²). A negative code is unknown."""
    known = codes >= 0
    y, sizes = _centred(scores[known]), np.maximum(np.bincount(codes[known]), 1)
    sums = np.array([np.bincount(codes[known], column) for column in y.T])
    return _share((sums**2 / sizes).sum(axis=1), y)


def ellipse(points: Floats, corners: int = 73) -> Floats:
    """The outline that holds 95% of a normal distribution with these points' mean and spread."""
    centre = points.mean(axis=0)
    _, s, Vt = np.linalg.svd(points - centre, full_matrices=False)
    angles = np.linspace(0, 2 * np.pi, corners)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.asarray(centre + (circle * s * math.sqrt(_CHI2 / (len(points) - 1))) @ Vt)


def _centred(columns: Floats) -> Floats:
    scaled = columns / unit_of(columns)
    return np.asarray(scaled - scaled.mean(axis=0))


def _share(explained: Floats, centred: Floats) -> Floats:
    total = np.square(centred).sum(axis=0)
    return np.asarray(np.minimum(explained / np.where(total > 0, total, np.inf), 1.0))
