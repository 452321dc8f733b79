"""Answers as numbers: words in the order that `order` gives, and codes for none as missing."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab.matrix import Column, Matrix
from svdlab.options import NUMBER
from svdlab.roles.scales import best_order, folded, is_no_answer
from svdlab.shaping.columns import Columns
from svdlab.shaping.dense import dense
from svdlab.shaping.table import Table
from svdlab.wording import number, quoted

# With its spaces, so that a level may be "<18".
BEFORE = " < "


def levels_of(order: str) -> list[str]:
    return [level.strip() for level in order.split(BEFORE)]


def answers_in(column: Column) -> list[str]:
    """Its different texts, without those such as "Don't know"."""
    return [text for text in dict.fromkeys(column.texts) if text and not is_no_answer(text)]


class NumberedColumns(Columns):
    """A column of words that fits one of the `orders` has their places, from 1, as its numbers."""

    def __init__(self, matrix: Matrix, orders: Sequence[str]) -> None:
        super().__init__(matrix)
        self._orders = [levels_of(order) for order in orders]

    def __getitem__(self, name: str) -> Column:
        column, levels = super().__getitem__(name), self.order_of(name)
        return column if levels is None else numbered_by(column, levels)

    def order_of(self, name: str) -> Sequence[str] | None:
        if not self._orders or (column := super().__getitem__(name)).written is None:
            return None
        return best_order(answers_in(column), self._orders)

    def codings(self, names: Iterable[str]) -> list[str]:
        """A sentence for each order that these columns use."""
        used = dict.fromkeys(tuple(order) for order in map(self.order_of, names) if order)
        return list(map(coding_of, used))


def numbered_by(column: Column, levels: Sequence[str]) -> Column:
    """Any other word stays as written, without a number, so that it is asked about."""
    places = {folded(level): float(place) for place, level in enumerate(levels, 1)}
    numbers = {text: places.get(folded(text), np.nan) for text in set(column.texts)}
    silent = {text for text, number in numbers.items() if np.isnan(number) and is_no_answer(text)}
    written = ["" if text in silent else text for text in column.texts]
    return Column(np.array([numbers[text] for text in column.texts]), written)


def with_codes_missing(table: Table, codes: Sequence[str]) -> Table:
    if not codes:
        return table
    try:
        numbers = [NUMBER.parse(code) for code in codes]
    except ValueError:
        raise InputError(msg("Only numbers can be counted as missing, such as 99.")) from None
    values = dense(table.values)
    values = np.where(np.isin(values, numbers), np.nan, values)
    sentence = msg("Counted as missing: {codes}.", codes=listed(map(number, numbers)))
    return replace(table, values=values).after(sentence, f"A[np.isin(A, {numbers})] = np.nan")


def coding_of(levels: Sequence[str]) -> str:
    pairs = (f"{place} = {quoted(level, 40)}" for place, level in enumerate(levels, 1))
    return msg("Answers were numbered: {coding}.", coding=listed(pairs, len(levels)))
