"""The prepared blocks as an operator, for a matrix that has no short side."""

from dataclasses import dataclass, replace
from operator import add

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.large.blocks import Block, Source
from svdlab.large.cluster import Cluster
from svdlab.large.recipe import Recipe


@dataclass(frozen=True, eq=False)
class Products:
    """Each product is one pass over the blocks."""

    source: Source
    recipe: Recipe
    cluster: Cluster
    norm: float
    is_transposed: bool = False

    @property
    def shape(self) -> tuple[int, ...]:
        shape = self.source.length, self.source.width
        return shape[::-1] if self.is_transposed else shape

    @property
    def T(self) -> "Products":
        return replace(self, is_transposed=not self.is_transposed)

    def frobenius(self) -> float:
        return self.norm

    def __matmul__(self, other: Floats) -> Floats:
        doing, blocks = msg("Multiplying"), self.source.blocks
        if self.is_transposed:
            work = [(self.recipe, b, other[b.rows.start : b.rows.stop]) for b in blocks]
            total: Floats = self.cluster.fold(doing, _transposed_product, add, work)
            return total
        work = [(self.recipe, block, other) for block in blocks]
        return np.vstack(list(self.cluster.map(doing, _product, work)))


def _product(work: tuple[Recipe, Block, Floats]) -> Floats:
    recipe, block, vectors = work
    return np.vstack([recipe.prepared(slab.values) @ vectors for slab in recipe.slabs(block)])


def _transposed_product(work: tuple[Recipe, Block, Floats]) -> Floats:
    recipe, block, vectors = work
    parts = (
        recipe.prepared(slab.values).T
        @ vectors[slab.start - block.rows.start :][: len(slab.values)]
        for slab in recipe.slabs(block)
    )
    return np.asarray(sum(parts))
