"""A second file that names the items: any table with their ids and a column of text."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.grids import read_grid
from svdlab.readers.logs.fields import as_id
from svdlab.readers.logs.headings import KNOWN_HEADINGS, headed
from svdlab.readers.options import Overrides
from svdlab.readers.packing import unpack
from svdlab.readers.tables.numbers import clean_label, is_number
from svdlab.readers.tables.records import Records, find_records
from svdlab.wording import quoted

_INSPECTED_COLUMNS = 40


class ItemNames(NamedTuple):
    """`column` gave the names, and `columns` are those that could."""

    by_id: dict[str, str]
    column: str
    columns: list[str]
    note: str


def read_item_names(data: bytes, items: Sequence[str], column: str | None = None) -> ItemNames:
    """`column` holds the names, if the file has it."""
    content = unpack(data, Overrides())
    grid = read_grid(content, limits.RATINGS)
    records = find_records(grid, content.overrides, content.remarks, KNOWN_HEADINGS)
    key, wanted = _id_column(records, set(items)), set(items)
    others = [other for other in range(len(records.names)) if other != key]
    by_id: dict[str, str] = {}
    if others and len(records):
        used = (
            records.names.index(column)
            if column in records.names
            else _name_column(records, others)
        )
        named = zip(map(as_id, records.texts(key)), _names(records, used), strict=True)
        by_id = {item: name for item, name in named if name and item in wanted}
    if not by_id:
        raise InputError(
            msg(
                "No id in the names file matches an item such as {item}. It needs a column of "
                "item ids and one of names.",
                item=quoted(items[0]),
            )
        )
    note = msg(
        "Names for {named:,} of {items:,} items are from column {name}, matched by column {id}.",
        named=len(by_id),
        items=len(items),
        name=quoted(records.names[used]),
        id=quoted(records.names[key]),
    )
    return ItemNames(by_id, records.names[used], [records.names[other] for other in others], note)


def _id_column(records: Records, items: set[str]) -> int:
    """The one with most of the items in it. A column headed as the item's wins a tie."""
    columns = [*headed("item", records.names), *range(len(records.names))[:_INSPECTED_COLUMNS]]
    return max(columns, key=lambda c: len(items.intersection(map(as_id, records.codes(c)[1]))))


def _name_column(records: Records, columns: list[int]) -> int:
    """By its heading; otherwise the first text that tells items apart, as no category does."""
    inspected = columns[:_INSPECTED_COLUMNS]
    worded = [c for c in inspected if fmean(map(is_number, records.sample(c))) < 0.5] or inspected
    if titled := [c for c in headed("name", records.names) if c in worded]:
        return titled[0]
    named = [c for c in worded if c not in headed("category", records.names)] or worded
    variety = {c: len(set(records.sample(c, 1000))) for c in named}
    return next(c for c in named if variety[c] >= 0.9 * max(variety.values()))


def _names(records: Records, column: int) -> list[str]:
    grid = records.grid
    if grid.separator != " ":
        return records.texts(column)
    # Where spaces separate, a name runs on to the end of its line.
    return [clean_label(" ".join(grid.cells(row)[column:])) for row in records.body]
