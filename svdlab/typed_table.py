"""Every column of a table, typed, before anything is decided about what it is for."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from svdcore.arrays import Floats
from svdlab.matrix import Column, Kind


@dataclass(frozen=True, eq=False)
class TypedTable:
    """A column's identity is its place in the file, from 0. `given` has the header's names.

    `kinds` lacks the places that hold neither a name nor a cell. `numbers` is NaN where a cell is
    no number, and `written` has the cells of the columns that numbers do not describe in full.
    `spell` fetches those of any other. `declared` are the columns that the file itself calls no
    measurements, and `orders` the levels of the categories that it puts in order.
    """

    given: list[str]
    kinds: dict[int, Kind]
    numbers: Floats
    written: dict[int, list[str]]
    has_header: bool = True
    spell: Callable[[int], list[str]] | None = None
    declared: Collection[int] = ()
    orders: Mapping[int, tuple[str, ...]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.numbers)

    @property
    def names(self) -> list[str]:
        """A column without a name has its number."""
        return [name or str(place + 1) for place, name in enumerate(self.given)]

    def column(self, place: int) -> Column:
        return Column(self.numbers[:, place], self.written.get(place), self.orders.get(place, ()))
