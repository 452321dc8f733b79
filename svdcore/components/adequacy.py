"""Whether columns have enough in common for PCA: the KMO measure, and Bartlett's test."""

import math
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats


class Adequacy(NamedTuple):
    """`p` is the chance of Bartlett's `chi2`, on `df` degrees of freedom, in unrelated columns."""

    kmo: float
    chi2: float
    df: int
    p: float


def adequacy(loadings: Floats, observations: int) -> Adequacy:
    """`loadings` hold each column's correlations with all components: square, and of full rank.

    >>> round(adequacy(np.linalg.cholesky([[1, 0.5], [0.5, 1]]), 30).kmo, 9)
    0.5
    """
    count, inverse = len(loadings), np.asarray(np.linalg.inv(loadings), dtype=np.float64)
    # Scaled to a unit diagonal, the inverse of the correlations holds the partial correlations.
    inverse /= np.linalg.norm(inverse, axis=0)
    plain, partial = (_squares_off_diagonal(root) for root in (loadings, inverse.T))
    log_determinant = 2 * float(np.linalg.slogdet(loadings)[1])
    chi2 = max(-(observations - 1 - (2 * count + 5) / 6) * log_determinant, 0.0)
    df = count * (count - 1) // 2
    # As correlations vanish, the partial ones come to equal them.
    kmo = plain / (plain + partial) if plain > 1e-20 else 0.5
    return Adequacy(kmo, chi2, df, chi2_tail(chi2, df))


def _squares_off_diagonal(root: Floats) -> float:
    return float((np.triu(root @ root.T, 1) ** 2).sum())


def chi2_tail(chi2: float, df: int) -> float:
    """The chance of a larger χ². For whole degrees of freedom it is a finite sum."""
    if chi2 <= 0:
        return 1.0
    half, first = chi2 / 2, df % 2 / 2
    powers = first + np.arange(df // 2)
    log_factorials = math.lgamma(first + 1) + np.cumsum(np.log(np.maximum(powers, 1)))
    terms = np.exp(powers * math.log(half) - half - log_factorials)
    return min(float(terms.sum()) + (math.erfc(math.sqrt(half)) if df % 2 else 0.0), 1.0)
