"""A recommender: rating ≈ mean + user bias + item bias + (U·diag(s)·Vt)[user, item]."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import Floats, Indices, as_floats, check_k, freeze, slabs, unit_of
from svdcore.errors import InputError
from svdcore.recommenders.als import Side, orthogonalise
from svdcore.signs import apply_sign_rule

MAX_RANK = 20
_STRIDE = 0.6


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
        who, what = _indices(users, "users"), _indices(items, "items")
        if who.shape != what.shape and 1 not in (who.size, what.size):
            raise InputError(f"Got {who.size} users but {what.size} items. Give one item per user.")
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


class Ratings(NamedTuple):
    users: Indices
    items: Indices
    values: Floats
    shape: tuple[int, int]

    def split(self, seed: int) -> tuple["Ratings", "Ratings"]:
        """A random nine tenths and the remaining tenth."""
        order = np.random.default_rng(seed).permutation(len(self.values))
        held, kept = np.split(order, [max(len(order) // 10, 1)])
        return self._take(kept), self._take(held)

    def _take(self, rows: Indices) -> "Ratings":
        return Ratings(self.users[rows], self.items[rows], self.values[rows], self.shape)

    def rmse(self, predicted: Floats | float) -> float:
        unit = unit_of(self.values)
        return float(np.sqrt(np.mean(((predicted - self.values) / unit) ** 2))) * unit

    def error_of(self, model: RatingsModel) -> float:
        return self.rmse(model.predict(self.users, self.items))


class Fitter:
    """Fits one set of ratings; each fit starts from the item factors of the last."""

    def __init__(self, data: Ratings, rank: int) -> None:
        unit = unit_of(data.values)
        self.mean = float((data.values / unit).mean()) * unit
        self.spread = float((data.values / unit).std()) * unit or 1.0
        self.bounds = float(data.values.min()), float(data.values.max())
        scaled = (data.values - self.mean) / self.spread
        self.by_user = Side(data.users, data.items, scaled, data.shape[0])
        self.by_item = Side(data.items, data.users, scaled, data.shape[1])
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
    data = _checked(users, items, ratings)
    rank = min(MAX_RANK, *data.shape) if k is None else check_k(k, 0, min(data.shape))
    penalties, best_k = tune(data, rank)
    model = fit_with(data, penalties, rank)
    return model.truncate(best_k) if k is None else model


def fit_with(data: Ratings, penalties: Penalties, rank: int) -> RatingsModel:
    fitter = Fitter(data, rank)
    # Weak penalties converge slowly from a random start, so they are approached from above.
    penalty = _strongest_penalty(data)
    while rank and (penalty := penalty * _STRIDE) > penalties.factors:
        fitter.fit(penalties._replace(factors=penalty), 2)
    fitter.fit(penalties, 4)
    return fitter.fit(penalties, 8)


def tune(data: Ratings, rank: int) -> tuple[Penalties, int]:
    """The penalties and the k that best predict a held-out tenth."""
    if len(data.values) < 10:
        return Penalties(1.0, 2.0, 2.0), min(rank, 1)
    # A tenth of a small set is too few to judge by, so it is drawn several times.
    splits = [data.split(seed) for seed in range(int(np.clip(3000 // len(data.values), 1, 8)))]
    fitters = [Fitter(train, 0) for train, _ in splits]

    def fit(penalties: Penalties) -> list[RatingsModel]:
        return [fitter.fit(penalties, 3) for fitter in fitters]

    def error(models: list[RatingsModel], k: int) -> float:
        pairs = zip(splits, models, strict=True)
        return float(np.mean([held.error_of(model.truncate(k)) for (_, held), model in pairs]))

    best = Penalties(_strongest_penalty(data), 4.0, 4.0)
    for name in "item_bias", "user_bias":
        trials = [best._replace(**{name: weight}) for weight in (1.5, 4.0, 10.0, 25.0)]
        best = min(trials, key=lambda penalties: error(fit(penalties), 0))
    if not rank:
        return best, 0

    for fitter in fitters:
        fitter.restart(rank)
    # Down in long strides until the model overfits, then back up in short ones. Only the way
    # up is compared: there, components shrink, which converges far sooner than growing them.
    lowest = np.inf
    for _ in range(10):
        best = best._replace(factors=best.factors * _STRIDE)
        lowest = min(lowest, found := error(fit(best), rank))
        if found > 1.005 * lowest:
            break
    trial, by_k, lowest = best, np.zeros(1), np.inf
    for _ in range(8):
        models = fit(trial)
        if (found := error(models, rank)) < lowest:
            best, lowest = trial, found
            by_k = np.array([error(models, k) for k in range(rank + 1)])
        elif found > 1.001 * lowest:
            break
        trial = trial._replace(factors=trial.factors * 1.25)
    # The fewest components that come within 0.02% of the best.
    return best, int(np.argmax(by_k <= by_k.min() * 1.0002))


def _strongest_penalty(data: Ratings) -> float:
    """The penalty is subtracted from each σ: start above the σ₁ that noise would have."""
    busiest = (np.bincount(owners)[owners].mean() for owners in (data.users, data.items))
    return 1.2 * float(sum(np.sqrt(count) for count in busiest))


def _indices(values: ArrayLike, name: str) -> Indices:
    array = np.asarray(values)
    whole = array.dtype.kind == "f" and np.isfinite(array).all() and not (array % 1).any()
    if array.dtype.kind not in "iu" and not whole:
        raise InputError(f"{name} must be whole-number indices from 0. Number the ids first.")
    return array.astype(np.intp)


def _checked(users: ArrayLike, items: ArrayLike, ratings: ArrayLike) -> Ratings:
    who, what = _indices(users, "users"), _indices(items, "items")
    values = as_floats(ratings, "ratings")
    if not (who.shape == what.shape == values.shape and values.ndim == 1 and values.size):
        raise InputError(
            f"users, items and ratings have shapes {who.shape}, {what.shape} and {values.shape}. "
            "Give three lists of the same length, with at least one rating."
        )
    if not np.isfinite(values).all():
        place = int(np.argmin(np.isfinite(values)))
        raise InputError(f"Rating {place + 1} is {values[place]}. Leave unrated pairs out.")
    # Memory follows the largest index, so raw ids such as ISBNs must be numbered first.
    limit = max(10 * len(values), 2_000_000)
    for name, indices in ("users", who), ("items", what):
        if indices.min() < 0 or indices.max() >= limit:
            raise InputError(
                f"{name} run from {indices.min()} to {indices.max()}, but must be indices from "
                f"0 to {limit - 1}. Number the ids first."
            )
    return Ratings(who, what, values, (int(who.max()) + 1, int(what.max()) + 1))
