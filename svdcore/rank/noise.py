"""Where signal ends and noise begins in a spectrum."""

import math

import numpy as np

from svdcore.arrays import EPS, Floats, Mask, tail_norms
from svdcore.rank.columns import Columns
from svdcore.result import SVD

_MOST_ROUNDS = 5
# A column's noise is never taken to be less than this share of it, which rounding could hide.
_LEAST_NOISE = 1e-7
# The chance that noise alone makes a step of height h is about h^−(its degrees of freedom).
_STEP_ODDS = math.log(1e6)
# The spectra of real data wobble by less than the first; the second needs no level floor below.
_WOBBLE, _CLEAR_STEP = 2.0, 3.5


def known_noise_factor(beta: float) -> float:
    """Gavish and Donoho's λ*(β): 4/√3 for a square matrix."""
    return math.sqrt(2 * (beta + 1) + 8 * beta / (beta + 1 + math.sqrt(beta**2 + 14 * beta + 1)))


def unknown_noise_factor(beta: float) -> float:
    """ω(β) = λ*(β) / √(median of the Marchenko–Pastur law)."""
    # With x = 1 + β − 2√β·cos θ the density is smooth, so a midpoint sum is accurate.
    edges = np.linspace(0, np.pi, 2001)
    middles = (edges[1:] + edges[:-1]) / 2
    density = np.sin(middles) ** 2 / (1 + beta - 2 * math.sqrt(beta) * np.cos(middles))
    angle = float(np.interp(0.5, np.append(0, np.cumsum(density)) / density.sum(), edges))
    return known_noise_factor(beta) / math.sqrt(1 + beta - 2 * math.sqrt(beta) * math.cos(angle))


def white_threshold(result: SVD, short: int, long: int) -> float:
    """Gavish and Donoho's threshold for σ, if every cell has the same unknown noise."""
    s = result.s[:short]
    if len(s) == short:
        return max(unknown_noise_factor(short / long) * float(np.median(s)), result.tolerance)
    # The median is unknown: take the noise level from what lies beyond the signal, and repeat.
    errors, factor, signal = result.errors(), known_noise_factor(short / long), 0
    while True:
        level = float(errors[signal]) / math.sqrt((short - signal) * (long - signal))
        threshold = max(factor * math.sqrt(long) * level, result.tolerance)
        above = int(np.count_nonzero(s > threshold))
        if above <= signal:
            return threshold
        signal = above


def evened_spectrum(columns: Columns) -> Floats:
    """σ over Gavish and Donoho's threshold, once each column is divided by its own noise.

    The noise depends on k and k on the noise, so the two are refined in turn. That starts from
    too high a k: from a low one, signal counted as noise would hide itself.
    """
    short, long = sorted(columns.shape)
    threshold = known_noise_factor(short / long) * math.sqrt(long)
    even, k = columns.divided(columns.lengths), min(len(columns.coordinates), short // 2)
    for turn in range(_MOST_ROUNDS):
        even = even.divided(_noise_levels(even, k))
        before, k = k, min(int(np.count_nonzero(even.axes.s > threshold)), short - 1)
        if turn and abs(k - before) <= k // 20:
            break
    return even.axes.s / threshold


def _noise_levels(columns: Columns, k: int) -> Floats:
    """The spread of what k components of the *other* columns leave unexplained in each column.

    The plain residual would not do: a noisy column draws a component to itself, and so has none.
    """
    s, weights = columns.axes.s, columns.axes.Vt**2
    residuals = np.sqrt(s[k:] ** 2 @ weights[k:] + columns.rest)
    outside = 1 - weights[:k].sum(axis=0)
    left_out = np.divide(residuals, outside, out=columns.lengths.copy(), where=outside > 1e-12)
    # A column's mean is no noise, even if the others do not share it.
    bounded = np.maximum(np.minimum(left_out, columns.spreads), _LEAST_NOISE * columns.lengths)
    # Dividing by a spread measured on few rows inflates, as in Student's t, and the search for
    # components feeds on that. Three degrees of freedom fewer make up for it.
    return np.asarray(bounded / math.sqrt(max(columns.rows - k - 3, 1)))


def steps(s: Floats, short: int, long: int) -> Floats:
    """At k − 1: σₖ over σₖ₊₁ where σ step down there to a floor of noise, else 0."""
    k = np.arange(1, len(s))
    across, down = short - k, long - k
    # The largest σ that even noise with the energy after k would have.
    edges = tail_norms(s)[k] / np.sqrt(across * down) * (np.sqrt(across) + np.sqrt(down) + 0.5)
    heights = s[:-1] / np.maximum(s[1:], EPS * s[0])
    # The more σ lie level on the floor, and the less they scatter, the lower a step may be.
    is_level = (s[1:] <= edges) & (s[:-1] >= edges * (1 + 2 / across**1.5))
    needed = np.where(is_level, np.minimum(1 + 4 * np.sqrt(across / down), _WOBBLE), _CLEAR_STEP)
    return np.where((heights >= needed) & beats_chance(heights, short, long), heights, 0.0)


def beats_chance(heights: Floats, short: int, long: int) -> Mask:
    """At k − 1: whether noise would hardly step so far after σₖ, as a square matrix's last do."""
    k = np.arange(1, len(heights) + 1)
    return np.asarray(np.log(np.maximum(heights, 1.0)) * (short - k) * (long - k) >= _STEP_ODDS)


def is_absent(s: Floats) -> bool:
    """Noise makes a floor of scattered σ. A smooth function's keep falling; a rotation's agree."""
    fades = len(s) > 4 and np.mean(s[:-1] >= _CLEAR_STEP * s[1:]) > 0.5
    return bool(fades or (len(s) > 1 and s[-1] >= (1 - _LEAST_NOISE) * s[0]))


def are_related(columns: Columns) -> bool:
    """Whether the sum of squared correlations is too large for chance: 3.5 spreads of its χ²."""
    m, n = columns.shape
    pairs = n * (n - 1) / 2
    squares = (float((columns.divided(columns.lengths).axes.s ** 4).sum()) - n) / 2
    return m * squares > pairs + 3.5 * math.sqrt(2 * pairs)
