"""Rotations that make components easier to name: each column loads on as few as possible."""

from typing import Literal, NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.signs import leading_signs

Kind = Literal["none", "varimax", "promax"]
_PROMAX_POWER = 4  # as in R and SPSS
_SETTLED = 1e-10  # radians
_MOST_SWEEPS = 500


class Rotated(NamedTuple):
    """`loadings` weigh components of unit variance, which have these `correlations`.

    `turn` takes the scores of the given components, at unit variance, to the scores of these.
    The `variances` add up to what the given components held.
    """

    loadings: Floats
    turn: Floats
    correlations: Floats
    variances: Floats


def rotate(loadings: Floats, kind: Kind, weights: Floats | None = None) -> Rotated:
    """`loadings` are columns × components, and `weights` the columns' variances, by default 1.

    Rotated components come in the order of their sums of squares, and each one's loadings have
    a positive sum, so that a scale points the way of most of its items.

    >>> rotate(np.array([[0.6, 0.6], [0.5, -0.5]]), "varimax").loadings.round(2) + 0.0
    array([[0.85, 0.  ],
           [0.  , 0.71]])
    """
    weights = np.ones(len(loadings)) if weights is None else weights
    if kind == "none":
        return _described(loadings, np.eye(loadings.shape[1]), weights)
    axes = _varimax(loadings)
    if kind == "promax":
        axes = axes @ _promax(loadings @ axes)
    found = _described(loadings, axes, weights)
    sums = found.loadings.sum(axis=0).round(9)
    signs = np.where(sums == 0, leading_signs(found.loadings.T), np.sign(sums))
    squares = weights @ found.loadings**2
    order = np.argsort(-(squares / squares.max()).round(9), kind="stable")
    return _described(loadings, (axes * signs)[:, order], weights)


def _described(given: Floats, axes: Floats, weights: Floats) -> Rotated:
    loadings, turn = given @ axes, np.asarray(np.linalg.inv(axes).T)
    correlations = turn.T @ turn
    variances = weights @ (loadings * (loadings @ correlations))
    return Rotated(loadings, turn, correlations, variances)


def _varimax(loadings: Floats) -> Floats:
    """Kaiser's method: each pair of components in turn takes its best angle.

    Unlike the gradient iteration, this does not stall on symmetric loadings, such as two equal
    scales have.
    """
    lengths = np.linalg.norm(loadings, axis=1)
    p, k = np.count_nonzero(lengths), loadings.shape[1]
    # Kaiser's normalisation gives every column the same say. The axes ride along behind them.
    turned = np.hstack([loadings[lengths > 0].T / lengths[lengths > 0], np.eye(k)])
    rounds = _pairings(k)
    for _ in range(_MOST_SWEEPS):
        largest = 0.0
        for first, second in rounds:
            planes = turned[first] + 1j * turned[second]
            squares = planes[:, :p] ** 2
            pull = (squares**2).sum(axis=1) - squares.sum(axis=1) ** 2 / p
            angles = np.where(np.abs(pull) > _SETTLED * p, np.angle(pull) / 4, 0.0)
            planes *= np.exp(-1j * angles)[:, None]
            turned[first], turned[second] = planes.real, planes.imag
            largest = max(largest, np.abs(angles).max(initial=0.0))
        if largest < _SETTLED:
            break
    return turned[:, p:].T


def _pairings(k: int) -> list[tuple[list[int], list[int]]]:
    """Every pair once, in rounds whose pairs share no component and so can turn together."""
    pairs = [[(i, (total - i) % k) for i in range(k)] for total in range(k)]
    return [([i for i, j in one if i < j], [j for i, j in one if i < j]) for one in pairs]


def _promax(varimax: Floats) -> Floats:
    """Hendrickson and White's: the oblique axes that best fit a power of the varimax loadings."""
    # Each column of the target has its own scale, so that a weak component keeps its digits.
    scaled = varimax / np.abs(varimax).max(axis=0)
    target = scaled * np.abs(scaled) ** (_PROMAX_POWER - 1)
    axes = np.linalg.lstsq(varimax, target, rcond=None)[0]
    return np.asarray(axes * np.linalg.norm(np.linalg.inv(axes), axis=1))
