"""Where a sheet holds other cells than a spreadsheet shows: hidden ones, and bare formulas."""

from dataclasses import dataclass, field

import numpy as np

from svdcore.arrays import Indices
from svdcore.messages import listed, msg, plural
from svdlab.advice import Advice


@dataclass
class Unseen:
    """Rows and columns count from 1. `first_formula` is the first of those without a value."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    bare_formulas: int = 0
    first_formula: tuple[int, int] = (0, 0)

    def add_bare_formula(self, row: int, column: int, copies: int = 1) -> None:
        if not self.bare_formulas:
            self.first_formula = row, column
        self.bare_formulas += copies

    def formula_doubts(self) -> list[Advice]:
        if not self.bare_formulas:
            return []
        row, column = self.first_formula
        doubt = plural(
            "The formula in {cell} was never calculated, so its value is not in the file. Open "
            "the workbook in a spreadsheet, and save it again.",
            "{count:,} formulas, from {cell} on, were never calculated, so their values are not "
            "in the file. Open the workbook in a spreadsheet, and save it again.",
            self.bare_formulas,
            cell=f"{_letters(column)}{row}",
        )
        return [Advice("uncalculated-formulas", doubt)]

    def hidden_doubts(self, rows: Indices, columns: Indices) -> list[Advice]:
        """About those of the sheet's `rows` and `columns` with content that are hidden."""
        doubts = []
        if hidden := _among(rows, self.hidden_rows):
            doubt = msg(
                "Hidden or filtered-out rows of the sheet were read too: {rows}. If they do not "
                "belong, leave them out.",
                rows=listed(hidden),
            )
            doubts.append(Advice("hidden-rows", doubt))
        if hidden := _among(columns, self.hidden_columns):
            doubt = msg(
                "Hidden columns of the sheet were read too: {columns}. If they do not belong, "
                "leave them out.",
                columns=listed(map(_letters, hidden)),
            )
            doubts.append(Advice("hidden-columns", doubt))
        return doubts


def _among(places: Indices, spans: list[range]) -> list[int]:
    """`places` ascend."""
    is_hidden = np.zeros(len(places), dtype=np.bool_)
    for span in spans:
        start, stop = np.searchsorted(places, [span.start, span.stop])
        is_hidden[start:stop] = True
    return list(places[is_hidden].tolist())


def _letters(column: int) -> str:
    """
    >>> _letters(1), _letters(28)
    ('A', 'AB')
    """
    rest, last = divmod(column - 1, 26)
    return (_letters(rest) if rest > 0 else "") + chr(ord("A") + last)
