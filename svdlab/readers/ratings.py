"""Ratings from a user, item, rating list or a users × items table, and names for the items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from svdcore import InputError
from svdcore.arrays import Indices
from svdcore.recommenders.ratings import Ratings
from svdlab import limits
from svdlab.matrix import Matrix, distinct
from svdlab.readers.formats import ARRAY_FORMATS
from svdlab.readers.grids import read_grid, read_records
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import Overrides, find_column, parse_overrides
from svdlab.readers.packing import unpack
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import MISSING, NUMBER, WORD, clean_label, is_number, parse_cell
from svdlab.readers.tables.records import Records, find_records
from svdlab.readers.tables.table import read_table
from svdlab.wording import counted, quoted

ROLES = {
    "user": "user|customer|reviewer|critic|member|uid|ユーザー?|利用者|顧客|会員",
    "item": "item|movie|film|product|book|isbn|asin|song|title|商品|作品|映画|アイテム",
    "rating": "ratings?|score|overall|stars?|評価|評点|点数",
}
_KNOWN_NAMES = re.compile(f"(?i)({'|'.join(ROLES.values())})(.?id)?")


@dataclass(frozen=True, eq=False)
class RatingSet:
    """`zero_is_unrated` is the likelier meaning of 0; `columns` names those of a list."""

    data: Ratings
    users: list[str]
    items: list[str]
    zero_is_unrated: bool = False
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)

    def without_zeros(self) -> "RatingSet":
        rated = self.data.values != 0
        if not rated.any():
            raise InputError("Every rating is 0, so none is left. Turn off “0 means unrated”.")
        users, items, values = (array[rated] for array in self.data[:3])
        return replace(self, data=Ratings(users, items, values, self.data.shape))


def read_ratings(data: bytes, layout: str | None = None, **overrides: Any) -> RatingSet:
    """`layout` is "list" or "table"; `user`, `item` and `rating` name the columns of a list."""
    chosen = {role: overrides.pop(role, None) for role in ROLES}
    content = unpack(data, parse_overrides(overrides))
    is_code = re.match(rb"\s*\[\s*[\[\d]", content.data[:50])
    if layout != "list" and (layout == "table" or content.format in ARRAY_FORMATS or is_code):
        return from_table(matrix_in(content))
    with content.remarks.offering_sheets():
        grid = read_grid(content, limits.RATINGS)
        options, remarks = content.overrides, content.remarks.copy()
        records = find_records(grid, options, remarks, _KNOWN_NAMES)
        found = _read_list(records, chosen, options, remarks, insist=layout == "list")
        return found or from_table(read_table(grid, options, content.remarks))


def from_table(matrix: Matrix) -> RatingSet:
    rated = ~np.isnan(matrix.values)
    # In a table with no blank at all, zeros are the only way to say "unrated".
    zero_is_unrated = bool(rated.all() and (matrix.values == 0).any())
    limits.RATINGS.check(int(rated.sum()))
    users, items = np.nonzero(rated)
    data = Ratings(users, items, matrix.values[rated], (rated.shape[0], rated.shape[1]))
    notes = ["Layout: a table with users as rows and items as columns.", *matrix.notes]
    labels = distinct(matrix.row_labels), distinct(matrix.col_labels)
    return RatingSet(data, *labels, zero_is_unrated, notes, matrix.doubts)


def _read_list(
    records: Records,
    chosen: dict[str, str | None],
    options: Overrides,
    remarks: Remarks,
    insist: bool,
) -> RatingSet | None:
    """None if the records are rather a table."""
    names, width = records.names, len(records.names)
    if width < 3:
        if insist:
            raise InputError("A list needs 3 columns: user, item and rating. Check the separator.")
        return None
    named = _named_columns(names) if records.has_header else None
    offset = int(records.has_header and names[0] == "1" and width > 3)  # a pandas index
    columns = named or [offset, offset + 1, offset + 2]
    for place, wanted in enumerate(chosen.values()):
        columns[place] = find_column(wanted, names) if wanted else columns[place]
    if not (insist or named or any(chosen.values()) or _looks_like_list(records, columns, remarks)):
        return None

    limits.RATINGS.check(len(records))
    if records.has_header and width > 3 + offset and not (named or any(chosen.values())):
        remarks.doubts.append(
            "The header does not say which columns hold the user, item and rating, so the first "
            "three were taken. If that is wrong, choose them."
        )
    records.check_rows(fewest=max(columns) + 1)
    roles = ", ".join(
        f"{role} in column {quoted(names[c])}" for role, c in zip(ROLES, columns, strict=True)
    )
    remarks.notes.append(f"Layout: a list, with {roles}.")
    return replace(_collect(records, columns, options, remarks), columns=names)


def _named_columns(names: list[str]) -> list[int] | None:
    """The user, item and rating columns, if the header names the rating and one of the others."""

    def find(*patterns: str, skip: Sequence[int | None] = ()) -> int | None:
        free = [index for index in range(len(names)) if index not in skip]
        return next((i for x in patterns for i in free if re.fullmatch(x, names[i], re.I)), None)

    user, item = (
        find(f"({ROLES[role]})(.?id)?", f"({ROLES[role]}).?(name|名)") for role in ("user", "item")
    )
    rating = find(ROLES["rating"], f"(?!av|mean).*({ROLES['rating']})値?")
    if rating is None or (user is None and item is None):
        return None
    # The other is the next column that looks like an id, or else the first that is left.
    taken = (user, item, rating)
    other = find(r"(?!review|rating).+id", r"(?!id$).+", skip=taken)
    found = [other if column is None else column for column in taken]
    return None if other is None and None in taken else [c for c in found if c is not None]


def _looks_like_list(records: Records, columns: list[int], remarks: Remarks) -> bool:
    """In a list users and items recur but pairs do not; in a table each user has one row."""
    grid, body = records.grid, records.body
    users, items, ratings = (grid.column(column, body[:20_000]) for column in columns)
    if not users or fmean(map(is_number, spread(ratings, 200))) < 0.8:
        return False
    kinds, width = [parse_cell(item)[1] for item in spread(items, 200)], max(grid.counts)
    user_count, item_count = len(set(users)), len(set(items))
    if 2 * kinds.count(WORD) > len(kinds):
        return width == 3 or max(user_count, item_count) < len(users)
    last = parse_cell(grid.cells(body[0])[-1])[0]
    if width == 4 and 1e8 < last < 1e13:  # a timestamp
        return True
    recurs = user_count < 0.75 * len(users) or (
        len(users) > 20 and item_count > 3 * len(set(ratings))
    )
    repeats_pairs = len(set(zip(users, items, strict=True))) < 0.75 * len(users)
    if not recurs or repeats_pairs or min(kinds) < WORD or width >= max(len(users), 5):
        return False
    if max(user_count, item_count) <= 11 and is_number(users[0]):
        remarks.doubts.append(
            "This could be a user, item, rating list or a small table. If it was read the wrong "
            "way, change the layout."
        )
        return width <= 4
    return True


def _collect(
    records: Records, columns: list[int], options: Overrides, remarks: Remarks
) -> RatingSet:
    grid, body = records.grid, records.body
    (users, user_ids), (items, item_ids) = map(records.codes, columns[:2])
    values, kinds = records.numbers(columns[2], remarks)
    has_ids = (
        np.array(list(map(bool, user_ids)), bool)[users]
        & np.array(list(map(bool, item_ids)), bool)[items]
    )
    kinds[values == options.missing_code] = MISSING
    usable = np.isfinite(values) & has_ids & (kinds != MISSING)
    if not usable.any():
        raise InputError("The rating column holds no numbers. Choose the column, or the layout.")
    if (faulty := ~usable & ((kinds == WORD) | (kinds >= NUMBER))).any():
        row = body[int(np.argmax(faulty))]
        remarks.doubts.append(
            f"Skipped {counted(int(faulty.sum()), 'row')} without a user, an item or a finite "
            f"rating, first on {grid.place(row)}: {quoted(' | '.join(grid.cells(row)))}."
        )
    if blank := int((~usable & ~faulty).sum()):
        remarks.notes.append(f"Skipped {counted(blank, 'row')} with a missing rating.")

    users, items, values = users[usable], items[usable], values[usable]
    repeated = pd.Series(users * len(item_ids) + items).duplicated(keep="last").to_numpy()
    if repeated.any():
        first = int(np.argmax(repeated))
        remarks.doubts.append(
            f"{counted(int(repeated.sum()), 'repeated pair')}, such as user "
            f"{quoted(user_ids[users[first]])} and item {quoted(item_ids[items[first]])}: the last "
            "rating was kept."
        )
    (users, user_ids), (items, item_ids) = (
        _compact(indices[~repeated], ids) for indices, ids in ((users, user_ids), (items, item_ids))
    )
    if (zeros := float(np.mean(values == 0))) > 0.3 and values.max() > 1:
        remarks.doubts.append(
            f"{zeros:.0%} of the ratings are 0. If 0 means unrated, switch that on."
        )
    data = Ratings(users, items, values[~repeated], (len(user_ids), len(item_ids)))
    return RatingSet(data, user_ids, item_ids, False, remarks.notes, remarks.doubts)


def _compact(indices: Indices, ids: list[str]) -> tuple[Indices, list[str]]:
    used = np.bincount(indices, minlength=len(ids)) > 0
    return (np.cumsum(used) - 1)[indices], list(compress(ids, used))


def read_item_names(data: bytes, items: list[str]) -> list[str]:
    """`items` with names from a file of id, name rows. An id that the file lacks stays."""
    records = read_records(data, limits.RATINGS)
    grid, columns = records.grid, range(1, len(records.names))
    titled = (i for i in columns if records.names[i].lower().endswith(("title", "name")))
    worded = (i for i in columns if not all(map(is_number, records.sample(i))))
    texts = (
        [clean_label(" ".join(grid.cells(row)[1:])) for row in records.body]
        if grid.separator == " "
        else records.texts(next(titled, None) or next(worded, 1))
    )
    names = dict(zip(records.texts(0), texts, strict=True))
    if not any(names.get(item) for item in items):
        raise InputError(
            f"No id in the names file matches an item such as {quoted(items[0])}. Put the item id "
            "in its first column and the name in its second."
        )
    return distinct([names.get(item) or item for item in items])
