"""What every method gives: rows and columns on a few components."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.figures.style import literal
from svdlab.locale import translated
from svdlab.matrix import distinct
from svdlab.shaping.axes import Axis, ordered_axis
from svdlab.shaping.table import Table
from svdlab.wording import percent, quoted

NO_VARIANCE = 1e-24  # a share this small is rounding


@dataclass(frozen=True, eq=False)
class Space:
    """The rows lie at `left` · diag(`lengths`). `columns` holds loadings, or coordinates.

    `prefix` names the components, and `shares` is each one's part of the variance or inertia.
    If they are rotated, `turn` takes the method's own leading scores to these. `given_names` are
    the user's, and empty for a component that has none.
    """

    table: Table
    prefix: str
    shares: Floats
    left: Floats
    lengths: Floats
    columns: Floats
    turn: Floats | None = None
    given_names: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return len(self.shares)

    def scores(self, components: Sequence[int]) -> Floats:
        chosen = list(components)
        return np.asarray(self.left[:, chosen] * self.lengths[chosen])

    def held(self, components: Iterable[int]) -> str:
        """The share of these components together."""
        return percent(min(round(self.shares[list(set(components))].sum(), 12), 1))

    def turned(self, scores: Floats) -> Floats:
        """The method's own scores, as scores on these components."""
        return scores if self.turn is None else scores[:, : len(self.turn)] @ self.turn

    def unturned(self, scores: Floats) -> Floats:
        return scores if self.turn is None else np.asarray(scores @ np.linalg.inv(self.turn))

    def names(self, count: int) -> list[str]:
        """For the headings of tables and files."""
        return distinct([self._given(one) or f"{self.prefix}{one + 1}" for one in range(count)])

    def called(self, component: int) -> str:
        """For a sentence, in which the user's own name for it is quoted."""
        given = self._given(component)
        return quoted(given) if given else f"{self.prefix}{component + 1}"

    def title(self, component: int) -> str:
        """Its name and share. A chart must escape it, or take `axis_title`."""
        return self.with_share(self.names(component + 1)[-1], component)

    def axis_title(self, component: int) -> str:
        return literal(translated(self.title(component)), 100)

    def with_share(self, name: str, component: int) -> str:
        share = self.shares[component] * (self.shares[component] >= NO_VARIANCE)
        return msg("{name} ({share})", name=name, share=percent(share))

    def _given(self, component: int) -> str:
        return self.given_names[component] if component < len(self.given_names) else ""


class Axes(NamedTuple):
    """The axis that the rows lie along, and the columns, where there is one."""

    rows: Axis | None
    columns: Axis | None


def axes_of(space: Space) -> Axes:
    return Axes(
        ordered_axis(space.table.row_labels, space.left[:, 0], may_be_ids=True),
        ordered_axis(space.table.col_labels, space.columns[:, 0]),
    )
