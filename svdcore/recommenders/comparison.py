"""An honest test of the lists against the most chosen items, on choices kept out of tuning too."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.recommenders.holdout import Holdout, Marks
from svdcore.recommenders.interactions import highest_rank, ranks_up_to, tune
from svdcore.recommenders.pairs import Pairs
from svdcore.recommenders.ranking import Ranker, fit_ranker

FEWEST_TESTED = 30
_MOST_TESTED = 2000
_PARTS = 5


@dataclass(frozen=True, eq=False)
class Comparison:
    """`ranker` never saw the hidden choices: those from `since` on, or else a random fifth."""

    ranker: Ranker
    holdout: Holdout
    since: float | None
    marks_by_k: dict[int, Marks]

    @property
    def popular(self) -> Marks:
        return self.marks_by_k[0]

    def marks(self, k: int) -> Marks:
        return self.marks_by_k.get(k) or self.holdout.marks(self.ranker.truncate(k))

    def beats_popular(self, marks: Marks) -> bool:
        """By more than two standard errors of the users' own gains, and with no fewer hits."""
        gains = marks.ndcg - self.popular.ndcg
        is_clear = gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains))
        return bool(is_clear and marks.hits.sum() >= self.popular.hits.sum())


class Tested(NamedTuple):
    """A ranker of all the choices. Too few users to test on leave no comparison."""

    ranker: Ranker
    comparison: Comparison | None


def fit_and_test(choices: Pairs, times: Floats | None, withheld: Mask) -> Tested:
    """`times` has one for each choice, or NaN. `withheld` items count for nothing."""
    choices = choices._replace(values=np.where(withheld[choices.items], 0.0, choices.values))
    rank = highest_rank(choices)
    known, holdout, since = _split(choices, times)
    if holdout.users < FEWEST_TESTED:
        settings = tune(choices, ranks_up_to(rank))
        return Tested(fit_ranker(choices, settings, rank).without(withheld), None)
    settings = tune(known, ranks_up_to(rank))
    past = fit_ranker(known, settings, rank).without(withheld)
    marks = {k: holdout.marks(past.truncate(k)) for k in [0, *ranks_up_to(rank)]}
    comparison = Comparison(past, holdout, since, marks)
    return Tested(fit_ranker(choices, settings, rank).without(withheld), comparison)


def _split(choices: Pairs, times: Floats | None) -> tuple[Pairs, Holdout, float | None]:
    """By time, as the lists will be used, if enough users chose both before and after."""
    if times is not None and not np.isnan(times).all():
        since = float(np.nanquantile(times, 1 - 1 / _PARTS, method="higher"))
        later = times >= since
        known = choices.take(~later)
        holdout = Holdout.of(known, _as_choices(choices.take(later)), _MOST_TESTED)
        if holdout.users >= FEWEST_TESTED:
            return known, holdout, since
    known, hidden = choices.split(seed=100, parts=_PARTS)
    return known, Holdout.of(known, _as_choices(hidden), _MOST_TESTED), None


def _as_choices(hidden: Pairs) -> Pairs:
    """Every choice is worth the same to the test, however large its weight."""
    return hidden._replace(values=np.sign(hidden.values))
