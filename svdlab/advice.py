"""One kind of advice: what may be wrong, what it is about, and the options that would settle it."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple, Self

from svdcore.messages import Joined

# In `changes`, a whole number that only the user knows.
ASKED = "N"


class Cell(NamedTuple):
    """A cell of the table as read, in a row that counts from 0. `description` is a message."""

    row: int
    column: str
    value: float
    description: str


class Advice(Joined):
    """A message, so it is shown and translated as any other. Programs tell it by its `code`.

    `columns` and `rows` hold whole names. `changes` gives the options that would settle it, or
    for a list of names those to add, and `action` words them for a button. A `recommended` one is
    taken without asking where the user wants an automatic set-up, and is then `applied`.

    >>> advice = Advice("mixed-units", "The units differ.", changes={"prep": "standardize"})
    >>> advice, advice.code, advice.but(applied=True).applied
    ('The units differ.', 'mixed-units', True)
    """

    code: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]
    cells: tuple[Cell, ...]
    action: str
    changes: Mapping[str, Any]
    recommended: bool
    applied: bool

    def __new__(
        cls,
        code: str,
        text: str,
        *,
        columns: Iterable[str] = (),
        rows: Iterable[str] = (),
        cells: Iterable[Cell] = (),
        action: str = "",
        changes: Mapping[str, Any] | None = None,
        recommended: bool = False,
        applied: bool = False,
    ) -> Self:
        advice = super().__new__(cls, "", [text])
        advice.code, advice.columns, advice.rows = code, tuple(columns), tuple(rows)
        advice.cells, advice.action, advice.changes = tuple(cells), action, dict(changes or {})
        advice.recommended, advice.applied = recommended, applied
        return advice

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Advice, **self._fields()), ()

    def but(self, **changed: Any) -> "Advice":
        return Advice(**self._fields() | changed)

    def _fields(self) -> dict[str, Any]:
        names = "code", "columns", "rows", "cells", "action", "changes", "recommended", "applied"
        return {"text": self.parts[0]} | {name: getattr(self, name) for name in names}


def columns_named(doubts: Iterable[str]) -> set[str]:
    return {name for doubt in doubts if isinstance(doubt, Advice) for name in doubt.columns}
