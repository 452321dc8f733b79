"""A second file that names the items: any table with their ids and a column of text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.grids import read_grid
from svdlab.readers.logs.fields import Field, as_id
from svdlab.readers.logs.times import looks_like_times
from svdlab.readers.options import Overrides
from svdlab.readers.packing import unpack
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import clean_label
from svdlab.readers.tables.records import Records, find_records
from svdlab.roles.logs import RENAMED
from svdlab.roles.vocabulary import means, ranked
from svdlab.wording import quoted

_INSPECTED_COLUMNS = 40
# Of the smaller of the two sets of ids, and of both together.
_CHANCE_MATCHES, _SAME_IDS = 0.2, 0.9
# An amount of money, a link or an email address.
_NO_NAME = re.compile(r"(?:[A-Z]{3} )?[\W\d]+(?:円| [A-Z]{3})?|https?://\S+|\S+@\S+\.\w+")
# Sizes and colours may share a name, but a text that more ids share than this is a category.
_IDS_TO_A_NAME = 12


class ItemNames(NamedTuple):
    """`column` gave the names, and `columns` are those that could."""

    by_id: dict[str, str]
    column: str
    columns: list[str]
    note: str
    doubts: list[Advice]


def read_item_names(
    data: bytes, items: Sequence[str], column: str | None = None, users: Sequence[str] = ()
) -> ItemNames:
    """`column` holds the names, if the file has it. `users` help to tell a table of customers."""
    content = unpack(data, Overrides())
    grid = read_grid(content, limits.RATINGS)
    records = find_records(grid, content.overrides, content.remarks, "log_heading")
    wanted = set(items)
    key = _id_column(records, wanted)
    ids = Field(*records.codes(key)).as_ids()
    listed_ids = set(ids.texts) - {""}
    if len(records.names) < 2 or wanted.isdisjoint(listed_ids):
        raise _no_match(items)
    _refuse_other_data(records, key, listed_ids, wanted)
    worded = _worded_columns(records, key, ids)
    is_chosen = column in records.names and column != records.names[key]
    used = records.names.index(column or "") if is_chosen else _name_column(records, worded)
    names = Field.of(_names(records, used)).commonest_by(ids)
    by_id = {item: name for item, name in zip(ids.texts, names, strict=True) if name}
    if not (by_id := {item: name for item, name in by_id.items() if item in wanted}):
        raise _no_match(items)
    is_titled = is_chosen or means(records.names[used], "item_name")
    if not is_titled and len(by_id) > _IDS_TO_A_NAME * len(set(by_id.values())):
        raise _no_names()
    note = msg(
        "Names for {named:,} of {items:,} items are from column {name}, matched by column {id}.",
        named=len(by_id),
        items=len(items),
        name=quoted(records.names[used]),
        id=quoted(records.names[key]),
    )
    offered = [records.names[other] for other in sorted({*worded, used})]
    doubts = _doubts(listed_ids, len(by_id), wanted, set(users))
    return ItemNames(by_id, records.names[used], offered, note, doubts)


def _no_match(items: Sequence[str]) -> InputError:
    return InputError(
        msg(
            "No id in the names file matches an item such as {item}. It needs a column of "
            "item ids and one of names.",
            item=quoted(items[0]),
        )
    )


def _refuse_other_data(records: Records, key: int, ids: set[str], items: set[str]) -> None:
    """Ids that are small numbers match those of any other table by chance."""
    if means(records.names[key], "user", "order"):
        raise InputError(
            msg(
                "This file lists customers or orders, in column {name}. Item names need a column "
                "of item ids and one of names.",
                name=quoted(records.names[key]),
            )
        )
    if (shared := len(ids & items)) < _CHANCE_MATCHES * min(len(ids), len(items)):
        raise InputError(
            msg(
                "Only {shared:,} of the {ids:,} ids in the names file are among the {items:,} "
                "items, so it seems to belong to other data.",
                shared=shared,
                ids=len(ids),
                items=len(items),
            )
        )


def _doubts(ids: set[str], named: int, items: set[str], users: set[str]) -> list[Advice]:
    def overlap(others: set[str]) -> float:
        return len(ids & others) / len(ids | others)

    if overlap(users) > max(overlap(items), _SAME_IDS):
        doubt = msg(
            "The ids in the names file fit the users better than the items. If it lists "
            "customers, remove it under Item names."
        )
        return [Advice("names-of-users", doubt)]
    if 2 * named < len(items):
        doubt = msg(
            "The names file names only {named:,} of {items:,} items. If it belongs to other "
            "data, remove it under Item names.",
            named=named,
            items=len(items),
        )
        return [Advice("few-names-match", doubt)]
    return []


def _worded_columns(records: Records, key: int, ids: Field) -> list[int]:
    """Those that could hold names: words, and the same on each line of an item."""

    def could_name(column: int) -> bool:
        cells = Field(*records.codes(column))
        sample = [text for text in spread(cells.texts, 200) if text.strip()]
        is_worded = 2 * sum(not _NO_NAME.fullmatch(text) for text in sample) > len(sample)
        is_personal = means(records.names[column], "user")
        return (
            is_worded
            and not (is_personal or looks_like_times(cells))
            and cells.follows(ids, leeway=RENAMED)
        )

    inspected = range(len(records.names))[:_INSPECTED_COLUMNS]
    if worded := [column for column in inspected if column != key and could_name(column)]:
        return worded
    raise _no_names()


def _no_names() -> InputError:
    return InputError(
        msg(
            "This file has no column of item names: beside the ids it holds only such things as "
            "numbers, dates and categories. Ratings and orders go in the upload box above."
        )
    )


def _id_column(records: Records, items: set[str]) -> int:
    """The one with most of the items in it. A column headed as the item's wins a tie."""
    columns = [*ranked("item", records.names), *range(len(records.names))[:_INSPECTED_COLUMNS]]
    return max(columns, key=lambda c: len(items.intersection(map(as_id, records.codes(c)[1]))))


def _name_column(records: Records, worded: list[int]) -> int:
    """By its heading; otherwise the first text that tells items apart, as no category does."""
    if titled := [c for c in ranked("item_name", records.names) if c in worded]:
        return titled[0]
    named = [c for c in worded if not means(records.names[c], "item_class")] or worded
    variety = {c: len(set(records.sample(c, 1000))) for c in named}
    return next(c for c in named if variety[c] >= 0.9 * max(variety.values()))


def _names(records: Records, column: int) -> list[str]:
    grid = records.grid
    if grid.separator != " ":
        return records.texts(column)
    # Where spaces separate, a name runs on to the end of its line.
    return [clean_label(" ".join(grid.cells(row)[column:])) for row in records.body]
