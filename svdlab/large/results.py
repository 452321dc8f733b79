"""From the factors to what a user gets: the figures, and the files with their sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from svdcore import SVD
from svdcore.advice import RankAdvice, advise
from svdcore.approximation import Approximation
from svdcore.arrays import Indices
from svdcore.columns import columns_of
from svdlab.analysis import LEADING_COMPONENTS, Analysis
from svdlab.large import blocks
from svdlab.large.blocks import Source
from svdlab.large.cluster import Cluster
from svdlab.large.factoring import Factors
from svdlab.large.sample import Sample, plain_scaling
from svdlab.large.sheets import Sheet
from svdlab.large.sources import Opened
from svdlab.large.staging import Staging
from svdlab.large.vectors import errors_of, vectors_of
from svdlab.large.writing import Drawn, Writing, write
from svdlab.shaping.table import Table

_SAMPLE_CELLS, _FEWEST_DRAWN, _MOST_DRAWN = 300_000, 100, 2000


def outline(factors: Factors, source: Source, cluster: Cluster) -> Analysis:
    """Every figure of the whole matrix. It holds no cells, labels or long vectors."""
    result, prep = factors.result, factors.recipe.prep
    cells = np.broadcast_to(np.nan, result.shape)
    fit = Approximation(cells, None, plain_scaling(prep, cells[0, :0], cells[0, :0]), result)
    errors = errors_of(factors, source, cluster)
    return Analysis(
        Table(cells, None, [], [], {}, []), fit, _advice(factors), errors, factors.norm, []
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


def write_sheets(
    sheets: Sequence[Sheet],
    k: int,
    factors: Factors,
    whole: Analysis,
    opened: Opened,
    cluster: Cluster,
    staging: Staging,
) -> Sample:
    source = opened.source
    count = min(max(k, whole.default_k, LEADING_COMPONENTS), len(factors.tall.s))
    usual = min(max(_SAMPLE_CELLS // source.width, _FEWEST_DRAWN), _MOST_DRAWN)
    rows = _drawn(source.length, max(usual, count))
    columns = _drawn(source.width, blocks.MOST_SHORT_SIDE)
    writing = Writing(vectors_of(factors, count, opened.quick, cluster), k, sheets, rows, columns)
    return _sample(write(writing, source, cluster, staging), writing, source, whole)


def _drawn(size: int, most: int) -> Indices:
    return np.sort(np.random.default_rng(0).choice(size, min(size, most), replace=False))


def _sample(drawn: list[Drawn], writing: Writing, source: Source, whole: Analysis) -> Sample:
    recipe, columns = writing.vectors.recipe, writing.columns
    slabs = [part.slab for part in drawn]
    values = recipe.turned(np.vstack([slab.values for slab in slabs]))
    long, short = np.vstack([part.vectors for part in drawn]), writing.vectors.short[columns]
    long_names = [name for slab in slabs for name in slab.names]
    short_names = [recipe.names[column] for column in columns]
    if recipe.is_wide:
        groups = {key: [texts[i] for i in columns] for key, texts in source.groups.items()}
        table, U, V = Table(values, None, short_names, long_names, groups, []), short, long
        means, scales = np.hstack([part.scaling for part in drawn])
    else:
        groups = {key: [x for slab in slabs for x in slab.groups[key]] for key in slabs[0].groups}
        table, U, V = Table(values, None, long_names, short_names, groups, []), long, short
        means, scales = drawn[0].scaling[:, columns]
    count = U.shape[1]
    result = replace(whole.result.truncate(count), U=U, Vt=V.T, _floor=whole.result.tolerance)
    fit = Approximation(values, None, plain_scaling(recipe.prep, means, scales), result)
    analysis = replace(whole, table=table, fit=fit, errors=whole.errors[: count + 1])
    return Sample(whole.result.shape, analysis)
