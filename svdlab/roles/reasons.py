"""Why a column is not analysed. Each key is also the code of the advice about it."""

from typing import Literal

from svdcore.messages import msg

Reason = Literal[
    "row-labels",
    "category",
    "text",
    "date",
    "id",
    "axis",
    "constant",
    "position",
    "declared",
    "blank",
    "not-chosen",
]
# For the brackets after a column's name.
REASONS: dict[Reason, str] = {
    "row-labels": msg("names the rows"),
    "category": msg("categories"),
    "text": msg("text, not numbers"),
    "date": msg("dates"),
    "id": msg("looks like an id"),
    "axis": msg("looks like an axis"),
    "constant": msg("the same in every row"),
    "position": msg("a gene's position or length"),
    "declared": msg("marked in the file as no measurement"),
    "blank": msg("blank in every row"),
    "not-chosen": msg("not among the chosen columns"),
}
