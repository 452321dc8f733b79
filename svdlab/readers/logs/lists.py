"""A list with a line for each rating, purchase or play."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, Mask
from svdcore.messages import listed, msg, plural
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import Column, Kind
from svdlab.readers.logs.entries import Lines, latest_ratings, summed_purchases
from svdlab.readers.logs.fields import Field
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.packed import are_packed, heads_baskets, unpacked
from svdlab.readers.logs.times import looks_like_times, read_times
from svdlab.readers.options import find_column
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import spread
from svdlab.readers.tables.numbers import MISSING
from svdlab.readers.tables.records import Records
from svdlab.roles.logs import NONE, LogRoles
from svdlab.roles.profile import Profile
from svdlab.wording import quoted

_NOBODY = re.compile(r"(?i)|guest|anonymous|unknown|ゲスト|非会員|不明")
_UNDONE = re.compile(
    r"(?i)(wc-)?(cancel(l?ed)?|refund(ed)?|return(ed)?|void(ed)?|failed)|(キャンセル|返品|取消|注文取消).*"
)
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")
_FIRST_LINES, _LATER_LINES = 5000, 500


def log_roles(records: Records, chosen: Mapping[str, str]) -> LogRoles:
    """Judged on the first lines, which show what recurs, and some from all over."""
    names, body = records.names, records.body
    rows = [*body[:_FIRST_LINES], *spread(body[_FIRST_LINES:], _LATER_LINES)]

    def profile(column: int) -> Profile:
        field = Field.of(records.grid.column(column, rows)).as_ids()
        texts = [field.texts[code] for code in field.codes.tolist()]
        kind: Kind = "date" if looks_like_times(field) else "text"
        return Profile(names[column], Column(field.parsed(records.decimal), texts), kind)

    places = {
        role: None if name == NONE and NONE not in names else find_column(name, names)
        for role, name in chosen.items()
    }
    return LogRoles(names, records.has_header, profile, places)


def from_list(
    records: Records,
    columns: LogRoles,
    missing_code: float | None,
    remarks: Remarks,
    *,
    may_be_packed: bool,
) -> Log:
    """`may_be_packed` lets the cell of an item hold a whole basket."""
    roles = columns.roles

    def field(role: str) -> Field | None:
        return Field(*records.codes(roles[role])) if role in roles else None

    users, items = field("user"), field("item")
    if not (users and items and len(records)) or roles["user"] == roles["item"]:
        raise InputError(
            msg("A list needs a column of users and one of items. Choose them, or the separator.")
        )
    limits.RATINGS.check(len(records))
    records.check_rows(fewest=max(roles["user"], roles["item"]) + 1)
    named = {role: records.names[column] for role, column in roles.items()}
    remarks.notes.append(roles_note(named))
    remarks.doubts += columns.doubts

    orders, names, times = map(field, ("order", "name", "time"))
    users = users.as_ids()
    users = users.rewritten(["" if _NOBODY.fullmatch(text) else text for text in users.texts])
    users, items = _for_whole_order(users, orders), items.as_ids().or_else(names)
    _doubt_rounded_ids([*users.texts, *items.texts], remarks)
    values = _values(records, roles, missing_code, remarks)
    usable = _usable(users, items, values, records, remarks)
    if statuses := [_for_whole_order(Field(*records.codes(x)), orders) for x in columns.statuses()]:
        usable &= ~_undone(statuses, remarks)
    lines = Lines(users, items, values, read_times(times, remarks) if times else None).take(usable)
    is_bare = may_be_packed and "rating" not in roles and not names
    if is_bare and (heads_baskets(records.names) or are_packed(lines.items.texts)):
        lines = unpacked(lines, remarks)
    log = (latest_ratings if "rating" in roles else summed_purchases)(lines, remarks)
    return replace(
        log,
        names=dict(zip(items.texts, names.commonest_by(items), strict=True)) if names else {},
        columns=records.names,
        roles=named,
    )


def roles_note(roles: Mapping[str, str]) -> str:
    name = {role: quoted(column) for role, column in roles.items()}
    parts = {
        "user": msg("user in column {name}", name=name.get("user")),
        "item": msg("item in column {name}", name=name.get("item")),
        "rating": msg("rating in column {name}", name=name.get("rating")),
        "quantity": msg("quantity in column {name}", name=name.get("quantity")),
        "time": msg("time in column {name}", name=name.get("time")),
        "name": msg("item name in column {name}", name=name.get("name")),
    }
    return msg("Layout: a list, with {roles}.", roles=listed(parts[x] for x in parts if x in name))


def _for_whole_order(field: Field, orders: Field | None) -> Field:
    """Shops write what concerns the whole order on its first line only."""
    if orders is None or field.filled().all():
        return field
    known = zip(orders.texts, field.commonest_by(orders), strict=True)
    return field.or_else(orders.rewritten([text if order else "" for order, text in known]))


def _doubt_rounded_ids(ids: list[str], remarks: Remarks) -> None:
    if rounded := next(filter(_ROUNDED_ID.fullmatch, ids), None):
        doubt = msg(
            "Ids such as {id} were rounded by a spreadsheet, so different ones may have "
            "merged. Export them again as text.",
            id=quoted(rounded),
        )
        remarks.doubts.append(Advice("rounded-ids", doubt))


def _values(
    records: Records, roles: Mapping[str, int], missing_code: float | None, remarks: Remarks
) -> Floats:
    """NaN for a missing rating, and infinity for a cell that cannot be used."""
    if (column := roles.get("rating", roles.get("quantity"))) is None:
        return np.ones(len(records))
    values, kinds = records.numbers(column, remarks)
    if not np.isfinite(values).any():
        raise InputError(
            msg(
                "Column {name} holds no numbers. Choose another column, or the layout.",
                name=quoted(records.names[column]),
            )
        )
    is_missing = (kinds <= MISSING) | (values == missing_code)
    unknown = np.nan if "rating" in roles else 1.0
    return np.where(is_missing, unknown, np.where(np.isfinite(values), values, np.inf))


def _usable(users: Field, items: Field, values: Floats, records: Records, remarks: Remarks) -> Mask:
    nobody = ~users.filled()
    if count := int(nobody.sum()):
        doubt = plural(
            "Skipped {count:,} line that has no customer or user.",
            "Skipped {count:,} lines that have no customer or user.",
            count,
        )
        (remarks.doubts if 2 * count > len(nobody) else remarks.notes).append(
            Advice("no-user", doubt)
        )
    unrated = ~nobody & np.isnan(values)
    if count := int(unrated.sum()):
        remarks.notes.append(
            plural(
                "Skipped {count:,} line with a missing rating.",
                "Skipped {count:,} lines with a missing rating.",
                count,
            )
        )
    faulty = ~nobody & ~unrated & (~items.filled() | np.isinf(values))
    if count := int(faulty.sum()):
        row = records.body[int(np.argmax(faulty))]
        doubt = plural(
            "Skipped {count:,} line without an item or a usable number, on {place}: {text}.",
            "Skipped {count:,} lines without an item or a usable number, first on {place}: {text}.",
            count,
            place=records.grid.place(row),
            text=quoted(" | ".join(records.grid.cells(row))),
        )
        remarks.doubts.append(Advice("unusable-lines", doubt))
    return ~(nobody | unrated | faulty)


def _undone(statuses: list[Field], remarks: Remarks) -> Mask:
    undone: Mask = np.any([status.matching(_UNDONE) for status in statuses], axis=0)
    if count := int(undone.sum()):
        remarks.notes.append(
            plural(
                "Skipped {count:,} line marked as cancelled, refunded or returned.",
                "Skipped {count:,} lines marked as cancelled, refunded or returned.",
                count,
            )
        )
    return undone
