"""In words: how the lists compare with the best sellers, and how good predicted ratings are."""

from typing import NamedTuple

from svdcore.messages import msg, sentences
from svdcore.recommenders.comparison import FEWEST_TESTED, Comparison
from svdcore.recommenders.holdout import Marks
from svdcore.recommenders.prediction import Evaluation
from svdlab.readers.logs.log import Kind
from svdlab.readers.logs.times import date_of
from svdlab.wording import number


class Verdict(NamedTuple):
    is_better: bool
    headline: str
    evidence: str = ""


def verdict(comparison: Comparison | None, kind: Kind, k: int) -> Verdict:
    if comparison is None:
        too_little = msg(
            "There is too little data to personalise with confidence: fewer than {fewest} users "
            "have enough history to test on. These lists may be no better than the best sellers.",
            fewest=FEWEST_TESTED,
        )
        return Verdict(False, too_little)
    marks = comparison.marks(k)
    if is_better := comparison.beats_popular(marks):
        headline = msg("These lists beat the best sellers.")
    elif k:
        headline = msg(
            "These lists are no better than the best sellers, as far as this data can show. "
            "With k = 0 everyone gets those."
        )
    else:
        headline = msg("At k = 0 everyone gets the best sellers that are new to them.")
    return Verdict(is_better, headline, _evidence(comparison, marks, kind))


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
    order = msg(
        "By nDCG@10, which also rewards a good order, it is {ours:.3f} against {popular:.3f}.",
        ours=marks.ndcg.mean(),
        popular=comparison.popular.ndcg.mean(),
    )
    return sentences(hidden, found, order)


def rating_errors(test: Evaluation, k: int) -> str:
    errors = msg(
        "On {count:,} ratings kept out of fitting and tuning, the error at k = {k} is {error}, "
        "against {biases} for biases alone and {mean} for the mean.",
        count=test.held_out,
        k=k,
        error=number(test.by_k[k], 3),
        biases=number(test.baseline, 3),
        mean=number(test.global_mean, 3),
    )
    if test.zero_filled is None:
        return sentences(errors, msg("The table is too large for the zero-filled SVD."))
    zero_filled = msg(
        "Reading unrated as 0 gives {error}: it learns that unseen means disliked.",
        error=number(test.zero_filled[k], 3),
    )
    return sentences(errors, zero_filled)
