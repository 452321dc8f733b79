"""The last pass: workers turn their blocks into text, and this process appends it in order."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from svdcore.messages import msg
from svdlab.exports.folder import Staging
from svdlab.large import blocks
from svdlab.large.blocks import Block, Slab, Source
from svdlab.large.cluster import Cluster
from svdlab.large.sheets import Run, Sheet
from svdlab.large.vectors import Vectors

_LINE_END = b"\r\n"
Pieces = dict[str, list[bytes]]  # by the name of the sheet


def write(
    sheets: Sequence[Sheet], vectors: Vectors, source: Source, cluster: Cluster, staging: Staging
) -> None:
    long = [sheet for sheet in sheets if sheet.is_of_rows != vectors.recipe.is_wide]
    side = Slab(0, vectors.short, source.names, source.groups)
    short = _pieces(
        [sheet for sheet in sheets if sheet not in long],
        Run(side, vectors.short, vectors.s, vectors.recipe.scaling),
    )
    most_rows = max(len(block.rows) for block in source.blocks)
    bulk = 1 + most_rows * len(vectors.s) // blocks.SLAB_CELLS
    written = cluster.map(msg("Writing"), partial(_of_block, long, vectors), source.blocks, bulk)
    strands = {}
    for pieces in chain([short], chain.from_iterable(written)):
        for name, texts in pieces.items():
            staging.add(name, texts)
            strands[name] = len(texts)
    for name, count in strands.items():
        staging.add(name, [_LINE_END] * count)


def _of_block(sheets: Sequence[Sheet], vectors: Vectors, block: Block) -> list[Pieces]:
    written = []
    for slab in vectors.recipe.slabs(block, with_texts=True):
        scaling = vectors.recipe.scaling_of(slab.values)
        long = replace(vectors, recipe=replace(vectors.recipe, scaling=scaling)).long(slab.values)
        written.append(_pieces(sheets, Run(slab, long, vectors.s, scaling)))
    return written


def _pieces(sheets: Sequence[Sheet], run: Run) -> Pieces:
    return {sheet.name: sheet.text(run) for sheet in sheets}
