"""From the factors of the whole to the sample that carries them."""

from dataclasses import replace

from svdcore import SVD
from svdcore.rank.columns import columns_of
from svdcore.rank.suggestion import RankAdvice, advise
from svdcore.scaling import Scaling
from svdlab.large import blocks
from svdlab.large.blocks import Source
from svdlab.large.cluster import Cluster
from svdlab.large.drawing import at_random
from svdlab.large.factoring import Factors
from svdlab.large.sample import Sample, sample_of
from svdlab.large.vectors import Vectors, errors_of
from svdlab.matrix import Matrix


def sample_with(factors: Factors, vectors: Vectors, source: Source, cluster: Cluster) -> Sample:
    recipe, slab = factors.recipe, factors.drawn.slab
    kept = at_random(source.width, blocks.MOST_SHORT_SIDE)
    values, names = recipe.turned(slab.values[:, kept]), [recipe.names[place] for place in kept]
    long, short = vectors.long(slab.values.copy()), vectors.short[kept]
    scaling = recipe.scaling_of(slab.values)
    if recipe.is_wide:
        groups = {key: [texts[place] for place in kept] for key, texts in source.groups.items()}
        matrix, U, V = Matrix(values, names, slab.names, groups=groups), short, long
    else:
        groups = {key: list(texts) for key, texts in slab.groups.items()}
        matrix, U, V = Matrix(values, slab.names, names, groups=groups), long, short
        scaling = Scaling(
            scaling.mode,
            scaling.means[kept],
            scaling.scales[kept],
            scaling.constant[kept],
            scaling.lengths[kept],
        )
    errors = errors_of(factors, source, cluster)
    return sample_of(
        matrix, factors.result, (U, V.T), scaling, _advice(factors), errors, factors.norm
    )


def _advice(factors: Factors) -> RankAdvice:
    """The rules look at the vectors of the short side, which are the only ones at hand."""
    recipe, is_centred = factors.recipe, factors.recipe.prep != "none"
    tall = _without_mean(factors.tall) if is_centred and recipe.is_wide else factors.tall
    columns = columns_of(tall, is_centred)
    if recipe.scaling:
        columns = replace(columns, units=recipe.scaling.scales / recipe.scaling.scales.max())
    return advise(tall, columns, has_rows=False)


def _without_mean(tall: SVD) -> SVD:
    """Vectors that each sum to zero, reflected into the one dimension fewer that they span."""
    size = tall.shape[1]
    kept = tall.truncate(min(len(tall.s), size - 1))
    return replace(kept, Vt=kept.Vt[:, :-1] - kept.Vt[:, -1:] / (size**0.5 + 1))
