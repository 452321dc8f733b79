"""Centring and standardising columns, and the way back."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svdcore.arrays import EPS, Floats, Mask, freeze
from svdcore.errors import InputError

Preparation = Literal["none", "center", "standardize"]


@dataclass(frozen=True, eq=False)
class Scaling:
    """prepared = (X − means) / scales. A constant column keeps the scale 1."""

    mode: Preparation
    means: Floats
    scales: Floats
    constant: Mask

    def __post_init__(self) -> None:
        freeze(self.means, self.scales, self.constant)

    def apply(self, X: Floats) -> Floats:
        if self.mode == "none":
            return X
        prepared = X - self.means
        prepared /= self.scales
        return prepared


def fit_scaling(X: Floats, mode: Preparation) -> Scaling:
    """Column means, and standard deviations with n − 1, as far as `mode` asks for them."""
    m, n = X.shape
    low, high = X.min(axis=0), X.max(axis=0)
    size = np.maximum(high, -low)
    constant = high / 2 - low / 2 <= EPS * size
    means, scales = np.zeros(n), np.ones(n)
    if mode != "none":
        if m < 2:
            raise InputError(
                "Centring needs at least 2 rows, but the matrix has 1. Add rows, or transpose it."
            )
        # Powers of two divide exactly, and keep sums and squares from overflowing.
        units = np.ldexp(0.5, np.frexp(size)[1])
        work = X / units
        centres = work.mean(axis=0)
        means = np.where(constant, X[0], centres * units)
        if mode == "standardize":
            work -= centres
            deviations = np.sqrt(np.einsum("ij,ij->j", work, work) / (m - 1)) * units
            scales = np.where(constant, 1.0, deviations)
    return Scaling(mode, means, scales, constant)
