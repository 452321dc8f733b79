"""Header cells that describe the columns and do not name them: units, types, roles, questions."""

import re
from collections.abc import Sequence

from svdlab.readers.tables.pattern import Line, RowPattern
from svdlab.roles.vocabulary import means

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|\S*[/%°²³^]\S*|-|[pnµμumcdkMG]?(m|g|s|l|L|V|A|W|J|N|K|Hz|Pa|eV|mol|M)|"
    r"min|h|sec|ppm|cm-1|a\.?u\.?|(?i:deg(rees?)?([ _]?[CFNE].*)?|percent)|[千万億]?[円人]"
)
_FACTORS = ("1", "1e-3", "1e-6", "1e-9", "000", "'000")  # the units of a ratio, and of thousands


def describes(line: Line, pattern: RowPattern) -> bool:
    """Whether a line under the names gives types, roles, or units that would not join them."""
    cells = _filled(list(line.cells.values()))
    if line.numbers:
        values = [line.cells.get(place, "") for place in pattern.numeric]
        units = [cell for cell in _filled(values) if cell.lower() not in _FACTORS]
        return are_units(units) and not any(cell == "-" or cell[0].isdigit() for cell in units)
    if not "".join(cells).strip("-–—"):
        return True
    # Answers such as c, d, c look like types too, but have no numbers below them.
    return bool(pattern.numeric) and (are_types(cells) or _are_roles(cells))


def are_types(cells: Sequence[str]) -> bool:
    filled = _filled(cells)
    types = [cell for cell in filled if _is_quantity(cell) or means(cell, "type")]
    # "date, text" are names, and "s, t" units: types repeat a word, or name a quantity.
    is_plain = any(map(_is_quantity, types)) or len(set(types)) < len(types)
    value_lists = sum(" " in cell and cell not in types for cell in filled)
    is_most = len(types) + min(value_lists, len(types)) > 0.7 * len(filled)
    return is_plain and is_most and not set(types) <= {"s", "t"} and not are_units(types)


def are_units(cells: Sequence[str]) -> bool:
    filled = _filled(cells)
    return bool(filled) and 2 * sum(bool(_UNIT.fullmatch(cell)) for cell in filled) >= len(filled)


def is_question(cell: str) -> bool:
    return means(cell[-100:], "question") or (cell[:1] in "Qq" and cell[1:2].isdigit())


def declared_apart(rows: Sequence[Sequence[str]]) -> set[int]:
    """The columns whose type or role says that they are no measurements."""
    apart: set[int] = set()
    for cells in rows:
        if not are_types(cells[:200]):
            apart |= {place for place, cell in enumerate(cells) if means(cell, "role_apart")}
        elif any(map(_is_quantity, cells)):  # in a table of categories, their codes are the data
            apart |= {place for place, cell in enumerate(cells) if means(cell, "category_type")}
    return apart


def _is_quantity(cell: str) -> bool:
    return means(cell, "number_type") or cell.startswith("{")


def _are_roles(cells: Sequence[str]) -> bool:
    """A single letter is a role only beside words that are."""
    return all(means(cell, "role") for cell in cells) and not are_units(cells)


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in cells if cell.strip()]
