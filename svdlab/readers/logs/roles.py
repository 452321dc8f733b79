"""Which column of a list holds what: as chosen, else by its heading, else by its cells."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.readers.logs.fields import Field
from svdlab.readers.logs.headings import headed
from svdlab.readers.logs.scale import looks_like_counts
from svdlab.readers.logs.times import looks_like_times, read_times
from svdlab.readers.options import find_column
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.records import Records
from svdlab.wording import quoted

ROLES = {
    "user": msg("User column"),
    "item": msg("Item column"),
    "rating": msg("Rating column"),
    "quantity": msg("Quantity column"),
    "time": msg("Time column"),
    "name": msg("Name column"),
}
NONE = "none"
_SAMPLE_LINES, _GUESSED_COLUMNS = 5000, 12
_SHORT_SCALE = 11


class Columns:
    """`roles` maps each role that was found to its column, and `doubts` has the weak guesses.

    Beside `ROLES` there is one that needs no choosing: the order.
    """

    def __init__(self, records: Records, chosen: Mapping[str, str]) -> None:
        self.records, names = records, records.names
        self.roles = {
            role: find_column(name, names)
            for role, name in chosen.items()
            if name != NONE or NONE in names
        }
        self.doubts: list[str] = []
        self._first = range(min(len(names), _GUESSED_COLUMNS))
        self._settled, self._sample = set(chosen), cache(self._sampled)
        if self.roles.keys() & {"rating", "quantity"}:
            self._settled |= {"rating", "quantity"}
        self._take("item", sorted(self._headed("item"), key=self._numbers_order_lines))
        self._take_headed("user", "order")
        if "user" not in self.roles and "order" in self.roles:
            self.roles["user"] = self.roles.pop("order")
        self.are_named = self.roles.keys() >= {"user", "item"}
        self._take_headed("time", "rating")
        if "rating" not in self.roles:
            self._take_headed("quantity")
        self._guess_ids()
        if "item" in self.roles:
            self._take_headed("name")
            self._guess_details()

    def field(self, role: str) -> Field | None:
        return Field(*self.records.codes(self.roles[role])) if role in self.roles else None

    def statuses(self) -> list[Field]:
        """The columns that may mark a purchase as cancelled or returned."""
        columns = [] if "rating" in self.roles else self._free(self._headed("status"))
        return [Field(*self.records.codes(column)) for column in columns]

    def _sampled(self, column: int) -> Field:
        """The first lines, which show what recurs, and some from all over."""
        body = self.records.body
        rows = [*body[:_SAMPLE_LINES], *spread(body[_SAMPLE_LINES:], 500)]
        return Field.of(self.records.grid.column(column, rows)).as_ids()

    def _numbers(self, column: int) -> Floats:
        """Those of a column that holds hardly anything else; otherwise none."""
        field = self._sample(column)
        values = field.parsed(self.records.decimal)[field.filled()]
        finite = values[np.isfinite(values)]
        return finite if len(finite) > 0.6 * len(values) else finite[:0]

    def _headed(self, *roles: str) -> list[int]:
        names = self.records.names if self.records.has_header else []
        return [column for role in roles for column in headed(role, names)]

    def _free(self, columns: Iterable[int]) -> list[int]:
        return [column for column in columns if column not in self.roles.values()]

    def _take(self, role: str, columns: Iterable[int]) -> None:
        if role not in self._settled and role not in self.roles:
            fitting = (column for column in self._free(columns) if self._fits(role, column))
            if (found := next(fitting, None)) is not None:
                self.roles[role] = found

    def _take_headed(self, *roles: str) -> None:
        for role in roles:
            self._take(role, self._headed(role))

    def _fits(self, role: str, column: int) -> bool:
        field = self._sample(column)
        if not field.filled().any():
            return False
        if role == "time":
            return bool(np.isfinite(read_times(field, Remarks())[field.filled()]).mean() > 0.8)
        if role == "name":
            return not len(self._numbers(column)) and self._describes_items(column)
        if role in ("rating", "quantity"):
            is_amount = len(self._numbers(column)) > 0 and not looks_like_times(field)
            return is_amount and (role == "quantity" or self._may_be_opinions(column))
        return True

    def _may_be_opinions(self, column: int) -> bool:
        """点数 is a score in a survey, and the number of pieces on a receipt."""
        are_pieces = column in self._headed("quantity") and (
            bool(self._headed("money")) or looks_like_counts(self._numbers(column))
        )
        return not (
            are_pieces or self._is_fixed_for_each_item(column) or self._numbers_order_lines(column)
        )

    def _numbers_order_lines(self, column: int) -> bool:
        """Beside an order, "Item No" may count its lines, and "item_id" be the line's own id."""
        if not self._headed("order"):
            return False
        field, places = self._sample(column), self._numbers(column)[:_SAMPLE_LINES]
        if len(field.texts) == len(field.codes) or not len(places):
            return len(field.texts) == len(field.codes)
        follows_on = (places == places.min()) | (np.diff(places, prepend=np.nan) == 1)
        return bool(places.min() <= 1 < places.max() and follows_on.mean() > 0.95)

    def _describes_items(self, column: int) -> bool:
        """A name follows its item and, unlike a category, tells most items apart."""
        field, items = self._sample(column), self._sample(self.roles["item"])
        both = field.filled() & items.filled()
        field, items = field.take(both), items.take(both)
        return field.follows(items, leeway=0.3) and 2 * len(field.texts) > len(items.texts)

    def _is_fixed_for_each_item(self, column: int) -> bool:
        """As a price or an average rating is. Few lines may agree by chance."""
        if "item" not in self.roles:
            return False
        field, items = self._sample(column), self._sample(self.roles["item"])
        repeats = len(items.codes) - len(items.texts)
        return len(field.texts) > 1 and repeats >= 10 and field.follows(items, leeway=0.02)

    def _guess_ids(self) -> None:
        """The first columns that can be ids, those headed as ids before the others."""
        ids = [c for c in self._headed("id") if c in self._first] if self.roles else []
        for role in "user", "item":
            self._take(role, filter(self._may_be_id, [*ids, *self._first]))
        if self.records.has_header and not self.are_named and len(self._free(self._first)) > 2:
            self.doubts.append(
                msg(
                    "The header does not say which columns hold the user and the item. If the "
                    "wrong ones were taken, choose them in the import settings."
                )
            )

    def _may_be_id(self, column: int) -> bool:
        is_date = not len(self._numbers(column)) and looks_like_times(self._sample(column))
        return not (is_date or self._numbers_lines(column) or column in self._headed("money"))

    def _numbers_lines(self, column: int) -> bool:
        """An index without a heading, as pandas writes it, or the id of the line itself."""
        field, names = self._sample(column), self.records.names
        is_unnamed = self.records.has_header and names[column] == "1"
        is_unique = len(field.texts) == len(field.codes)
        return len(names) > 3 and is_unique and (is_unnamed or column in self._headed("line"))

    def _guess_details(self) -> None:
        explained = self._headed("id", "money")
        unknown = [c for c in self._first if not (c in explained or self._numbers_lines(c))]
        self._take("time", (c for c in unknown if looks_like_times(self._sample(c))))
        if not self.are_named:
            self._take("name", unknown)
        if self.roles.keys() & {"rating", "quantity"} or "rating" in self._settled:
            return
        if unusable := self._free(self._headed("rating")):
            self.doubts.append(
                msg(
                    "Column {name} does not hold the users' own ratings as numbers, so each line "
                    "counts as a choice. If it does, choose it as the rating column.",
                    name=quoted(self.records.names[unusable[0]]),
                )
            )
            return
        numeric = [column for column in self._free(unknown) if self._fits("rating", column)]
        # Among the many columns of an order line, a number of unknown meaning is a mere detail.
        if numeric and (not self.are_named or (len(numeric) == 1 and len(self._first) <= 4)):
            self._guess_value(numeric[0])

    def _guess_value(self, column: int) -> None:
        values, name = self._numbers(column), quoted(self.records.names[column])
        is_short = np.abs(np.quantile(values, 0.9, method="lower")) < _SHORT_SCALE
        has_cents = bool((2 * values % 1).any())
        if looks_like_counts(values) or (has_cents and not is_short and values.min() > 0):
            self._take("quantity", [column])
            if is_short and "quantity" in self.roles:
                self.doubts.append(
                    msg(
                        "Column {name} was read as counts. If it holds ratings, choose it as the "
                        "rating column.",
                        name=name,
                    )
                )
            return
        self.roles["rating"] = column
        if self.are_named or has_cents or not is_short:
            self.doubts.append(
                msg(
                    "Column {name} was read as ratings. If it holds counts or prices, set the "
                    "rating column to none.",
                    name=name,
                )
            )

    def look_like_a_list(self, remarks: Remarks) -> bool:
        """In a list users recur; in a table each has one row, and the items are its columns."""
        if not self.roles.keys() >= {"user", "item"}:
            return False
        users, items = (self._sample(self.roles[role]) for role in ("user", "item"))
        lines, width = len(users.codes), len(self.records.names)
        users_recur = len(users.texts) < 0.75 * lines
        # A table may have a column of scores for each item, but a list has only one.
        values = set(self._headed("rating") or self._headed("quantity"))
        is_id = self.roles["item"] in self._headed("id")
        if width == 2 or (len(values) == 1 and (width <= 4 or is_id)):
            return True
        if not len(self._numbers(self.roles["item"])):
            return self.are_named or width == 3 or users_recur or "time" in self.roles
        if self.are_named:
            return is_id or users_recur or len(items.texts) > _SHORT_SCALE or "time" in self.roles
        return "time" in self.roles or self._are_numbers_a_list(users, items, remarks)

    def _are_numbers_a_list(self, users: Field, items: Field, remarks: Remarks) -> bool:
        """Ids outnumber the steps of a scale, and a list seldom repeats a pair."""
        lines, width = len(users.codes), len(self.records.names)
        steps = len(self._sample(width - 1).texts)
        recurs = len(users.texts) < 0.75 * lines or (lines > 20 and len(items.texts) > 3 * steps)
        if not (recurs and items.filled().all() and width < min(max(lines, 5), 9)):
            return False
        repeats_pairs = len(set(zip(users.codes, items.codes, strict=True))) < 0.75 * lines
        are_few = max(len(users.texts), len(items.texts)) <= _SHORT_SCALE
        if not (are_few and len(self._numbers(self.roles["user"]))):
            return width <= 4 or not repeats_pairs
        if not repeats_pairs:
            remarks.doubts.append(
                msg(
                    "This could be a user, item, rating list or a small table. If it was read the "
                    "wrong way, change the layout."
                )
            )
        return width <= 4 and not repeats_pairs
