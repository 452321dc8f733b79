"""A recommender: rating ≈ mean + user bias + item bias + (U·diag(s)·Vt)[user, item]."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import Floats, check_k, freeze, slabs, unit_of
from svdcore.errors import InputError
from svdcore.messages import msg
from svdcore.recommenders.als import Side, orthogonalise
from svdcore.recommenders.pairs import Pairs, as_indices, as_pairs
from svdcore.signs import apply_sign_rule

MAX_RANK = 20
_FEWEST_TO_TUNE = 10
_BIAS_PENALTIES = (1.5, 4.0, 10.0, 25.0)
# The factors' penalty falls by long strides and rises by short steps.
_STRIDE, _STEP = 0.6, 1.25
_MOST_STRIDES, _MOST_STEPS = 10, 8
# Errors within these ratios of the lowest count as equal to it.
_OVERFITTED, _PAST_THE_BEST, _AS_GOOD = 1.005, 1.001, 1.0002


class Penalties(NamedTuple):
    """Ridge weights, for ratings scaled to unit standard deviation."""

    factors: float
    user_bias: float
    item_bias: float


@dataclass(frozen=True, eq=False)
class RatingsModel:
    """U is users × k and Vt is k × items, both orthonormal. Ratings lie within `bounds`."""

    mean: float
    user_bias: Floats
    item_bias: Floats
    U: Floats
    s: Floats
    Vt: Floats
    bounds: tuple[float, float]
    _penalties: Penalties
    _spread: float

    def __post_init__(self) -> None:
        freeze(self.user_bias, self.item_bias, self.U, self.s, self.Vt)

    @property
    def k(self) -> int:
        return len(self.s)

    def truncate(self, k: int) -> "RatingsModel":
        k = check_k(k, 0, self.k)
        return replace(self, U=self.U[:, :k], s=self.s[:k], Vt=self.Vt[:k])

    def predict(self, users: ArrayLike, items: ArrayLike) -> Floats:
        """A rating for each pair. An unseen user or item adds no bias and no taste."""
        who, what = as_indices(users, "users"), as_indices(items, "items")
        if who.shape != what.shape and 1 not in (who.size, what.size):
            raise InputError(
                msg(
                    "Got {users} users but {items} items. Give one item per user.",
                    users=who.size,
                    items=what.size,
                )
            )
        who, what = np.broadcast_arrays(who, what)
        shape, who, what = who.shape, who.ravel(), what.ravel()
        predicted = np.full(len(who), self.mean)
        known_user = (who >= 0) & (who < len(self.U))
        known_item = (what >= 0) & (what < len(self.item_bias))
        predicted[known_user] += self.user_bias[who[known_user]]
        predicted[known_item] += self.item_bias[what[known_item]]
        both = np.flatnonzero(known_user & known_item)
        for part in slabs(len(both), self.k):
            pairs = both[part]
            predicted[pairs] += (self.U[who[pairs]] * self.Vt.T[what[pairs]]) @ self.s
        return predicted.reshape(shape).clip(self.bounds[0], self.bounds[1])


def rmse(data: Pairs, predicted: Floats | float) -> float:
    unit = unit_of(data.values)
    return float(np.sqrt(np.mean(((predicted - data.values) / unit) ** 2))) * unit


def errors_by_k(model: RatingsModel, data: Pairs) -> Floats:
    """The RMSE on `data` for k = 0 … model.k, adding one component at a time."""
    users, items = data.users, data.items
    predicted = model.mean + model.user_bias[users] + model.item_bias[items]
    errors = [rmse(data, predicted.clip(*model.bounds))]
    for u, sigma, v in zip(model.U.T, model.s, model.Vt, strict=True):
        predicted += u[users] * sigma * v[items]
        errors.append(rmse(data, predicted.clip(*model.bounds)))
    return np.array(errors)


class Fitter:
    """Fits one set of ratings; each fit starts from the item factors of the last."""

    def __init__(self, data: Pairs, rank: int) -> None:
        unit = unit_of(data.values)
        self.mean = float((data.values / unit).mean()) * unit
        self.spread = float((data.values / unit).std()) * unit or 1.0
        self.bounds = float(data.values.min()), float(data.values.max())
        scaled = data._replace(values=(data.values - self.mean) / self.spread)
        self.by_user, self.by_item = Side(scaled), Side(scaled.transposed())
        self.restart(rank)

    def restart(self, rank: int) -> None:
        self.items = np.random.default_rng(0).normal(0, 0.1, (self.by_item.size, rank + 1))
        self.items[:, -1] = 0

    def fit(self, penalties: Penalties, sweeps: int) -> RatingsModel:
        # A component that a strong penalty crushed to zero could never grow back.
        self.items += np.random.default_rng(1).normal(0, 0.003, self.items.shape)
        for _ in range(sweeps):
            users = self.by_user.solve(self.items, penalties.factors, penalties.user_bias)
            self.items = self.by_item.solve(users, penalties.factors, penalties.item_bias)
        U, s, Vt = orthogonalise(users[:, :-1], self.items[:, :-1])
        apply_sign_rule(U, Vt)
        biases = users[:, -1] * self.spread, self.items[:, -1] * self.spread
        # Equal scales on both sides minimise the penalty, which ALS alone approaches slowly.
        self.items[:, :-1] = Vt.T * np.sqrt(s)
        return RatingsModel(
            self.mean, *biases, U, s * self.spread, Vt, self.bounds, penalties, self.spread
        )


def fit_ratings(
    users: ArrayLike, items: ArrayLike, ratings: ArrayLike, k: int | None = None
) -> RatingsModel:
    """Fit the observed ratings only. `users` and `items` are indices from 0.

    The penalties, and k unless it is given, are chosen on a seeded validation split.
    k = 0 fits the biases alone.
    """
    data = as_pairs(users, items, ratings, "ratings")
    rank = min(MAX_RANK, *data.shape) if k is None else check_k(k, 0, min(data.shape))
    penalties, best_k = tune(data, rank)
    model = fit_with(data, penalties, rank)
    return model.truncate(best_k) if k is None else model


def fit_with(data: Pairs, penalties: Penalties, rank: int) -> RatingsModel:
    fitter = Fitter(data, rank)
    # Weak penalties converge slowly from a random start, so they are approached from above.
    penalty = _strongest_penalty(data)
    while rank and (penalty := penalty * _STRIDE) > penalties.factors:
        fitter.fit(penalties._replace(factors=penalty), 2)
    fitter.fit(penalties, 4)
    return fitter.fit(penalties, 8)


def tune(data: Pairs, rank: int) -> tuple[Penalties, int]:
    """The penalties, and the fewest components, that best predict a held-out tenth."""
    if len(data.values) < _FEWEST_TO_TUNE:
        return Penalties(1.0, 2.0, 2.0), min(rank, 1)
    validation = _Validation(data)
    penalties = _tune_biases(validation, Penalties(_strongest_penalty(data), 4.0, 4.0))
    if not rank:
        return penalties, 0
    validation.restart(rank)
    # Components shrink far sooner than they grow, so fits are compared only as the penalty rises.
    penalties, errors = _raise_to_best(validation, _lower_until_overfit(validation, penalties))
    return penalties, int(np.argmax(errors <= errors.min() * _AS_GOOD))


class _Validation:
    """Held-out errors of quick fits, each of which starts from the one before."""

    def __init__(self, data: Pairs) -> None:
        # A tenth of a small set is too few to judge by, so it is drawn several times.
        draws = int(np.clip(3000 // len(data.values), 1, 8))
        splits = (data.split(seed, parts=10) for seed in range(draws))
        self._folds = [(Fitter(kept, 0), held) for kept, held in splits]

    def restart(self, rank: int) -> None:
        for fitter, _ in self._folds:
            fitter.restart(rank)

    def errors(self, penalties: Penalties) -> Floats:
        """For k = 0 … rank."""
        by_fold = [errors_by_k(fitter.fit(penalties, 3), held) for fitter, held in self._folds]
        return np.asarray(np.mean(by_fold, axis=0))


def _tune_biases(validation: _Validation, best: Penalties) -> Penalties:
    for name in "item_bias", "user_bias":
        trials = [best._replace(**{name: weight}) for weight in _BIAS_PENALTIES]
        best = min(trials, key=lambda penalties: float(validation.errors(penalties)[0]))
    return best


def _lower_until_overfit(validation: _Validation, penalties: Penalties) -> Penalties:
    lowest = np.inf
    for _ in range(_MOST_STRIDES):
        penalties = penalties._replace(factors=penalties.factors * _STRIDE)
        error = validation.errors(penalties)[-1]
        if error > _OVERFITTED * lowest:
            break
        lowest = min(lowest, error)
    return penalties


def _raise_to_best(validation: _Validation, trial: Penalties) -> tuple[Penalties, Floats]:
    """The best penalties from `trial` upwards, with their errors by k."""
    best, lowest = trial, validation.errors(trial)
    for _ in range(_MOST_STEPS - 1):
        trial = trial._replace(factors=trial.factors * _STEP)
        errors = validation.errors(trial)
        if errors[-1] > _PAST_THE_BEST * lowest[-1]:
            break
        if errors[-1] < lowest[-1]:
            best, lowest = trial, errors
    return best, lowest


def _strongest_penalty(data: Pairs) -> float:
    """The penalty is subtracted from each σ: start above the σ₁ that noise would have."""
    busiest = (np.bincount(owners)[owners].mean() for owners in (data.users, data.items))
    return 1.2 * float(sum(np.sqrt(count) for count in busiest))
