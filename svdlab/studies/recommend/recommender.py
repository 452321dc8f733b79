"""Suggestions for known users and newcomers, and the items that go together."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore import RatingsModel
from svdcore.arrays import Floats, Indices
from svdcore.recommenders.pairs import Pairs, one_user
from svdcore.recommenders.prediction import fold_in
from svdcore.recommenders.ranking import Ranker
from svdlab.readers.logs.log import Log

_REASONS = 2
_HALF_TRUSTED = 10
# Lists are made for this many places at a time, so memory does not follow users × length.
_PLACES = 200_000


class Suggestion(NamedTuple):
    """`rating` is predicted, or NaN without ratings. `because` are the user's own items."""

    item: int
    score: float
    rating: float
    because: list[int]


class Companion(NamedTuple):
    """`shared` counts the users who chose both items."""

    item: int
    similarity: float
    shared: int


def as_weights(log: Log, values: Floats) -> Floats:
    """A rating above the middle of its scale is a choice, and one below it a dislike.

    A scale is taken to start at 1 or lower, even if nobody gave so low a rating.
    """
    if log.kind == "interactions":
        return np.ones(len(values)) if log.is_rated else values
    high = float(log.data.values.max())
    low = min(float(log.data.values.min()), 1.0)
    middle = low / 2 + high / 2
    return np.where(values > middle, values / 2 - low / 2, np.sign(values - middle))


@dataclass(frozen=True, eq=False)
class Recommender:
    """Both models at one k. `choices` are the log's entries as weights.

    Nobody is offered the `namesakes` of their own items.
    """

    log: Log
    choices: Pairs
    ranker: Ranker
    ratings: RatingsModel | None
    namesakes: Pairs

    def for_users(self, users: Indices, count: int) -> Iterator[list[Suggestion]]:
        count = min(count, self.choices.shape[1])
        step = max(_PLACES // count, 1)
        for part in np.split(users, np.arange(step, len(users), step)):
            histories = self._with_namesakes(self.choices.of_users(part))
            items, scores = self.ranker.lists(histories, count)
            ratings = np.full(items.shape, np.nan)
            if self.ratings:
                ratings = self.ratings.predict(np.broadcast_to(part[:, None], items.shape), items)
            reasons = self.ranker.reasons(histories, items, _REASONS)
            yield from map(_listed, items, scores, ratings, reasons)

    def for_newcomer(self, picks: dict[int, float], count: int) -> list[Suggestion]:
        """`picks` has each item's rating, or how many were bought."""
        given = one_user(list(picks), list(picks.values()), self.choices.shape[1])
        history = self._with_namesakes(given._replace(values=as_weights(self.log, given.values)))
        items, scores = self.ranker.lists(history, count)
        ratings = fold_in(self.ratings, given)[items[0]] if self.ratings else np.full(count, np.nan)
        reasons = self.ranker.reasons(history, items, _REASONS)
        return _listed(items[0], scores[0], ratings, reasons[0])

    def _with_namesakes(self, histories: Pairs) -> Pairs:
        """They join with a weight of 0, which keeps an item off the list and pulls on nothing."""
        codes, others = self.namesakes[:2]
        starts, ends = (np.searchsorted(codes, histories.items, side) for side in ("left", "right"))
        if not (counts := ends - starts).any():
            return histories
        places = np.repeat(ends - counts.cumsum(), counts) + np.arange(counts.sum())
        return Pairs(
            np.append(histories.users, np.repeat(histories.users, counts)),
            np.append(histories.items, others[places]),
            np.append(histories.values, np.zeros(len(places))),
            histories.shape,
        ).summed()

    def favourites(self, user: int) -> list[int]:
        """What the user chose, from the most bought or best rated. Withheld items are left out."""
        own = self.choices.take((self.choices.users == user) & (self.choices.values > 0))
        own = own.take(np.isfinite(self.ranker.shares[own.items]))
        return list(own.items[np.argsort(-own.values, kind="stable")].tolist())

    def companions(self, item: int, count: int) -> list[Companion]:
        """The closest items in the model, among those that users did choose with this one."""
        chosen = self.choices.take(self.choices.values > 0)
        along = np.isin(chosen.users, chosen.users[chosen.items == item])
        shared = np.bincount(chosen.items[along], minlength=chosen.shape[1])
        # An item with a user or two merely points where they do, so few shared users count less.
        similarity = self.ranker.cosines(item) * shared / (shared + _HALF_TRUSTED)
        similarity[item] = similarity[np.isinf(self.ranker.shares)] = 0
        best = np.argsort(-similarity, kind="stable")[:count]
        best = best[similarity[best] > 0]
        return list(map(Companion, best.tolist(), similarity[best].tolist(), shared[best].tolist()))


def _listed(items: Indices, scores: Floats, ratings: Floats, reasons: Indices) -> list[Suggestion]:
    rows = zip(items.tolist(), scores.tolist(), ratings.tolist(), reasons.tolist(), strict=True)
    return [
        Suggestion(item, score, rating, [own for own in because if own >= 0])
        for item, score, rating, because in rows
        if item >= 0
    ]
