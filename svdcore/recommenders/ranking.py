"""Top-n lists from the SVD of a scaled users × items matrix.

A positive weight is a choice, a negative one a dislike, and 0 an item that is merely known.
With X the choices and D the items' totals, a history x scores the items as

    x·D^-¼·V·diag(gains)·Vᵀ·D^¼ + a tenth of each item's share of all choices,

where V comes from the SVD of X scaled by (user's total)^-¼ · (item's total)^-¼.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask, freeze
from svdcore.recommenders.pairs import Pairs, Singles, SparseMatrix, batches
from svdcore.recommenders.subspace import right_vectors

# Halfway between raw counts, where best sellers drown the rest, and cosines, where rare items do.
_SCALING = -0.25
# Popularity settles what a history leaves open, but must not outweigh even a single choice.
_POPULARITY = 0.1
_SHORT_HISTORY = 10
_SCORED_CELLS = 1 << 22


@dataclass(frozen=True)
class RankerSettings:
    """`graded`: larger weights pull harder. `knee`: the component that is damped by half.

    `taper` is how much of the first dropped component's gain is taken off the kept ones.
    """

    k: int
    graded: bool = False
    knee: int = 16
    taper: float = 0.0


class Lists(NamedTuple):
    """users × n, best first. A list that runs out of items ends in -1."""

    items: Indices
    scores: Singles


@dataclass(frozen=True, eq=False)
class Ranker:
    """All that is learnt about the items. Any history can be ranked without a refit."""

    settings: RankerSettings
    s: Floats
    V: Singles
    scales: Singles
    shares: Singles
    typical_weight: float

    def __post_init__(self) -> None:
        freeze(self.s, self.V, self.scales, self.shares)

    @property
    def rank(self) -> int:
        """The highest k on offer."""
        return len(self.s) - 1

    def using(self, **changes: Any) -> "Ranker":
        """The same SVD under other settings."""
        return replace(self, settings=replace(self.settings, **changes))

    def truncate(self, k: int) -> "Ranker":
        """At k = 0 every list is the most chosen items."""
        return self.using(k=k)

    def without(self, withheld: Mask) -> "Ranker":
        """These items are never suggested."""
        return replace(self, shares=np.where(withheld, -np.inf, self.shares))

    @cached_property
    def gains(self) -> Floats:
        """σ²/(σ² + σ_knee²) for each kept component: strong ones count alike, weak ones fade."""
        k, knee, taper = self.settings.k, self.settings.knee, self.settings.taper
        squares = np.append(self.s, 0.0) ** 2
        rank = int(np.count_nonzero(squares))
        gains = squares / (squares + squares[min(knee, rank) - 1]) if rank else squares
        return np.asarray(gains[:k] - taper * gains[k])

    @cached_property
    def factors(self) -> Singles:
        """items × k. Items that go together point the same way."""
        return self.V[:, : self.settings.k] * np.sqrt(self.gains).astype(np.float32)

    def lists(self, histories: Pairs, n: int) -> Lists:
        """Each user's best n items outside their history, which is sorted by user."""
        count, width = histories.shape
        pulls = self._pulls(histories)
        tastes, distastes = (
            SparseMatrix(pulls.take(side), self.settings.k) @ self.factors
            for side in (pulls.values > 0, pulls.values < 0)
        )
        targets = (self.factors / self.scales[:, None]).T
        found = Lists(np.full((count, n), -1), np.full((count, n), -np.inf, np.float32))
        step = max(_SCORED_CELLS // width, 1)
        for start in range(0, count, step):
            rows = slice(start, start + step)
            scores = tastes[rows] @ targets
            # A dislike only ever lowers a score: the opposite of what is disliked is mere noise.
            critics = np.flatnonzero(distastes[rows].any(axis=1))
            scores[critics] += np.minimum(distastes[rows][critics] @ targets, 0)
            scores += _POPULARITY * self.shares
            known = slice(*np.searchsorted(histories.users, [rows.start, rows.stop]))
            scores[histories.users[known] - start, histories.items[known]] = -np.inf
            found.items[rows, :width], found.scores[rows, :width] = _best(scores, min(n, width))
        found.items[np.isneginf(found.scores)] = -1
        return found

    def cosines(self, item: int) -> Singles:
        """The cosine between this item and every item."""
        lengths = np.linalg.norm(self.factors, axis=1)
        scale = np.maximum(lengths * lengths[item], np.finfo(np.float32).tiny)
        return np.asarray(self.factors @ self.factors[item] / scale)

    def reasons(self, histories: Pairs, suggested: Indices, most: int) -> Indices:
        """users × n × `most`: the user's own items that add most to each suggestion's score.

        -1 stands where no further item adds more than the suggestion's popularity does.
        """
        pulls = self._pulls(histories)
        reasons = np.full((*suggested.shape, most), -1)
        width = self.settings.k * suggested.shape[1] // 4 + suggested.shape[1]
        for rows, own, strengths in batches(pulls.take(pulls.values > 0), width):
            offered = suggested[rows]
            added = self.factors[offered] @ self.factors[own].transpose(0, 2, 1)
            added = added * strengths[:, None] / self.scales[offered, None]
            order = np.argsort(-added, axis=2)[..., :most]
            largest = np.take_along_axis(added, order, axis=2)
            popularity = _POPULARITY * self.shares[offered, None]
            matters = largest > np.maximum(popularity, largest[..., :1] / 3)
            items = np.take_along_axis(own[:, None], order, axis=2)
            reasons[rows, :, : order.shape[2]] = np.where(matters, items, -1)
        return reasons

    def _pulls(self, histories: Pairs) -> Pairs:
        users, items, weights, _ = histories
        pulls = strengths(weights, self.typical_weight, self.settings.graded)
        met, pulled, disliked = (np.bincount(users, x)[users] for x in (None, pulls, weights < 0))
        # People mostly meet what is near their taste. So dislikes push at most half as hard as
        # choices pull, singly and together, and fade in a long history.
        push = np.minimum(pulled / disliked.clip(1), _SHORT_HISTORY / met).clip(max=1) / 2
        # Without a choice, there is only popularity to push against.
        push = np.where(pulled > 0, push, _POPULARITY / met)
        return histories._replace(values=np.where(weights < 0, -push, pulls) * self.scales[items])


def fit_ranker(choices: Pairs, settings: RankerSettings, rank: int) -> Ranker:
    """`rank` components are held, so that the ranker can be cut to any k up to that."""
    chosen = choices.take(choices.values > 0)
    typical = float(np.median(chosen.values)) if len(chosen.values) else 1.0
    values = strengths(chosen.values, typical, settings.graded)
    user_scales, item_scales = (
        np.maximum(np.bincount(owners, values, size), 1.0) ** _SCALING
        for owners, size in zip((chosen.users, chosen.items), chosen.shape, strict=True)
    )
    scaled = values * user_scales[chosen.users] * item_scales[chosen.items]
    # One more than asked for, because the taper needs the first σ that is dropped.
    s, V = right_vectors(chosen._replace(values=scaled), rank + 1)
    shares = np.bincount(chosen.items, minlength=chosen.shape[1]) / max(len(values), 1)
    return Ranker(settings, s, V, item_scales.astype("f4"), shares.astype("f4"), typical)


def strengths(weights: Floats, typical: float, graded: bool) -> Floats:
    """1 for a typical choice and 0 for a dislike. The logarithm tames bulk orders."""
    if not graded:
        return (weights > 0).astype(float)
    return np.asarray(np.log2(1 + np.maximum(weights, 0) / typical))


def _best(scores: Singles, n: int) -> tuple[Indices, Singles]:
    """The columns and values of each row's n largest scores, in order."""
    columns = np.sort(np.argpartition(scores, -n, axis=1)[:, -n:], axis=1)
    values = np.take_along_axis(scores, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)
