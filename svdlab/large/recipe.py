"""What is done to each slab between reading and factoring."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from svdcore.arrays import Floats
from svdcore.scaling import Preparation, Scaling, fit_scaling
from svdlab.large.blocks import Block, Slab
from svdlab.large.drawing import Drawing
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import transformed


@dataclass(frozen=True, eq=False)
class Recipe:
    """A slab's rows are rows of the matrix, or its columns if that `is_wide`.

    `names` are those of a slab's columns. Whole columns can be centred where they are; otherwise
    it takes `scaling`, which is known after the first pass.
    """

    is_wide: bool
    names: Sequence[str]
    transform: str
    prep: Preparation
    drawing: Drawing
    scaling: Scaling | None = None

    @property
    def centres_slabs(self) -> bool:
        """Whether the columns of the slabs lose their means."""
        return self.prep != "none" and not self.is_wide

    def slabs(self, block: Block, with_texts: bool = False) -> Iterator[Slab]:
        if self.transform == "none":
            return block.slabs(with_texts)
        return map(self._transformed, block.slabs(with_texts=True))

    def _transformed(self, slab: Slab) -> Slab:
        own, other = slab.names, list(self.names)
        rows, columns = (other, own) if self.is_wide else (own, other)
        table = Table(self.turned(slab.values), None, rows, columns, {}, [])
        return replace(slab, values=self.turned(transformed(table, self.transform).values))

    def turned(self, values: Floats) -> Floats:
        """From a slab's orientation to the matrix's, and back."""
        return values.T if self.is_wide else values

    def scaling_of(self, values: Floats) -> Scaling:
        return self.scaling or fit_scaling(self.turned(values), self.prep)

    def prepared(self, values: Floats) -> Floats:
        """Overwrites `values`."""
        if self.prep != "none":
            scaling, cells = self.scaling_of(values), self.turned(values)
            cells -= scaling.means
            if self.prep == "standardize":
                cells /= scaling.scales
        return values
