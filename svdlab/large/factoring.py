"""σ and the vectors of the short side, by the quickest route that gets them right."""

import math
from dataclasses import dataclass, replace

import numpy as np

from svdcore import SVD, InputError, svd
from svdcore.arrays import EPS, SAFE_SQUARES, Floats, frobenius
from svdcore.messages import msg
from svdcore.scaling import Scaling
from svdcore.signs import leading_signs
from svdcore.solvers.gram import SMALLEST_RATIO
from svdlab.analysis import LEADING_COMPONENTS
from svdlab.large import blocks
from svdlab.large.blocks import Source
from svdlab.large.cluster import Cluster
from svdlab.large.drawing import Drawn
from svdlab.large.products import Products
from svdlab.large.recipe import Recipe
from svdlab.large.sources import Opened
from svdlab.large.squares import DIAGONAL, GRAM, TRIANGLE, Squares, Summary, summarise


@dataclass(frozen=True, eq=False)
class Factors:
    """`tall` factors the prepared slabs. Each row of its U is just their mean: see `vectors`."""

    tall: SVD
    recipe: Recipe
    norm: float
    drawn: Drawn

    @property
    def result(self) -> SVD:
        """The same, turned as the matrix is."""
        tall = self.tall
        return replace(tall, U=tall.Vt.T, Vt=tall.U.T) if self.recipe.is_wide else tall


def factorise(opened: Opened, recipe: Recipe, k: int | None, cluster: Cluster) -> Factors:
    """At least the top k, or the leading components if k is still to be chosen."""
    source = opened.source
    k = k or min(LEADING_COMPONENTS, source.length, source.width)
    if source.width > blocks.MOST_SHORT_SIDE:
        return _by_products(opened, recipe, k, cluster)
    return _by_gram(source, recipe, k, cluster) or _by_qr(source, recipe, cluster)


def _by_gram(source: Source, recipe: Recipe, k: int, cluster: Cluster) -> Factors | None:
    """None if squaring has cost any of σ₁ … σₖ₊₁ its digits."""
    summary = summarise(source, recipe, GRAM, cluster)
    diagonal = np.diag(summary.squares)
    is_scaled = recipe.prep == "standardize" and not recipe.is_wide
    least = diagonal.min() if is_scaled else diagonal.max()
    if not SAFE_SQUARES[0] < least <= diagonal.max() < SAFE_SQUARES[1]:
        return None
    recipe, weights = _fitted(recipe, summary, GRAM)
    ascending, vectors = np.linalg.eigh(summary.squares * np.outer(weights, weights))
    squares, Vt = ascending[::-1], vectors[:, ::-1].T
    # Centring takes one dimension from the rows, so its σ is zero and needs no digits.
    rows, columns = (source.length, source.width)[:: -1 if recipe.is_wide else 1]
    free = min(rows - (recipe.prep != "none"), columns)
    sound = int(np.count_nonzero(squares[:free] > SMALLEST_RATIO * squares[0]))
    if sound < min(k + 1, free):
        return None
    s = np.sqrt(np.maximum(squares, 0.0))[: min(rows, columns)]
    s[free:] = 0
    small = SVD(np.empty((0, len(s))), s, Vt[: len(s)], msg("Gram matrix of blocks"))
    if sound < free:
        last = sound - 1
        small = replace(small.truncate(last), next_s=s[last:sound], remainder=frobenius(s[sound:]))
    return _factors(small, summary, recipe)


def _by_qr(source: Source, recipe: Recipe, cluster: Cluster) -> Factors:
    """The blocks' triangles are stacked and factored again (TSQR): nothing is squared."""
    summary = summarise(source, recipe, TRIANGLE, cluster)
    recipe, weights = _fitted(recipe, summary, TRIANGLE)
    small = svd(summary.squares * weights)
    kept = small.truncate(min(source.length, len(small.s)))
    return _factors(replace(kept, method=msg("QR of blocks"), next_s=np.empty(0)), summary, recipe)


def _by_products(opened: Opened, recipe: Recipe, k: int, cluster: Cluster) -> Factors:
    summary = summarise(opened.source, recipe, DIAGONAL, cluster)
    recipe, weights = _fitted(recipe, summary, DIAGONAL)
    norm = frobenius(summary.squares * weights)
    return _factors(svd(Products(opened.quick, recipe, cluster, norm), k), summary, recipe)


def _fitted(recipe: Recipe, summary: Summary, squares: Squares) -> tuple[Recipe, Floats]:
    """The recipe with its scaling, and the weights that the summary's columns have yet to get."""
    if not math.isfinite(summary.norm):
        raise InputError(
            msg("The matrix's norm exceeds 1.8e308, the largest float. Scale it down.")
        )
    lengths, means = squares.lengths(summary.squares), summary.means * recipe.centres_slabs
    scales = np.ones(len(means))
    if recipe.is_wide:
        return recipe, scales
    constant = (lengths <= EPS * np.abs(means) * math.sqrt(summary.rows)) & recipe.centres_slabs
    if recipe.prep == "standardize":
        scales = np.where(constant, 1.0, lengths / math.sqrt(summary.rows - 1))
    weights = np.where(constant, 0.0, 1 / scales)
    scaling = Scaling(recipe.prep, means, scales, constant, lengths * weights)
    return replace(recipe, scaling=scaling), weights


def _factors(small: SVD, summary: Summary, recipe: Recipe) -> Factors:
    rounding = recipe.scaling.rounding(summary.rows) if recipe.scaling else summary.rounding
    Vt = small.Vt * leading_signs(small.Vt)[:, None]
    means = Vt @ summary.means * (not recipe.centres_slabs) / np.where(small.s, small.s, np.inf)
    U = np.broadcast_to(means, (summary.rows, len(means)))
    return Factors(replace(small, U=U, Vt=Vt, _floor=rounding), recipe, summary.norm, summary.drawn)
