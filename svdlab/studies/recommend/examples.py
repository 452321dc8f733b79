"""Example purchases and ratings."""

import numpy as np

from svdcore.messages import msg
from svdlab.examples import Example
from svdlab.matrix import Matrix
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.table import from_table
from svdlab.studies.recommend.shop import shop

_HARRINGTON = """00000400005 00030400003 00004001040 33400002200 54500005500 00005010050
43400005501 00040400004 00020250012 00005000040 10000001200"""
_GENRES = ("Comedy", "Drama", "Horror", "Space", "Nature")


def _table(values: np.ndarray, items: list[str]) -> Log:
    return from_table(Matrix(values, [f"User {i + 1}" for i in range(len(values))], items))


def _harrington() -> Log:
    values = np.array([list(row) for row in _HARRINGTON.split()], dtype=float)
    return _table(values, [f"Dish {j + 1}" for j in range(values.shape[1])])


def _tastes() -> Log:
    rng, users, each = np.random.RandomState(2), 400, 24
    liking = rng.normal(0, 0.9, (users, len(_GENRES)))
    liking -= liking.mean(axis=1, keepdims=True)
    stars = 3.2 + np.repeat(liking, each, axis=1) + rng.normal(0, 0.3, (users, 1))
    stars += rng.normal(0, 0.35, stars.shape[1]) + rng.normal(0, 0.5, stars.shape)
    seen = rng.random_sample(stars.shape) < 0.25
    films = [f"{genre} {number + 1}" for genre in _GENRES for number in range(each)]
    return _table(np.where(seen, np.clip(np.round(stars), 1, 5), np.nan), films)


EXAMPLES: dict[str, Example[Log]] = {
    "shop": Example(
        msg("A general store (generated)"),
        msg(
            "A year of orders from 600 customers. The model sees only who bought what, yet it "
            "offers cat things to cat owners and baking things to bakers."
        ),
        shop,
    ),
    "tastes": Example(
        msg("Planted tastes (generated)"),
        msg(
            "400 users rate 120 films by their liking for five genres. The model never "
            "sees the genres, yet its map finds them."
        ),
        _tastes,
    ),
    "harrington": Example(
        msg("Harrington's dishes (11×11)"),
        msg(
            "From Harrington's Machine Learning in Action, where 0 means unrated. So few ratings "
            "say little beyond who and what is rated highly."
        ),
        _harrington,
    ),
}
