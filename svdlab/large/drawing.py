"""The rows of the sample: some at random, and those that advice about the values must see."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdlab.large.blocks import Slab
from svdlab.shaping.advisers.digest import FEW_ROWS

_SAMPLE_CELLS, _FEWEST_DRAWN, _MOST_DRAWN = 300_000, 100, 2000
# A missing code is the lowest value of its column, but another column may go lower still.
_LOWEST_COLUMNS = 20


class Drawn(NamedTuple):
    """`places` say where the rows of `slab` stand in the whole."""

    places: Indices
    slab: Slab


def at_random(size: int, most: int) -> Indices:
    return np.sort(np.random.default_rng(0).choice(size, min(size, most), replace=False))


@dataclass(frozen=True, eq=False)
class Drawing:
    """`wanted` rows are kept whatever they hold."""

    wanted: Indices

    @classmethod
    def of(cls, length: int, width: int, k: int) -> "Drawing":
        count = min(max(_SAMPLE_CELLS // width, _FEWEST_DRAWN), _MOST_DRAWN)
        ends = [*range(length)[:FEW_ROWS], *range(length)[-FEW_ROWS:]]
        return cls(np.union1d(at_random(length, max(count, k)), ends))

    def from_slab(self, slab: Slab) -> Drawn:
        return self._thinned(Drawn(slab.start + np.arange(len(slab.values)), slab))

    def merged(self, a: Drawn, b: Drawn) -> Drawn:
        first, second = a.slab, b.slab
        groups = {key: [*texts, *second.groups[key]] for key, texts in first.groups.items()}
        both = Slab(0, np.vstack([first.values, second.values]), first.names + second.names, groups)
        return self._thinned(Drawn(np.append(a.places, b.places), both))

    def _thinned(self, drawn: Drawn) -> Drawn:
        places, slab = drawn
        rows = np.union1d(np.flatnonzero(np.isin(places, self.wanted)), _extreme_rows(slab.values))
        groups = {key: [texts[row] for row in rows] for key, texts in slab.groups.items()}
        labels = [*map(slab.name, rows)]
        return Drawn(
            places[rows], replace(slab, values=slab.values[rows], labels=labels, groups=groups)
        )


@np.errstate(over="ignore")
def _extreme_rows(values: Floats) -> Indices:
    """The largest rows, and those with the lowest values."""
    squares = np.einsum("ij,ij->i", values, values)
    largest = np.argpartition(-squares, min(FEW_ROWS, len(values) - 1))[: FEW_ROWS + 1]
    lows = values.min(axis=0)
    columns = np.argsort(lows)[:_LOWEST_COLUMNS]
    return np.append(largest, values[:, columns[lows[columns] < 0]].argmin(axis=0))
