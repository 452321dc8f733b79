"""Horn's parallel analysis: which components beat those of unrelated columns."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdcore.values import block_edges

_MOST_COMPONENTS = 100
# Unrelated data beat the largest of 19 draws, or the tenth largest of 199, exactly 1 time in 20.
_ONE_IN, _MOST_DRAWS = 20, 199
_WORK = 3e9  # floating-point operations: about a third of a second
_TRACY_WIDOM_95 = 0.9793
_GROUPS = 200


class Horn(NamedTuple):
    """`chance` is the 95th percentile of each leading component's share of the variance.

    `draws` is 0 where it comes from the Tracy–Widom law, for tables too large to simulate.
    `usual` is the median, where there are draws. With endless rows, both would come to the
    shares of the most variable `columns`.
    """

    k: int
    chance: Floats
    draws: int
    usual: Floats
    columns: Floats


def parallel_analysis(explained: Floats, spreads: Floats, rows: int, seed: int = 0) -> Horn:
    """Compare the `explained` shares with those of unrelated normal columns of these `spreads`."""
    explained, degrees = explained[:_MOST_COMPONENTS], rows - 1
    shares = (spreads[spreads > 0] / unit_of(spreads)) ** 2
    shares /= shares.sum()
    short = min(degrees, len(shares))
    # Drawing a number costs as much as 200 operations, and an eigenvalue 10·short².
    cost = short * len(shares) * (200 + short) + 10 * short**3
    draws = min(int(_WORK / (cost + 1) + 1) // _ONE_IN * _ONE_IN - 1, _MOST_DRAWS)
    (chance, usual, columns), count = np.zeros((3, len(explained))), min(len(explained), short)
    if draws > 0:
        ranked = np.sort(_simulated(shares, degrees, draws, seed), axis=0)[:, :count]
        chance[:count], usual[:count] = ranked[-((draws + 1) // _ONE_IN)], ranked[draws // 2]
    else:
        chance[:count] = usual[:count] = _tracy_widom(shares, degrees, count)
    columns[:count] = np.sort(shares)[::-1][:count]
    return Horn(count_above(explained, chance), chance, max(draws, 0), usual, columns)


def count_above(shares: Floats, line: Floats) -> int:
    """The shares before the first that does not pass the line."""
    return int(np.argmin(np.append(shares > line + 1e-12, False)))


def _simulated(shares: Floats, degrees: int, draws: int, seed: int) -> Floats:
    # A stream of its own: a table drawn with the same seed must not meet itself.
    rng, spectra = np.random.default_rng([seed, degrees, len(shares)]), []
    for _ in range(draws):
        table = _centred_noise(degrees, len(shares), rng)
        table *= np.sqrt(shares) / np.linalg.norm(table, axis=0)
        spectra.append(np.linalg.eigvalsh(table @ table.T)[::-1])
    return np.array(spectra)


def _centred_noise(degrees: int, n: int, rng: np.random.Generator) -> Floats:
    """A matrix with the σ of centred noise. If tall, only its n × n QR factor (Bartlett)."""
    if degrees < n:
        return rng.standard_normal((degrees, n))
    diagonal = np.sqrt(rng.chisquare(degrees - np.arange(n)))
    return np.asarray(np.triu(rng.standard_normal((n, n)), 1) + np.diag(diagonal))


def _tracy_widom(shares: Floats, degrees: int, count: int) -> Floats:
    """The largest eigenvalue's percentile, with El Karoui's centre and scale for any variances.

    By interlacing, the j-th is at most the largest without the j − 1 most variable columns.
    """
    ordered = np.sort(shares)[::-1]
    # Past the leading columns, runs of similar ones count as one, so the cost does not grow.
    alone = min(len(ordered), 2 * count)
    edges = np.append(np.arange(alone), alone + block_edges(max(len(ordered) - alone, 1), _GROUPS))
    edges = np.unique(np.minimum(edges, len(ordered)))
    sizes = np.diff(edges)
    means = np.add.reduceat(ordered, edges[:-1]) / sizes
    variances = np.triu(np.broadcast_to(means, (count, len(means))))
    low, high = np.zeros(count), 1 / ordered[:count]
    for _ in range(50):
        c = (low + high) / 2
        odds = variances * c[:, None] / (1 - variances * c[:, None])
        is_past = odds**2 @ sizes > degrees
        low, high = np.where(is_past, low, c), np.where(is_past, c, high)
    centre = 1 + odds @ sizes / degrees
    scale = np.cbrt((1 + odds**3 @ sizes / degrees) / degrees**2)
    return np.asarray((centre + _TRACY_WIDOM_95 * scale) / c)
