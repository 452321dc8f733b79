"""Horn's parallel analysis: which components beat those of unrelated columns."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdcore.decompose import svd

_WORK = 4e9


class Horn(NamedTuple):
    """`chance` is the 95th percentile of each component's share of the variance."""

    k: int
    chance: Floats
    draws: int


def parallel_analysis(prepared: Floats, explained: Floats, seed: int = 0) -> Horn:
    """Compare `explained` with normal data of the same shape and column variances."""
    m, n = prepared.shape
    rng, count = np.random.default_rng(seed), len(explained)
    spreads = (prepared / unit_of(prepared)).std(axis=0)
    # Large matrices vary so little from draw to draw that a few draws are enough.
    draws = int(np.clip(_WORK / (max(min(m, 2 * n), n) * min(m, n) ** 2 * 20), 2, 200))
    shares = np.zeros((draws, count))
    for row in shares:
        result = svd(_centred_noise(m - 1, n, rng) * spreads, min(count, m - 1, n))
        row[: len(result.s)] = (result.s / (result.error(0) or 1.0)) ** 2
    chance = np.quantile(shares, 0.95, axis=0)
    return Horn(int(np.argmin(np.append(explained > chance + 1e-12, False))), chance, draws)


def _centred_noise(degrees: int, n: int, rng: np.random.Generator) -> Floats:
    """A matrix with the σ of centred noise. If tall, only its n × n QR factor (Bartlett)."""
    if degrees < n:
        return rng.standard_normal((degrees, n))
    diagonal = np.sqrt(rng.chisquare(degrees - np.arange(n)))
    return np.asarray(np.triu(rng.standard_normal((n, n)), 1) + np.diag(diagonal))
