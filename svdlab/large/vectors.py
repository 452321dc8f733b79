"""The singular vectors of the long side, which each slab gives for its own rows."""

import math
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import NamedTuple

import numpy as np

from svdcore.arrays import EPS, Floats, frobenius, tail_norms
from svdcore.messages import msg
from svdcore.signs import leading_signs
from svdlab.large.blocks import Block, Source
from svdlab.large.cluster import Cluster
from svdlab.large.factoring import Factors
from svdlab.large.recipe import Recipe

# A·v/σ loses orthogonality by ε·σ₁/σ, which from here on is worth a pass to put right.
_SKEWING_RATIO = 1e4
# A σ this small beside σ₁ leaves A·v as rounding alone, and its vector is given as zeros.
_NULL_RATIO = 100 * EPS


@dataclass(frozen=True, eq=False)
class Vectors:
    """`short` has a row for each column of a slab. `correction` is upper triangular."""

    recipe: Recipe
    short: Floats
    s: Floats
    correction: Floats

    def leading(self, k: int) -> "Vectors":
        return Vectors(self.recipe, self.short[:, :k], self.s[:k], self.correction[:k, :k])

    def long(self, values: Floats) -> Floats:
        """Overwrites `values`."""
        sizes = np.where(self.s > _NULL_RATIO * self.s[0], self.s, np.inf)
        return np.asarray((self.recipe.prepared(values) @ self.short / sizes) @ self.correction)


def _uncorrected(factors: Factors, count: int) -> Vectors:
    tall = factors.tall
    return Vectors(factors.recipe, tall.Vt[:count].T, tall.s[:count], np.eye(count))


class _Survey(NamedTuple):
    """The long vectors' Gram matrix, and each slab's entry of largest size in each of them."""

    overlaps: Floats
    peaks: Floats


def vectors_of(factors: Factors, count: int, source: Source, cluster: Cluster) -> Vectors:
    """The first `count` pairs: orthonormal, and signed by the rule of `svdcore.svd`."""
    vectors = _uncorrected(factors, count)
    if not factors.recipe.is_wide and vectors.s[0] <= _SKEWING_RATIO * vectors.s[-1]:
        return vectors
    job = partial(_survey, vectors)
    overlaps, peaks = cluster.fold(msg("Checking the vectors"), job, _merged, source.blocks)
    signs = leading_signs(peaks.T) if factors.recipe.is_wide else np.ones(count)
    overlaps = overlaps * np.outer(signs, signs) + np.diag(np.diag(overlaps) == 0)
    correction = np.linalg.inv(np.linalg.cholesky(overlaps).T)
    return replace(vectors, short=vectors.short * signs, correction=correction)


def _survey(vectors: Vectors, block: Block) -> _Survey:
    def of(long: Floats) -> _Survey:
        return _Survey(long.T @ long, leading_signs(long.T)[None] * np.abs(long).max(axis=0))

    return reduce(_merged, (of(vectors.long(x.values)) for x in vectors.recipe.slabs(block)))


def _merged(a: _Survey, b: _Survey) -> _Survey:
    return _Survey(a.overlaps + b.overlaps, np.vstack([a.peaks, b.peaks]))


def errors_of(factors: Factors, source: Source, cluster: Cluster) -> Floats:
    """‖A − Aₖ‖ in the data's own units, for k = 0 … len(s)."""
    tall, recipe = factors.tall, factors.recipe
    if recipe.prep != "standardize":
        return tall.errors()
    if scaling := recipe.scaling:
        sizes = _sizes(tall.s[:, None] * tall.Vt, scaling.lengths, scaling.scales)
    else:
        job = partial(_sizes_in, _uncorrected(factors, len(tall.s)))
        sizes = cluster.fold(msg("Measuring the errors"), job, np.hypot, source.blocks)
    total, layers = sizes[0], sizes[1:]
    left = 0.0 if tall.complete or not total else 1 - (frobenius(layers) / total) ** 2
    return tail_norms(layers, total * math.sqrt(max(left, 0.0)))


def _sizes(layers: Floats, lengths: Floats, scales: Floats) -> Floats:
    """The norms of the centred matrix and of each layer σᵢvᵢ, once the scaling is undone."""
    return np.array([frobenius(row * scales) for row in (lengths, *layers)])


def _sizes_in(vectors: Vectors, block: Block) -> Floats:
    def of(values: Floats) -> Floats:
        scaling = vectors.recipe.scaling_of(values)
        return _sizes((vectors.long(values) * vectors.s).T, scaling.lengths, scaling.scales)

    return reduce(np.hypot, (of(slab.values) for slab in vectors.recipe.slabs(block)))
