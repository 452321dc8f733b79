"""`read_log`: tells a list from baskets and from a users × items table."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.readers.formats import ARRAY_FORMATS
from svdlab.readers.grids import read_grid
from svdlab.readers.logs.baskets import from_baskets, looks_like_baskets, may_be_baskets
from svdlab.readers.logs.lists import from_list, log_roles
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.other_kinds import (
    naming_prose,
    refuse_other_baskets,
    refuse_other_list,
    refuse_other_table,
)
from svdlab.readers.logs.table import from_table
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.tables.records import find_records
from svdlab.readers.tables.table import read_table
from svdlab.roles.logs import ROLES
from svdlab.wording import quoted

LAYOUTS = {
    "list": msg("One line for each item"),
    "baskets": msg("One basket to a line"),
    "table": msg("Users × items, ratings"),
    "counts": msg("Users × items, counts"),
}
_JSON_RECORD = re.compile(rb'(\xef\xbb\xbf)?[\s\[]*\{\s*["\']')


def read_log(data: bytes, layout: str | None = None, **overrides: Any) -> Log:
    """Beside a table's overrides, each of `ROLES` names a column of a list, or is "none"."""
    if layout not in (None, *LAYOUTS):
        raise InputError(
            msg(
                "There is no layout {name}. Use one of: {known}.",
                name=quoted(layout),
                known=listed(LAYOUTS),
            )
        )
    chosen = {role: name for role in ROLES if (name := overrides.pop(role, None))}
    content = unpack(data, parse_overrides(overrides))
    with content.remarks.offering_sheets():
        return replace(_in_layout(content, layout, chosen), sheets=content.remarks.sheets)


def _in_layout(content: Content, layout: str | None, chosen: dict[str, str]) -> Log:
    is_array = content.format in ARRAY_FORMATS or re.match(rb"\s*\[\s*[\[\d]", content.data[:50])
    if layout in ("table", "counts") or (is_array and not layout):
        return from_table(matrix_in(content), None if layout is None else layout == "table")
    if layout == "baskets":
        return from_baskets(read_grid(content, limits.RATINGS, prose=True), content.remarks)
    if _JSON_RECORD.match(content.data):
        raise InputError(msg("This is a JSON file of records. Save it as CSV."))
    return _from_rows(content, layout, chosen)


def _from_rows(content: Content, layout: str | None, chosen: dict[str, str]) -> Log:
    """Each layout that is tried writes on its own copy of the remarks."""
    untouched = replace(content, remarks=content.remarks.copy())
    grid, remarks = read_grid(content, limits.RATINGS), content.remarks.copy()
    records = find_records(grid, content.overrides, remarks, "log_heading")
    columns = log_roles(records, chosen)
    as_list = partial(from_list, records, columns, content.overrides.missing_code, remarks)
    if layout or chosen:
        return as_list(may_be_packed=not layout)
    if may_be_baskets(grid, has_named_ids=columns.are_named):
        # Numbers inside the items' names must have no say in the separator.
        ragged = read_grid(untouched, limits.RATINGS, prose=True)
        if looks_like_baskets(ragged):
            log = from_baskets(ragged, untouched.remarks)
            refuse_other_baskets(log, ragged)
            return log
    if columns.look_like_a_list(remarks.doubts):
        with naming_prose(grid, unless=columns.are_named):
            log = as_list(may_be_packed=True)
        if not columns.are_named:
            has_names = columns.lists_items_alone()
            refuse_other_list(log, grid, has_header=records.has_header, has_item_names=has_names)
        return log
    with naming_prose(grid):
        log = from_table(read_table(grid, content.overrides, content.remarks))
    refuse_other_table(log, grid)
    return log
