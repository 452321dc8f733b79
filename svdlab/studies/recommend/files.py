"""The recommender's files: everybody's lists, and the factors behind them."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from svdcore.messages import msg
from svdcore.recommenders.holdout import LENGTH
from svdlab import limits
from svdlab.exports.tables import Builders, components, matrix_csv, records_csv
from svdlab.studies.recommend.catalogue import ItemCatalogue
from svdlab.studies.recommend.recommender import Recommender, Suggestion


def suggestions_csv(
    users: Sequence[str],
    lists: Iterable[list[Suggestion]],
    catalogue: ItemCatalogue,
    is_rated: bool,
) -> bytes:
    """`why` names the user's own items behind a suggestion; it is blank for a mere best seller."""

    def rows() -> Iterator[list[str | float]]:
        for user, suggestions in zip(users, lists, strict=True):
            for rank, (item, score, rating, because) in enumerate(suggestions, 1):
                named = catalogue.ids[item], catalogue.names[item]
                predicted = [round(rating, 2)] if is_rated else []
                why = " | ".join(catalogue.labels[own] for own in because)
                yield [user, rank, *named, float(f"{score:.6g}"), *predicted, why]

    header = ["user", "rank", "item", "name", "score", *["predicted"] * is_rated, "why"]
    return records_csv(header, rows())


def recommender_files(recommender: Recommender, catalogue: ItemCatalogue, count: int) -> Builders:
    users = recommender.log.users

    def everybody() -> bytes:
        if (length := min(count, len(catalogue.ids))) > LENGTH:  # any log may have its top ten
            limits.ENTRIES.check(len(users) * length, msg("The lists are too long."))
        lists = recommender.for_users(np.arange(len(users)), count)
        return suggestions_csv(users, lists, catalogue, recommender.ratings is not None)

    factors = _rating_factors if recommender.ratings else _choice_factors
    return {"suggestions.csv": everybody, **factors(recommender)}


def _rating_factors(recommender: Recommender) -> Builders:
    model, log = recommender.ratings, recommender.log
    assert model
    columns = ["bias", *components("factor ", model.k)]
    return {
        "users.csv": lambda: matrix_csv(
            np.column_stack([model.user_bias, model.U]), log.users, columns
        ),
        "items.csv": lambda: matrix_csv(
            np.column_stack([model.item_bias, model.Vt.T]), log.items, columns
        ),
        "model.csv": lambda: matrix_csv(
            np.append(model.mean, model.s)[:, None],
            ["global mean", *components("σ", model.k)],
            ["value"],
        ),
    }


def _choice_factors(recommender: Recommender) -> Builders:
    ranker, k = recommender.ranker, recommender.ranker.settings.k
    return {
        "items.csv": lambda: matrix_csv(
            np.column_stack([ranker.shares.clip(0), ranker.V[:, :k]]).astype(float).round(7),
            recommender.log.items,
            ["share", *components("factor ", k)],
        ),
        "model.csv": lambda: matrix_csv(
            np.column_stack([ranker.s[:k], ranker.gains]), components("σ", k), ["value", "gain"]
        ),
    }
