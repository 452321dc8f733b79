"""Which components are plotted, and what colours and shapes their points."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdcore.values import window
from svdlab.matrix import Column, distinct
from svdlab.options import SWITCH, TEXT, WHOLE, Flag, Options, choice, option
from svdlab.roles.vocabulary import means
from svdlab.shaping.annotations import is_grouping, measurements
from svdlab.shaping.categories import as_levels
from svdlab.shaping.columns import Columns
from svdlab.shaping.table import Table
from svdlab.studies.pca.space import Space
from svdlab.wording import quoted

NOTHING = "-"


@dataclass(frozen=True)
class ViewOptions(Options):
    """Components and `row` count from 1. Without a `colour`, the likeliest grouping is taken."""

    plot: str = option(
        "2d", choice("2d", "biplot", "3d"), Flag("--plot", "the report's figure"), view=True
    )
    x: int = option(1, WHOLE, Flag("--x", "the component across", ("N",)), view=True)
    y: int = option(2, WHOLE, Flag("--y", "the component upwards", ("N",)), view=True)
    z: int = option(3, WHOLE, Flag("--z", "the third one in 3d", ("N",)), view=True)
    colour: str | None = option(
        None, TEXT, Flag("--colour", "colour points by it; - for none", ("COLUMN",)), view=True
    )
    shape: str = option(
        NOTHING, TEXT, Flag("--shape", "shape points by it", ("COLUMN",)), view=True
    )
    ellipses: bool = option(
        False, SWITCH, Flag("--ellipses", "draw each colour's 95% ellipse", sets=True), view=True
    )
    row: int = option(1, WHOLE, Flag("--row", "the row drawn over its rebuild", ("N",)), view=True)


class Mark(NamedTuple):
    """A column that tells points apart. It has `amounts` if it is continuous.

    `legend` has a fuller wording for any of its texts.
    """

    name: str
    texts: list[str]
    amounts: Floats | None = None
    legend: Mapping[str, str] | None = None

    @property
    def classes(self) -> list[str]:
        """As the map names them."""
        return [(self.legend or {}).get(level, level) for level in as_levels(self.texts)]


class Palette:
    """Every column that can colour or shape the rows: annotations first.

    `source` holds the columns as read, if their rows are still the table's. It comes before the
    table's own columns, since a class code means nothing once it is transformed. A column that is
    `left_out` marks nothing, or its values would be in every file.
    """

    def __init__(
        self,
        table: Table,
        source: Columns | None,
        chosen: tuple[str, ...],
        left_out: Collection[str] = (),
    ) -> None:
        self._table, self._source = table, source
        self.left_out = set(left_out).difference(table.groups)
        others = source.names if source else distinct(table.col_labels)
        others = [name for name in others if name not in self.left_out]
        self.names = list(dict.fromkeys([*table.groups, *others]))
        groupings = [name for name, texts in table.groups.items() if is_grouping(texts)]
        varied = [name for name in chosen if len(set(table.groups.get(name, ()))) > 1]
        likeliest = sorted(varied + groupings, key=lambda name: means(name, "bookkeeping"))
        self.default = next(iter(likeliest), NOTHING)
        self.added: dict[str, Mark] = {}
        self._read = lru_cache(4)(self._mark)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_read"}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state, _read=lru_cache(4)(self._mark))

    def adding(self, marks: Sequence[Mark]) -> "Palette":
        """With classes that the analysis found. The first of them becomes the usual colour."""
        if not marks:
            return self
        wider = copy(self)
        wider._read = self._read
        wider.added = self.added | {mark.name: mark for mark in marks}
        wider.names = list(dict.fromkeys([*wider.added, *self.names]))
        wider.default = next(iter(wider.added), self.default)
        return wider

    def mark(self, name: str) -> Mark | None:
        if name in self.added:
            return self.added[name]
        return None if name == NOTHING or name in self.left_out else self._read(name)

    def _mark(self, name: str) -> Mark:
        if name not in self.names:
            raise InputError(
                msg(
                    "There is no column {name} to plot by. Choose one of: {names}.",
                    name=quoted(name),
                    names=listed(map(quoted, self.names[:1000])),
                )
            )
        texts = self._texts(name)
        return Mark(name, texts, measurements(texts))

    def _texts(self, name: str) -> list[str]:
        if name in self._table.groups:
            return self._table.groups[name]
        if self._source:
            texts = self._source.texts(name)
            return [texts[position] for position in self._table.positions.tolist()]
        place = distinct(self._table.col_labels).index(name)
        return Column(window(self._table.values, columns=slice(place, place + 1))[:, 0]).texts


@dataclass(frozen=True)
class View:
    """`components` and `row` count from 0."""

    plot: str
    components: list[int]
    colour: Mark | None
    shape: Mark | None
    ellipses: bool
    row: int

    @property
    def flat(self) -> "View":
        return replace(self, components=self.components[:2])

    @property
    def marks(self) -> list[Mark]:
        return [mark for mark in (self.colour, self.shape) if mark]


def view_of(space: Space, palette: Palette, options: ViewOptions) -> View:
    """Numbers out of range are brought within it."""
    colour, shape = palette.mark(options.colour or palette.default), palette.mark(options.shape)
    wanted = (options.x, options.y, options.z)[: min(2 + (options.plot == "3d"), space.count)]
    components = [min(max(number, 1), space.count) - 1 for number in wanted]
    has_groups = colour is not None and colour.amounts is None
    ellipses = options.ellipses and has_groups and len(components) == 2
    row = min(max(options.row, 1), len(space.left)) - 1
    return View(options.plot, components, colour, shape, ellipses, row)
