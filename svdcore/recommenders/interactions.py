"""`fit_interactions`: top-n lists from what people choose, tuned on a validation split."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import Indices, check_k
from svdcore.errors import InputError
from svdcore.messages import msg
from svdcore.recommenders.holdout import Holdout
from svdcore.recommenders.pairs import Pairs, as_pairs
from svdcore.recommenders.ranking import Ranker, RankerSettings, fit_ranker, strengths

MAX_RANK = 256
_RANKS = (1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128)
# Factors take (users + items) × rank numbers: at most this many for each interaction.
_NUMBERS_PER_INTERACTION = 32
_FEWEST_TO_TUNE, _VALIDATION_USERS = 20, 2000
_TAPERS = (0.0, 1.0)
_KNEES = (4, 16, 64)
# Ratios of quality: a smaller k must earn its place, and after a steep fall none smaller will.
_CLEARLY_BETTER, _TOO_FEW_COMPONENTS = 1.01, 0.85


@dataclass(frozen=True, eq=False)
class InteractionsModel:
    _ranker: Ranker
    _histories: Pairs

    def top(self, n: int) -> Indices:
        """users × n: the items that each user has not met, best first.

        A user with fewer than n such items gets -1 in the remaining places.
        """
        if isinstance(n, bool) or not isinstance(n, int | np.integer) or n < 1:
            raise InputError(msg("n is {n}, but it must be a whole number from 1 up.", n=n))
        return self._ranker.lists(self._histories, int(n)).items


def fit_interactions(
    users: ArrayLike, items: ArrayLike, weights: ArrayLike | None = None, k: int | None = None
) -> InteractionsModel:
    """Fit who chose what. `users` and `items` are indices from 0; repeated pairs add up.

    `weights` says how strongly: a count, or a rating. A negative weight is a dislike, which
    pushes similar items down, and 0 only keeps the item off that user's list. The damping,
    whether the weights' sizes help, and k unless it is given, are chosen on a seeded
    validation split. k = 0 ranks by popularity alone.

    >>> fit_interactions([0, 0, 1, 1, 2, 3, 4], [0, 1, 0, 1, 0, 2, 2]).top(1)[2]
    array([1])
    """
    given = np.ones(np.shape(users)) if weights is None else weights
    choices = as_pairs(users, items, given, "weights").summed()
    rank = highest_rank(choices) if k is None else check_k(k, 0, min(choices.shape))
    settings = tune(choices, ranks_up_to(rank) if k is None else [rank])
    return InteractionsModel(fit_ranker(choices, settings, rank), choices)


def highest_rank(choices: Pairs) -> int:
    affordable = _NUMBERS_PER_INTERACTION * len(choices.values) // sum(choices.shape)
    return min(MAX_RANK, max(affordable, 1), *choices.shape)


def ranks_up_to(highest: int) -> list[int]:
    """
    >>> ranks_up_to(20)
    [1, 2, 3, 4, 6, 8, 12, 16, 20]
    """
    return [*(k for k in _RANKS if k < highest), highest]


def tune(choices: Pairs, ranks: list[int]) -> RankerSettings:
    """The settings, with k among `ranks`, whose lists best find a hidden fifth of the choices."""
    known, hidden = choices.split(seed=0, parts=5)
    weights = choices.values[choices.values > 0]
    typical = float(np.median(weights)) if len(weights) else 1.0
    worth = strengths(hidden.values, typical, graded=True)
    holdout = Holdout.of(known, hidden._replace(values=worth), _VALIDATION_USERS)
    if holdout.users < _FEWEST_TO_TUNE:
        # The strongest damping comes closest to plainly counting what is chosen together.
        return RankerSettings(ranks[-1], graded=True, knee=1)

    def quality(ranker: Ranker) -> float:
        return float(holdout.marks(ranker).ndcg.mean())

    gradings = (False, True) if np.ptp(weights) else (False,)
    fits = (fit_ranker(known, RankerSettings(ranks[-1], graded), ranks[-1]) for graded in gradings)
    best = max(fits, key=quality)
    best = max((best.using(taper=taper) for taper in _TAPERS), key=quality)
    best = max((best.using(knee=knee) for knee in _KNEES), key=quality)
    highest = -1.0
    for ranker in (best.using(k=k) for k in reversed(ranks)):
        if (found := quality(ranker)) > _CLEARLY_BETTER * highest:
            best, highest = ranker, found
        elif found < _TOO_FEW_COMPONENTS * highest:
            break
    return best.settings
