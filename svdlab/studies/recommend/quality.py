"""In words: how the lists compare with the best sellers, and how good predicted ratings are."""

from typing import NamedTuple

from svdcore.messages import msg, sentences
from svdcore.recommenders.comparison import FEWEST_TESTED, Comparison
from svdcore.recommenders.holdout import Marks
from svdcore.recommenders.prediction import Evaluation
from svdlab.readers.logs.log import Kind
from svdlab.readers.logs.times import date_of
from svdlab.wording import number


class ListQuality(NamedTuple):
    is_better: bool
    headline: str
    evidence: str = ""


def list_quality(comparison: Comparison | None, kind: Kind, k: int) -> ListQuality:
    if comparison is None:
        too_little = msg(
            "There is too little data to personalise with confidence: fewer than {fewest} users "
            "have enough history to test on. These lists may be no better than the best sellers.",
            fewest=FEWEST_TESTED,
        )
        return ListQuality(False, too_little)
    marks = comparison.marks(k)
    if is_better := comparison.beats_popular(marks):
        headline = msg("These lists beat the best sellers.")
    elif k:
        headline = msg(
            "These lists are no better than the best sellers, as far as this data can show."
        )
    else:
        headline = msg("At k = 0 everyone gets the best sellers that are new to them.")
    return ListQuality(is_better, headline, _evidence(comparison, marks, kind))


def _evidence(comparison: Comparison, marks: Marks, kind: Kind) -> str:
    if comparison.since is None:
        hidden = msg("A random fifth of the data was hidden from the model.")
    elif date := date_of(comparison.since):
        hidden = msg(
            "The latest fifth of the data, from {date}, was hidden from the model.", date=date
        )
    else:
        hidden = msg("The latest fifth of the data was hidden from the model.")
    rates = {
        "users": comparison.holdout.users,
        "ours": marks.hits.mean(),
        "popular": comparison.popular.hits.mean(),
    }
    if kind == "ratings":
        found = msg(
            "For {ours:.0%} of {users:,} users the top ten held a hidden item that they liked, "
            "against {popular:.0%} with the most popular items.",
            **rates,
        )
    else:
        found = msg(
            "For {ours:.0%} of {users:,} users the top ten held one of their hidden choices, "
            "against {popular:.0%} with the best sellers.",
            **rates,
        )
    return sentences(hidden, found)


def order_quality(comparison: Comparison, k: int) -> str:
    return msg(
        "On a score that also rewards putting the right items first (nDCG@10, from 0 to 1), "
        "these lists get {ours:.3f} and the best sellers {popular:.3f}.",
        ours=comparison.marks(k).ndcg.mean(),
        popular=comparison.popular.ndcg.mean(),
    )


def rating_errors(test: Evaluation, k: int) -> str:
    errors = msg(
        "On {count:,} ratings that the model never saw, its typical error with {k} tastes is "
        "{error}, against {biases} with no tastes and {mean} for always guessing the average.",
        count=test.held_out,
        k=k,
        error=number(test.by_k[k], 3),
        biases=number(test.baseline, 3),
        mean=number(test.global_mean, 3),
    )
    if test.zero_filled is None:
        return errors
    zero_filled = msg(
        "Reading unrated as 0 gives {error}: it learns that unseen means disliked.",
        error=number(test.zero_filled[k], 3),
    )
    return sentences(errors, zero_filled)
