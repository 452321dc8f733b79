"""Using a ratings model: an honest test of its predictions, and predictions for newcomers."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.decompose import svd
from svdcore.recommenders.als import Side
from svdcore.recommenders.pairs import Pairs
from svdcore.recommenders.ratings import MAX_RANK, RatingsModel, errors_by_k, fit_with, rmse, tune

MIN_RATINGS_TO_TEST = 20
_ZERO_FILLED_CELLS = 4_000_000


@dataclass(frozen=True)
class Evaluation:
    """RMSE on ratings used neither to fit nor to tune. Curves run over k = 0, 1, …"""

    held_out: int
    global_mean: float
    baseline: float
    by_k: Floats
    zero_filled: Floats | None


class TestedRatings(NamedTuple):
    """A model of all ratings at the highest rank, the k to cut it to, and its test."""

    model: RatingsModel
    k: int
    evaluation: Evaluation | None


def fit_and_test_ratings(data: Pairs) -> TestedRatings:
    rank = min(MAX_RANK, *data.shape)
    if len(data.values) < MIN_RATINGS_TO_TEST:
        penalties, k = tune(data, rank)
        return TestedRatings(fit_with(data, penalties, rank), k, None)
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
    return TestedRatings(fit_with(data, penalties, rank), k, evaluation)


def fold_in(model: RatingsModel, ratings: Pairs) -> Floats:
    """One newcomer's predicted rating of every item. The items stay as they were fitted."""
    spread, penalties = model._spread, model._penalties
    # σ is shared equally between users and items, as the fit shares it.
    factors = model.Vt.T * np.sqrt(model.s / spread)
    person = Side(ratings._replace(values=(ratings.values - model.mean) / spread))
    items = np.column_stack([factors, model.item_bias / spread])
    solved = person.solve(items, penalties.factors, penalties.user_bias)[0] * spread
    predicted = model.mean + solved[-1] + model.item_bias + factors @ solved[:-1]
    return np.asarray(predicted.clip(*model.bounds))


def _zero_filled_errors(train: Pairs, test: Pairs, rank: int) -> Floats | None:
    """The textbook shortcut: treat unrated as 0 and take the plain SVD."""
    if train.shape[0] * train.shape[1] > _ZERO_FILLED_CELLS:
        return None
    table = np.zeros(train.shape)
    table[train.users, train.items] = train.values
    result = svd(table, rank)
    layers = result.U[test.users] * result.s * result.Vt.T[test.items]
    return np.array([rmse(test, layers[:, :k].sum(axis=1)) for k in range(rank + 1)])
