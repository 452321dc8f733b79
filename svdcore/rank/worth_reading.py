"""How many principal components are worth reading, as a line that their shares must pass."""

from typing import Literal, NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats
from svdcore.components.horn import Horn, count_above, parallel_analysis
from svdcore.components.principal import PCA
from svdcore.messages import msg, plural

# Spectra have many real but tiny components, which nobody reads.
ENOUGH = 0.99
# A share this many times the next is a step that anyone sees on the chart.
_CLEAR_STEP = 4
# With thousands of rows, a component that holds barely more than one column beats chance. The
# weakest scale that anyone would name, three items that load 0.5, holds 1.5 times as much.
_LEAST_COLUMNS_WORTH = 1.15


class Worth(NamedTuple):
    """Exactly the first `k` shares of the variance are above `line`, which follows the `rule`."""

    k: int
    rule: Literal["chance", "noise", "enough"]
    line: Floats

    @property
    def reason(self) -> str:
        if self.rule == "enough":
            return plural(
                "{count:,} component is enough for {share:.0%} of the variance.",
                "{count:,} components are enough for {share:.0%} of the variance.",
                self.k,
                share=ENOUGH,
            )
        if not self.k:
            return msg("No component holds more than unrelated columns would give by chance.")
        if self.rule == "noise":
            return plural(
                "Only {count:,} component stands clear of the noise.",
                "The first {count:,} components stand clear of the noise.",
                self.k,
            )
        return plural(
            "{count:,} component holds clearly more than unrelated columns would give by chance.",
            "{count:,} components hold clearly more than unrelated columns would give by chance.",
            self.k,
        )


def worth_reading(model: PCA, horn: Horn | None, above_noise: int) -> Worth:
    """Horn's rule, extended to the weaker components that are `above_noise`, and cut at 99%.

    Horn's rule suits correlations. But one strong component, such as the level of a yield curve,
    leaves the next ones less than chance would give them, however real they are. So the count
    of those `above_noise` wins if it is higher: always for columns that are only centred, and
    for standardised ones if a clear step follows it.
    """
    shares = model.explained
    by_noise = _capped(shares, _cut_after(shares, above_noise, "noise"))
    if horn is None:
        return by_noise
    beyond_chance = by_chance(shares, horn)
    is_clear = _has_step(shares, above_noise) or _has_step(shares, by_noise.k)
    if by_noise.k > beyond_chance.k and (is_clear or not model._scaling.is_standardised):
        return by_noise
    return beyond_chance


def by_chance(shares: Floats, horn: Horn) -> Worth:
    """Strong components leave less variance for the later ones than chance would.

    The 95th percentile is lowered in that proportion, but never below the median.
    """
    leading = shares[: len(horn.chance)]
    left, left_by_chance = (1 - np.cumsum(one) + one for one in (leading, horn.usual))
    proportion = np.minimum(left / np.maximum(left_by_chance, EPS), 1)
    line = np.maximum(horn.chance * proportion, horn.usual)
    line[1:] = np.maximum(line, _LEAST_COLUMNS_WORTH * horn.columns)[1:]
    k = count_above(leading, line)
    # Once one component falls short, no later one counts, so the line never dips below them.
    line[k:] = np.maximum(line, leading)[k:]
    return _capped(shares, Worth(k, "chance", line))


def horn_of(model: PCA) -> Horn:
    return parallel_analysis(model.explained, model._scaling.lengths, model.svd.shape[0])


def _capped(shares: Floats, worth: Worth) -> Worth:
    enough = int(np.count_nonzero(np.cumsum(shares) < ENOUGH - 1e-12)) + 1
    # The count above the noise has the same cap, so where they agree the noise may lie far lower.
    is_capped = enough < worth.k or (enough == worth.k and worth.rule == "noise")
    return _cut_after(shares, enough, "enough") if is_capped else worth


def _has_step(shares: Floats, k: int) -> bool:
    """A step near the end shows only that a few columns nearly follow from the others."""
    return 0 < k <= len(shares) / 2 and bool(shares[k - 1] >= _CLEAR_STEP * shares[k])


def _cut_after(shares: Floats, k: int, rule: Literal["noise", "enough"]) -> Worth:
    """A level line, halfway between the k-th share and the next."""
    level = np.concatenate([1.1 * shares[:1], shares, [0.0]])[k : k + 2].mean()
    return Worth(int(np.count_nonzero(shares > level)), rule, np.full(len(shares), level))
