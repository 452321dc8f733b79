"""What both methods give: rows and columns on a few components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.shaping.axes import Axis, ordered_axis
from svdlab.shaping.table import Table
from svdlab.wording import percent

NO_VARIANCE = 1e-24  # a share this small is rounding


@dataclass(frozen=True, eq=False)
class Space:
    """The rows lie at `left` · diag(`lengths`). `columns` holds loadings, or coordinates.

    `prefix` names the components, and `shares` is each one's part of the variance or inertia.
    """

    table: Table
    prefix: str
    shares: Floats
    left: Floats
    lengths: Floats
    columns: Floats

    @property
    def count(self) -> int:
        return len(self.shares)

    def scores(self, components: Sequence[int]) -> Floats:
        chosen = list(components)
        return np.asarray(self.left[:, chosen] * self.lengths[chosen])

    def names(self, count: int) -> list[str]:
        return [f"{self.prefix}{index + 1}" for index in range(count)]

    def title(self, component: int) -> str:
        share = self.shares[component] * (self.shares[component] >= NO_VARIANCE)
        return msg("{name} ({share})", name=f"{self.prefix}{component + 1}", share=percent(share))


class Axes(NamedTuple):
    """The axis that the rows lie along, and the columns, where there is one."""

    rows: Axis | None
    columns: Axis | None


def axes_of(space: Space) -> Axes:
    return Axes(
        ordered_axis(space.table.row_labels, space.left[:, 0]),
        ordered_axis(space.table.col_labels, space.columns[:, 0]),
    )
