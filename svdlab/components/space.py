"""What both methods give: rows and columns on a few components."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats
from svdcore.components.association import share_by_class, share_by_line
from svdcore.messages import listed, msg
from svdlab.shaping.annotations import measurements
from svdlab.shaping.axes import Axis, ordered_axis
from svdlab.shaping.table import Table
from svdlab.wording import percent, quoted

NO_VARIANCE = 1e-24  # a share this small is rounding
_MOST_COMPARED = 10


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


def associations(space: Space) -> dict[str, Floats]:
    """r² of each annotation with the leading components, or η² if it has classes.

    An annotation that nearly names the rows would fit any component, and is passed over.
    """
    count = min(space.count, _MOST_COMPARED)
    scores = space.scores(range(count)) * (space.shares[:count] >= NO_VARIANCE)
    found = {}
    for name, texts in space.table.groups.items():
        if (amounts := measurements(texts)) is not None:
            found[name] = share_by_line(scores, amounts)
            continue
        codes, classes = pd.factorize(np.array([text or None for text in texts], dtype=object))
        if 1 < len(classes) <= max(np.count_nonzero(codes >= 0) / 2, 2 * (len(codes) > 2)):
            found[name] = share_by_class(scores, codes)
    return found


def association_sentence(space: Space, found: dict[str, Floats]) -> str:
    if not found:
        return ""
    pairs = [
        msg(
            "{name} with {component} (r² = {share:.2f})",
            name=quoted(name, 30),
            component=space.names(len(shares))[int(shares.argmax())],
            share=shares.max(),
        )
        for name, shares in sorted(found.items(), key=lambda pair: -pair[1].max())
    ]
    return msg("The strongest links: {pairs}.", pairs=listed(pairs, 4))
