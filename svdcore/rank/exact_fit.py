"""Filling the blanks of a table that is exactly of low rank, by alternating least squares."""

from collections.abc import Iterator

import numpy as np

from svdcore.arrays import Floats, Mask, frobenius
from svdcore.decompose import svd

# The misfit, in column spreads, that values written with six digits may leave.
_EXACT = 1e-4
_MOST_SWEEPS = 400
_LEAST_DAMPING = 1e-10


def exact_fit(Z: Floats, missing: Mask, highest: int) -> tuple[Floats, int] | None:
    """The model of lowest rank, up to `highest`, that meets every observed cell; and that rank.

    Z's columns have spreads near 1, and its missing cells hold a first guess.
    """
    observed = Z.size - int(missing.sum())
    for rank, model in enumerate(rising_fits(Z, missing, highest), start=1):
        # A model with as many numbers as there are cells would meet any table.
        spare = observed - rank * (sum(Z.shape) - rank)
        if spare < 1:
            break
        if frobenius((Z - model)[~missing]) <= _EXACT * spare**0.5:
            return model, rank
    return None


def rising_fits(Z: Floats, missing: Mask, highest: int) -> Iterator[Floats]:
    """Least-squares models of rank 1, 2, …, each started from the last."""
    weights, guess = np.where(missing, 0.0, 1.0), Z
    for rank in range(1, highest + 1):
        model = _converge(Z, weights, guess, rank)
        yield model
        # Too low a rank can fill wildly, which would mislead the next.
        guess = np.where(missing, model.clip(Z.min(axis=0), Z.max(axis=0)), Z)


def _converge(Z: Floats, weights: Floats, guess: Floats, rank: int) -> Floats:
    start = svd(guess, rank)
    model, V, misfit = start.reconstruct(), start.Vt.T, np.inf
    for sweep in range(_MOST_SWEEPS):
        # Short first steps keep clear of false minima. A row with too few cells stays put.
        damping = max(0.5**sweep, _LEAST_DAMPING)
        model, U = _refit_rows(Z, weights, model, V, damping)
        flipped, V = _refit_rows(Z.T, weights.T, model.T, U, damping)
        model = flipped.T
        before, misfit = misfit, frobenius((Z - model) * weights)
        if misfit >= 0.995 * before and sweep > 8:
            break
    return model


def _refit_rows(
    Z: Floats, weights: Floats, model: Floats, basis: Floats, damping: float
) -> tuple[Floats, Floats]:
    """The model with each row refitted within `basis`, and a basis for its new columns."""
    n, rank = basis.shape
    products = (basis[:, :, None] * basis[:, None, :]).reshape(n, -1)
    normal = (weights @ products).reshape(-1, rank, rank) + damping * np.eye(rank)
    gradient = ((Z - model) * weights) @ basis
    factors = model @ basis + np.linalg.solve(normal, gradient[:, :, None])[:, :, 0]
    return factors @ basis.T, np.linalg.qr(factors)[0]
