"""How many components to keep, by four rules, and why."""

import math
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats
from svdcore.errors import InputError
from svdcore.result import SVD

# The noise rule takes the median σ for noise, which needs enough σ to be plausible.
_NOISE_RULE_MIN_SIDE = 8
# A rank is exact when σ fall off a cliff, not when they merely fade into rounding.
_CLIFF = 1e4


@dataclass(frozen=True)
class RankAdvice:
    """The suggested `k` with its `reason`, and what each rule says (None: it does not apply).

    k = 0 means no structure above noise. With `is_bound`, only leading components were
    available and k may be larger.
    """

    k: int
    reason: str
    exact_rank: int | None
    noise_rank: int | None
    noise_threshold: float | None
    elbow: int | None
    energy_rank: int | None
    energy_target: float
    notes: tuple[str, ...] = ()
    is_bound: bool = False


def suggest_rank(result: SVD, *, energy: float = 0.9, centred: bool = False) -> RankAdvice:
    """The exact rank where there is one, else the Gavish–Donoho threshold.

    Too small a matrix falls back on keeping the share `energy`. Pass `centred=True` if
    column means were removed: that costs one dimension, which is not structure.
    """
    if not 0 < energy <= 1:
        raise InputError(f"energy is {energy}, but it must be above 0 and at most 1.")
    m, n = result.shape
    short, long = sorted((max(m - centred, 1), n))
    s = result.s[:short]
    exact = _exact_rank(result, short)
    threshold = _noise_threshold(result, short, long) if short >= _NOISE_RULE_MIN_SIDE else None
    noise = None if threshold is None else int(np.count_nonzero(s > threshold))
    enough = np.flatnonzero(result.energies() >= energy - 1e-12)
    by_energy = int(enough[0]) if len(enough) else None
    elbow, word = _elbow(s), "variance" if centred else "energy"

    notes = []
    if exact is not None:
        k, reason = exact, f"the matrix has rank {exact}: every later σ is zero"
    elif noise == 0:
        k, reason = 0, "no σ rises above the noise threshold, so this looks like pure noise"
    elif noise is not None:
        k, reason = noise, f"that many σ rise above the Gavish–Donoho threshold, {threshold:.3g}"
    else:
        k = by_energy or len(s)
        reason = f"that is the least k to keep {energy:.0%} of the {word}"
        notes.append(
            f"The matrix is too small for the noise rule, which needs {_NOISE_RULE_MIN_SIDE} "
            "singular values."
        )
    rules = {"exact rank": exact, "noise rule": noise, "elbow": elbow}
    rules[f"{energy:.0%} of the {word}"] = by_energy
    answers = {name: value for name, value in rules.items() if value is not None}
    if len(set(answers.values())) > 1:
        listed = ", ".join(f"{name}: {value}" for name, value in answers.items())
        notes.append(f"The rules disagree ({listed}).")
    is_bound = exact is None and len(s) < short and k == len(s)
    if is_bound:
        notes.append(f"Only {len(s)} components are computed, so this k is a lower bound.")
    elif exact is None and len(s) < short:
        notes.append("The noise level is estimated from the energy in the uncomputed components.")
    return RankAdvice(
        k, reason, exact, noise, threshold, elbow, by_energy, energy, tuple(notes), is_bound
    )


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


def _exact_rank(result: SVD, short: int) -> int | None:
    rank = result.rank
    if rank == short or not result.rank_is_exact:
        return None
    if rank and result.s[rank - 1] / _CLIFF <= result.error(rank, "spectral"):
        return None
    return rank


def _noise_threshold(result: SVD, short: int, long: int) -> float:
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


def _elbow(s: Floats) -> int | None:
    """The components before the σ that lies farthest below the line from first to last."""
    if len(s) < 3 or s[0] == 0:
        return None
    sag = np.linspace(1, s[-1] / s[0], len(s)) - s / s[0]
    return int(np.argmax(sag)) if sag.max() > 1e-9 else None
