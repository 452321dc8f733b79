"""Judging lists by the choices that were kept from the model."""

from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.recommenders.pairs import Pairs
from svdcore.recommenders.ranking import Ranker

LENGTH = 10
_DISCOUNTS = 1 / np.log2(np.arange(LENGTH) + 2)


class Marks(NamedTuple):
    """For each user: 1 if their list held something they went on to choose, and its nDCG."""

    hits: Floats
    ndcg: Floats


class Holdout(NamedTuple):
    """The same users' known histories and hidden choices, whose values are their worth."""

    known: Pairs
    hidden: Pairs

    @classmethod
    def of(cls, known: Pairs, hidden: Pairs, most: int) -> "Holdout":
        """At most `most` users who have a history and a hidden choice. No pair is in both."""
        new = hidden.take(hidden.values > 0)
        users = np.intersect1d(new.users, known.users)
        sample = np.sort(np.random.default_rng(0).permutation(users)[:most])
        return cls(known.of_users(sample).summed(), new.of_users(sample).summed())

    @property
    def users(self) -> int:
        return self.known.shape[0]

    def marks(self, ranker: Ranker) -> Marks:
        return self.marks_of(ranker.lists(self.known, LENGTH).items)

    def marks_of(self, lists: Indices) -> Marks:
        users, _, worth, (count, width) = self.hidden
        cells, offered = self.hidden.cells(), np.arange(count)[:, None] * width + lists
        places = np.searchsorted(cells, offered).clip(max=len(cells) - 1)
        earned = np.where((cells[places] == offered) & (lists >= 0), worth[places], 0.0)
        # The ideal list has a user's hidden choices first, from the worthiest down.
        ideal_places = np.arange(len(users)) - np.searchsorted(users, users)
        discounts = np.append(_DISCOUNTS, 0.0)[ideal_places.clip(max=LENGTH)]
        ideal = np.bincount(users, worth[np.lexsort((-worth, users))] * discounts, count)
        return Marks((earned.max(axis=1) > 0).astype(float), earned @ _DISCOUNTS / ideal)
