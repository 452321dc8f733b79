"""The columns' roles, as the app's reader finds them in a table's first rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdlab.large.blocks import Slab
from svdlab.matrix import Matrix
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.numbers import clean_label
from svdlab.wording import quoted

_HEAD_CELLS, _FEWEST_ROWS, _MOST_ROWS = 100_000, 12, 1000


@dataclass(frozen=True)
class Roles:
    """Positions among the table's `width` columns. `names` are those of the `numbers`."""

    width: int
    numbers: Sequence[int]
    names: Sequence[str]
    labels: Sequence[int]
    groups: Mapping[str, int]

    @property
    def texts(self) -> list[int]:
        return sorted({*self.labels, *self.groups.values()})

    def slab(self, start: int, values: Floats, column: Callable[[int], Sequence[str]]) -> Slab:
        """With the texts that `column` gives by position."""
        texts = {index: [*map(clean_label, column(index))] for index in self.texts}
        parts = zip(*(texts[index] for index in self.labels), strict=True)
        labels = [" / ".join(filter(None, part)) for part in parts]
        groups = {name: texts[index] for name, index in self.groups.items()}
        return Slab(start, values, labels or None, groups)


def head_rows(width: int) -> int:
    return min(max(_HEAD_CELLS // width, _FEWEST_ROWS), _MOST_ROWS)


def roles_in(head: Matrix, remarks: Remarks) -> Roles:
    reading = head._reading
    others = [index for index in reading.others if index not in reading.labels]
    remarks.notes.append(
        msg("The columns' roles were taken from the first {count:,} rows.", count=len(head.values))
    )
    if reading.labels:
        names = listed(quoted(reading.columns[index]) for index in reading.labels)
        remarks.notes.append(msg("Row labels: {names}.", names=names))
    if others:
        names = listed(quoted(reading.columns[index]) for index in others)
        remarks.notes.append(msg("Not analysed: {names}. Use --columns to choose.", names=names))
    remarks.doubts += head.doubts
    groups = {reading.columns[i]: i for i in others if reading.columns[i] in head.groups}
    return Roles(len(reading.columns), reading.used, head.col_labels, reading.labels, groups)
