"""`read_log`: tells a list from baskets and from a users × items table."""

import re
from dataclasses import replace
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.readers.formats import ARRAY_FORMATS
from svdlab.readers.grids import read_grid
from svdlab.readers.logs.baskets import from_baskets, looks_like_baskets, may_be_baskets
from svdlab.readers.logs.headings import KNOWN_HEADINGS
from svdlab.readers.logs.lists import from_list
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.roles import ROLES, Columns
from svdlab.readers.logs.table import from_table
from svdlab.readers.matrices import matrix_in
from svdlab.readers.options import parse_overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.tables.records import find_records
from svdlab.readers.tables.table import read_table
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
    is_list = bool(layout or chosen)
    untouched = replace(content, remarks=content.remarks.copy())
    grid, remarks = read_grid(content, limits.RATINGS), content.remarks.copy()
    columns = Columns(find_records(grid, content.overrides, remarks, KNOWN_HEADINGS), chosen)
    if not is_list and may_be_baskets(grid, columns):
        # Numbers inside the items' names must have no say in the separator.
        ragged = read_grid(untouched, limits.RATINGS, prose=True)
        if looks_like_baskets(ragged):
            return from_baskets(ragged, untouched.remarks)
    if is_list or columns.look_like_a_list(remarks):
        return from_list(columns, content.overrides.missing_code, remarks, may_be_packed=not layout)
    return from_table(read_table(grid, content.overrides, content.remarks))
