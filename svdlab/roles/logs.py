"""Which column of a log holds what: as chosen, else by its heading, else by its cells."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.roles.profile import Profile
from svdlab.roles.series import exceeds_any_scale, looks_like_counts
from svdlab.roles.vocabulary import ranked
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
_GUESSED_COLUMNS = 12
_SHORT_SCALE = 11  # steps, as from 0 to 10
_NARROW = 4  # columns: a user, an item, a value and a time
_WIDEST_BARE_LIST = 8
_RECURRING = 0.75  # under this share of different cells, they recur
_ENOUGH_REPEATS = 10  # fewer lines may agree by chance
RENAMED = 0.3  # the share of an item's lines that may give it another name


class LogRoles:
    """`roles` maps each role that was found to its column, and `doubts` has the weak guesses.

    `profile` describes a sample of a column's lines. A role that is `chosen` as None stays empty.
    Beside `ROLES` there is one that needs no choosing: the order.
    """

    def __init__(
        self,
        names: Sequence[str],
        has_header: bool,
        profile: Callable[[int], Profile],
        chosen: Mapping[str, int | None],
    ) -> None:
        self._names, self._has_header, self._profile = names, has_header, cache(profile)
        self._ranked = cache(lambda topic: ranked(topic, names) if has_header else [])
        self._first = range(min(len(names), _GUESSED_COLUMNS))
        self.roles = {role: column for role, column in chosen.items() if column is not None}
        self.doubts: list[Advice] = []
        self._settled = set(chosen)
        if self.roles.keys() & {"rating", "quantity"}:
            self._settled |= {"rating", "quantity"}
        self._take("item", sorted(self._headed("item"), key=self._numbers_order_lines))
        self._take_headed("user", "order")
        if "user" not in self.roles and "order" in self.roles:
            self.roles["user"] = self.roles.pop("order")
        self.are_named = self.roles.keys() >= {"user", "item"}
        self._take_headed("time", "rating")
        if "rating" in self.roles and "rating" not in self._settled:
            self._take_long_scale_as_counts(self.roles["rating"])
        if "rating" not in self.roles:
            self._take_headed("quantity")
        self._guess_ids()
        if "item" in self.roles:
            self._take("name", self._headed("item_name"))
            self._guess_details()

    def statuses(self) -> list[int]:
        """The columns that may mark a purchase as cancelled or returned."""
        return [] if "rating" in self.roles else self._free(self._headed("status"))

    def lists_items_alone(self) -> bool:
        """Whether the headings speak of items or their names, and of no user or order."""
        return bool(self._headed("item", "item_name")) and not self._headed("user", "order")

    def _take_long_scale_as_counts(self, column: int) -> None:
        if exceeds_any_scale(values := self._numbers(column)):
            self.roles["quantity"] = self.roles.pop("rating")
            doubt = msg(
                "Column {name} runs from {low:g} to {high:g}, so it was read as counts. If it "
                "holds ratings, choose it as the rating column.",
                name=quoted(self._names[column]),
                low=values.min(),
                high=values.max(),
            )
            self._doubt("read-as-counts", doubt, column)

    def _doubt(self, code: str, text: str, column: int) -> None:
        self.doubts.append(Advice(code, text, columns=[self._names[column]]))

    def _numbers(self, column: int) -> Floats:
        """Those of a column that holds hardly anything else; otherwise none."""
        profile = self._profile(column)
        is_numeric = len(profile.values) > 0.6 * profile.levels.total()
        return profile.values if is_numeric else profile.values[:0]

    def _headed(self, *topics: str) -> list[int]:
        return [column for topic in topics for column in self._ranked(topic)]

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
        profile, is_numeric = self._profile(column), len(self._numbers(column)) > 0
        if not profile.levels:
            return False
        if role == "time":  # small numbers, such as a day's count, give the order
            return profile.kind == "date" or is_numeric
        if role == "name":
            return not is_numeric and self._describes_items(column)
        if role in ("rating", "quantity"):
            is_amount = is_numeric and profile.kind != "date"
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
        never_repeats, places = self._profile(column).never_repeats, self._numbers(column)
        if never_repeats or not len(places):
            return never_repeats
        follows_on = (places == places.min()) | (np.diff(places, prepend=np.nan) == 1)
        return bool(places.min() <= 1 < places.max() and follows_on.mean() > 0.9)

    def _describes_items(self, column: int) -> bool:
        """A name follows its item and, unlike a category, tells most items apart."""
        names, items = self._profile(column), self._profile(self.roles["item"])
        named = {
            item for item, name in zip(items.column.texts, names.column.texts, strict=True) if name
        }
        return names.follows(items, RENAMED) and 2 * len(names.levels) > len(named - {""})

    def _is_fixed_for_each_item(self, column: int) -> bool:
        """As a price or an average rating is."""
        if "item" not in self.roles:
            return False
        values, items = self._profile(column), self._profile(self.roles["item"])
        is_telling = len(values.levels) > 1 and len(items) - len(items.levels) >= _ENOUGH_REPEATS
        return is_telling and values.follows(items, leeway=0.02)

    def _guess_ids(self) -> None:
        """The first columns that can be ids, those headed as ids before the others."""
        ids = [c for c in self._headed("any_id") if c in self._first] if self.roles else []
        for role in "user", "item":
            self._take(role, filter(self._may_be_id, [*ids, *self._first]))
        if self._has_header and not self.are_named and len(self._free(self._first)) > 2:
            doubt = msg(
                "The header does not say which columns hold the user and the item. If the "
                "wrong ones were taken, choose them in the import settings."
            )
            self.doubts.append(Advice("guessed-ids", doubt))

    def _may_be_id(self, column: int) -> bool:
        is_date = self._profile(column).kind == "date" and not len(self._numbers(column))
        return not (is_date or self._numbers_lines(column) or column in self._headed("money"))

    def _numbers_lines(self, column: int) -> bool:
        """An index without a heading, as pandas writes it, or the id of the line itself."""
        is_unnamed = self._has_header and self._names[column] == "1"
        is_id = is_unnamed or column in self._headed("line_id")
        return len(self._names) > 3 and is_id and self._profile(column).never_repeats

    def _guess_details(self) -> None:
        explained = self._headed("any_id", "money")
        unknown = [c for c in self._first if not (c in explained or self._numbers_lines(c))]
        self._take("time", (c for c in unknown if self._profile(c).kind == "date"))
        if not self.are_named:
            self._take("name", unknown)
        if self.roles.keys() & {"rating", "quantity"} or "rating" in self._settled:
            return
        if unusable := self._free(self._headed("rating")):
            doubt = msg(
                "Column {name} does not hold the users' own ratings as numbers, so each line "
                "counts as a choice. If it does, choose it as the rating column.",
                name=quoted(self._names[unusable[0]]),
            )
            self._doubt("unusable-ratings", doubt, unusable[0])
            return
        numeric = [column for column in self._free(unknown) if self._fits("rating", column)]
        # Among the many columns of an order line, a number of unknown meaning is a mere detail.
        if numeric and (not self.are_named or (len(numeric) == 1 and len(self._first) <= _NARROW)):
            self._guess_value(numeric[0])

    def _guess_value(self, column: int) -> None:
        values, name = self._numbers(column), quoted(self._names[column])
        is_short = np.abs(np.quantile(values, 0.9, method="lower")) < _SHORT_SCALE
        has_cents = bool((2 * values % 1).any())
        if looks_like_counts(values) or (has_cents and not is_short and values.min() > 0):
            self._take("quantity", [column])
            if is_short and "quantity" in self.roles:
                doubt = msg(
                    "Column {name} was read as counts. If it holds ratings, choose it as the "
                    "rating column.",
                    name=name,
                )
                self._doubt("read-as-counts", doubt, column)
            return
        self.roles["rating"] = column
        if self.are_named or has_cents or not is_short:
            doubt = msg(
                "Column {name} was read as ratings. If it holds counts or prices, set the "
                "rating column to none.",
                name=name,
            )
            self._doubt("read-as-ratings", doubt, column)

    def look_like_a_list(self, doubts: list[str]) -> bool:
        """In a list users recur; in a table each has one row, and the items are its columns."""
        if not self.roles.keys() >= {"user", "item"}:
            return False
        users, items = (self._profile(self.roles[role]) for role in ("user", "item"))
        width, has_times = len(self._names), "time" in self.roles
        users_recur = len(users.levels) < _RECURRING * len(users)
        # A table may have a column of scores for each item, but a list has only one.
        values = set(self._headed("rating") or self._headed("quantity"))
        is_id = self.roles["item"] in self._headed("any_id")
        if width == 2 or has_times or (len(values) == 1 and (width <= _NARROW or is_id)):
            return True
        if not len(self._numbers(self.roles["item"])):
            return self.are_named or width == 3 or users_recur
        if self.are_named:
            return is_id or users_recur or len(items.levels) > _SHORT_SCALE
        return self._are_numbers_a_list(users, items, doubts)

    def _are_numbers_a_list(self, users: Profile, items: Profile, doubts: list[str]) -> bool:
        """Ids outnumber the steps of a scale, and a list seldom repeats a pair."""
        lines, width = len(users), len(self._names)
        has_many_items = lines > 20 and len(items.levels) > 3 * len(self._profile(width - 1).levels)
        is_tall = width <= _NARROW or width <= min(lines - 1, _WIDEST_BARE_LIST)
        recurs = len(users.levels) < _RECURRING * lines or has_many_items
        if not (recurs and items.levels.total() == lines and is_tall):
            return False
        pairs = set(zip(users.column.texts, items.column.texts, strict=True))
        repeats_pairs = len(pairs) < _RECURRING * lines
        are_few = max(len(users.levels), len(items.levels)) <= _SHORT_SCALE
        if not (are_few and len(self._numbers(self.roles["user"]))):
            return width <= _NARROW or not repeats_pairs
        if not repeats_pairs:
            doubt = msg(
                "This could be a user, item, rating list or a small table. If it was read the "
                "wrong way, change the layout."
            )
            doubts.append(Advice("list-or-table", doubt))
        return width <= _NARROW and not repeats_pairs
