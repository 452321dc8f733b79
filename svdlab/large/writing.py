"""The last pass: workers turn their blocks into text, and this process appends it in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab.large import blocks
from svdlab.large.blocks import Block, Slab, Source
from svdlab.large.cluster import Cluster
from svdlab.large.sheets import Run, Sheet
from svdlab.large.staging import Staging
from svdlab.large.vectors import Vectors

_LINE_END = b"\r\n"


class Drawn(NamedTuple):
    """Some of a slab's rows with their long vectors, means and scales, as far as they have any."""

    slab: Slab
    vectors: Floats
    scaling: Floats


@dataclass(frozen=True, eq=False)
class Writing:
    """The sheets get the first k components. `rows` and `columns` choose the slabs' sample."""

    vectors: Vectors
    k: int
    sheets: Sequence[Sheet]
    rows: Indices
    columns: Indices

    def along(self, is_long: bool) -> list[Sheet]:
        is_of_rows = is_long != self.vectors.recipe.is_wide
        return [sheet for sheet in self.sheets if sheet.is_of_rows == is_of_rows]

    def text(self, is_long: bool, run: Run) -> list[list[bytes]]:
        return [sheet.text(run) for sheet in self.along(is_long)]


def write(writing: Writing, source: Source, cluster: Cluster, staging: Staging) -> list[Drawn]:
    """Returns the sample, which is drawn on the way."""
    strands = {}

    def add(is_long: bool, texts: list[list[bytes]]) -> None:
        for sheet, pieces in zip(writing.along(is_long), texts, strict=True):
            staging.add(sheet.name, pieces)
            strands[sheet.name] = len(pieces)

    kept = writing.vectors.leading(writing.k)
    side = Slab(0, kept.short, source.names, source.groups)
    add(False, writing.text(False, Run(side, kept.short, kept.s, kept.recipe.scaling)))
    bulk = 1 + max(len(block.rows) for block in source.blocks) * writing.k // blocks.SLAB_CELLS
    written = cluster.map(msg("Writing"), partial(_written, writing), source.blocks, bulk)
    sample = []
    for texts, drawn in chain.from_iterable(written):
        add(True, texts)
        sample += drawn
    for name, count in strands.items():
        staging.add(name, [_LINE_END] * count)
    return sample


def _written(writing: Writing, block: Block) -> list[tuple[list[list[bytes]], list[Drawn]]]:
    kept, written = writing.vectors.leading(writing.k), []
    for slab in kept.recipe.slabs(block, with_texts=True):
        drawn, scaling = _drawn(writing, slab), kept.recipe.scaling_of(slab.values)
        long = replace(kept, recipe=replace(kept.recipe, scaling=scaling)).long(slab.values)
        written.append((writing.text(True, Run(slab, long, kept.s, scaling)), drawn))
    return written


def _drawn(writing: Writing, slab: Slab) -> list[Drawn]:
    places = writing.rows - slab.start
    if not len(places := places[(places >= 0) & (places < len(slab.values))]):
        return []
    values, names = slab.values[places], [slab.name(place) for place in places]
    groups = {name: [texts[place] for place in places] for name, texts in slab.groups.items()}
    part = Slab(slab.start, values[:, writing.columns], names, groups)
    scaling = writing.vectors.recipe.scaling_of(values)
    return [Drawn(part, writing.vectors.long(values), np.array([scaling.means, scaling.scales]))]
