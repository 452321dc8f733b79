"""One pass that sums up all rows: their means, their squares about those, and a sample.

Each slab is centred on its own mean before anything is squared. Merging two summaries adds one
row, the gap between their means (Chan, Golub and LeVeque), so large means cost no digits.
"""

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, frobenius
from svdcore.messages import msg
from svdlab.large.blocks import Block, Slab, Source
from svdlab.large.cluster import Cluster
from svdlab.large.drawing import Drawing, Drawn
from svdlab.large.recipe import Recipe


class Squares(NamedTuple):
    """A way to hold XᵀX: `of` some rows, `add` up several, and the `lengths` of X's columns."""

    doing: str
    of: Callable[[Floats], Floats]
    add: Callable[[list[Floats]], Floats]
    lengths: Callable[[Floats], Floats]


def _gram(X: Floats) -> Floats:
    return X.T @ X


def _triangle(X: Floats) -> Floats:
    return np.asarray(np.linalg.qr(X, mode="r"))


def _lengths(X: Floats) -> Floats:
    units = np.abs(X).max(axis=0)
    return np.asarray(np.linalg.norm(X / np.where(units > 0, units, 1.0), axis=0) * units)


GRAM = Squares(
    msg("Summing squares"), _gram, partial(reduce, np.add), lambda gram: np.sqrt(np.diag(gram))
)
TRIANGLE = Squares(
    msg("Factoring by QR"), _triangle, lambda parts: _triangle(np.vstack(parts)), _lengths
)
DIAGONAL = Squares(msg("Measuring the columns"), _lengths, partial(reduce, np.hypot), np.asarray)


class Summary(NamedTuple):
    """The means are `origin` + `offset`, kept apart for their digits. `norm` is ‖A‖ as read.

    `rounding` is the error that centring whole columns, those of a wide matrix, has left.
    """

    rows: int
    origin: Floats
    offset: Floats
    squares: Floats
    norm: float
    rounding: float
    drawn: Drawn

    @property
    def means(self) -> Floats:
        return self.origin + self.offset


def summarise(source: Source, recipe: Recipe, squares: Squares, cluster: Cluster) -> Summary:
    """The squares are about zero, unless the recipe centres the slabs' columns."""
    job, merge = partial(_of_block, recipe, squares), partial(_merged, recipe.drawing, squares)
    summary: Summary = cluster.fold(squares.doing, job, merge, source.blocks)
    if recipe.centres_slabs:
        return summary
    with np.errstate(all="ignore"):
        of_means = squares.of(math.sqrt(summary.rows) * summary.means[None])
        return summary._replace(squares=squares.add([summary.squares, of_means]))


def _of_block(recipe: Recipe, squares: Squares, block: Block) -> Summary:
    parts = (_of_slab(recipe, squares, slab) for slab in recipe.slabs(block, with_texts=True))
    return reduce(partial(_merged, recipe.drawing, squares), parts)


@np.errstate(all="ignore")  # what overflows is found in the sum
def _of_slab(recipe: Recipe, squares: Squares, slab: Slab) -> Summary:
    X, drawn = slab.values, recipe.drawing.from_slab(slab)
    norm, rounding = frobenius(X), 0.0
    if recipe.prep != "none" and recipe.is_wide:
        scaling = recipe.scaling_of(X)
        X, rounding = scaling.apply(X.T).T, scaling.rounding(X.shape[1])
    X -= (origin := X[0].copy())
    X -= (offset := X.mean(axis=0))
    return Summary(len(X), origin, offset, squares.of(X), norm, rounding, drawn)


@np.errstate(all="ignore")
def _merged(drawing: Drawing, squares: Squares, a: Summary, b: Summary) -> Summary:
    count, gap = a.rows + b.rows, (b.origin - a.origin) + (b.offset - a.offset)
    between = squares.of(math.sqrt(a.rows * b.rows / count) * gap[None])
    return Summary(
        count,
        a.origin,
        a.offset + gap * (b.rows / count),
        squares.add([a.squares, b.squares, between]),
        math.hypot(a.norm, b.norm),
        math.hypot(a.rounding, b.rounding),
        drawing.merged(a.drawn, b.drawn),
    )
