"""Header rows that describe the columns and do not name them: units, types and roles."""

import re
from collections.abc import Sequence

_QUANTITIES = r"c|continuous|numeric(al)?|num|real|float\d*|double|dbl|decimal|u?int(eger)?\d*"
_CATEGORIES = (
    r"[dst]|discrete|string|str|text|char(acter)?|chr|factor|fct|categor(y|ical)|nominal|time|"
    r"date(time)?"
)
_ROLES_APART = r"class|meta|ignore|target|weight|label|id|[cmiw]"
_QUANTITY = re.compile(rf"(?i)[<(\[]?({_QUANTITIES})[>)\]]?|\{{.*\}}")
_CATEGORY = re.compile(rf"(?i)[<(\[]?({_CATEGORIES})[>)\]]?")
_OTHER_TYPE = re.compile(r"(?i)[<(\[]?(number|scale|ordinal|bool(ean)?|logical|lgl|object)[>)\]]?")
_ROLE_APART = re.compile(rf"(?i)({_ROLES_APART})( .*)?")
_OTHER_ROLE = re.compile(r"(?i)feature|attribute|input|predictor|\S+=.*")
_UNIT = re.compile(
    r"[(\[（].*[)\]）]|\S*[/%°²³^]\S*|-|[pnµμumcdkMG]?(m|g|s|l|L|V|A|W|J|N|K|Hz|Pa|eV|mol|M)|"
    r"min|h|sec|ppm|cm-1|a\.?u\.?|(?i:deg(rees?)?([ _]?[CFNE].*)?|percent)|[千万億]?[円人]"
)
_FACTOR = re.compile(r"1|1[eE]-0?[369]|'?000")


def are_types(cells: Sequence[str]) -> bool:
    filled = _filled(cells)
    types = [x for x in filled if any(p.fullmatch(x) for p in (_QUANTITY, _CATEGORY, _OTHER_TYPE))]
    # "date, text" are names, and "s, t" units: types repeat a word, or name a quantity.
    is_plain = any(map(_QUANTITY.fullmatch, types)) or len(set(types)) < len(types)
    value_lists = sum(" " in cell and cell not in types for cell in filled)
    is_most = len(types) + min(value_lists, len(types)) > 0.7 * len(filled)
    return is_plain and is_most and not set(types) <= {"s", "t"}


def are_roles(cells: Sequence[str]) -> bool:
    return all(_ROLE_APART.fullmatch(x) or _OTHER_ROLE.fullmatch(x) for x in _filled(cells))


def are_roles_in_full(cells: Sequence[str]) -> bool:
    """Without a row of types above, single letters say too little."""
    return (
        are_roles(cells) and all(len(cell) > 1 for cell in cells) and len(set(cells)) < len(cells)
    )


def are_units(cells: Sequence[str]) -> bool:
    filled = _filled(cells)
    return bool(filled) and 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) >= len(filled)


def are_units_with_factors(cells: Sequence[str]) -> bool:
    """A ratio has the unit 1, and thousands are 000."""
    units = [cell for cell in _filled(cells) if not _FACTOR.fullmatch(cell)]
    return are_units(units) and not any(cell == "-" or cell[0].isdigit() for cell in units)


def declared_apart(types: Sequence[str], roles: Sequence[str]) -> set[int]:
    """The columns whose type or role says that they are no measurements."""
    categories = {i for i, cell in enumerate(types) if _CATEGORY.fullmatch(cell.strip())}
    apart = {i for i, cell in enumerate(roles) if _ROLE_APART.fullmatch(cell.strip())}
    # In a table of categories alone, their codes are the data.
    return apart | categories if any(map(_QUANTITY.fullmatch, _filled(types))) else apart


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]
