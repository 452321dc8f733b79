"""Using a ratings model: suggestions, similar items, new users and an honest test."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.decompose import svd
from svdcore.neighbours import unit_rows
from svdcore.recommenders.als import Side
from svdcore.recommenders.pairs import Pairs, one_user
from svdcore.recommenders.ratings import MAX_RANK, RatingsModel, errors_by_k, fit_with, rmse, tune

MIN_RATINGS_TO_TEST = 20
_ZERO_FILLED_CELLS = 4_000_000


class Suggestion(NamedTuple):
    """`taste` is what the factors add to the biases; `because` the rated item most behind it."""

    item: int
    rating: float
    taste: float
    because: int | None


@dataclass(frozen=True)
class Evaluation:
    """RMSE on ratings used neither to fit nor to tune. Curves run over k = 0, 1, …"""

    held_out: int
    global_mean: float
    baseline: float
    by_k: Floats
    zero_filled: Floats | None


class Study(NamedTuple):
    """A model of all ratings at the highest rank, the k to cut it to, and its test."""

    model: RatingsModel
    k: int
    evaluation: Evaluation | None


def study(data: Pairs) -> Study:
    rank = min(MAX_RANK, *data.shape)
    if len(data.values) < MIN_RATINGS_TO_TEST:
        penalties, k = tune(data, rank)
        return Study(fit_with(data, penalties, rank), k, None)
    train, test = data.split(seed=100, parts=10)
    penalties, k = tune(train, rank)
    model = fit_with(train, penalties, rank)
    evaluation = Evaluation(
        len(test.values),
        rmse(test, model.mean),
        float(errors_by_k(fit_with(train, penalties, 0), test)[0]),
        errors_by_k(model, test),
        _zero_filled_errors(train, test, rank),
    )
    return Study(fit_with(data, penalties, rank), k, evaluation)


def item_factors(model: RatingsModel) -> Floats:
    """items × k, with σ shared equally between users and items, as the fit shares it."""
    return np.asarray(model.Vt.T * np.sqrt(model.s / model._spread))


def fold_in(model: RatingsModel, items: Indices, ratings: Floats) -> tuple[Floats, float]:
    """The factors and bias of someone with these ratings; the items stay as they are."""
    spread, penalties = model._spread, model._penalties
    person = Side(one_user(items, (ratings - model.mean) / spread, len(model.item_bias)))
    others = np.column_stack([item_factors(model), model.item_bias / spread])
    solved = person.solve(others, penalties.factors, penalties.user_bias)[0] * spread
    return solved[:-1], float(solved[-1])


def suggest(
    model: RatingsModel, items: Indices, ratings: Floats, count: int, user: int | None = None
) -> list[Suggestion]:
    """The best items outside `items`, for a known `user` or for a newcomer."""
    factors = item_factors(model)
    if user is None:
        person, bias = fold_in(model, items, ratings)
    else:
        person, bias = model.U[user] * np.sqrt(model.s * model._spread), model.user_bias[user]
    tastes = factors @ person
    expected = model.mean + bias + model.item_bias
    ranked = np.argsort(-(expected + tastes), kind="stable")
    surprise = np.maximum(ratings - expected[items], 0)
    suggestions = []
    for item in ranked[~np.isin(ranked, items)][:count]:
        pull = unit_rows(factors[items]) @ factors[item] * surprise
        has_reason = tastes[item] > 0.05 * model._spread and pull.max(initial=0) > 0
        rating = float(np.clip(expected[item] + tastes[item], *model.bounds))
        because = int(items[np.argmax(pull)]) if has_reason else None
        suggestions.append(Suggestion(int(item), rating, float(tastes[item]), because))
    return suggestions


def _zero_filled_errors(train: Pairs, test: Pairs, rank: int) -> Floats | None:
    """The textbook shortcut: treat unrated as 0 and take the plain SVD."""
    if train.shape[0] * train.shape[1] > _ZERO_FILLED_CELLS:
        return None
    table = np.zeros(train.shape)
    table[train.users, train.items] = train.values
    result = svd(table, rank)
    layers = result.U[test.users] * result.s * result.Vt.T[test.items]
    return np.array([rmse(test, layers[:, :k].sum(axis=1)) for k in range(rank + 1)])
