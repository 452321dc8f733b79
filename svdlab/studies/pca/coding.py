"""Which category columns take part in an MCA or FAMD, and their table of indicators."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg, plural
from svdcore.scaling import fit_scaling
from svdcore.values import is_sparse
from svdlab.matrix import Matrix
from svdlab.shaping.categories import (
    BLANK,
    Category,
    candidates,
    category_of,
)
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.table import Step, Table
from svdlab.wording import quoted

_WEIGHING = """\
numbers = A[:, :{numbers}]{to_dense}
level_shares = A[:, {numbers}:].mean(axis=0)
spreads = norm(numbers - numbers.mean(axis=0), axis=0) / np.sqrt(A.shape[0])
A = (A / np.concatenate([spreads, np.sqrt(level_shares * {divisor})])){to_sparse}"""


def category_names(table: Table, matrix: Matrix, options: LayoutOptions) -> list[str]:
    """The columns to `mix`, or none if there are numbers and no categories to add to them."""
    names = candidates(table, matrix, options)
    return names if not table.col_labels or _usable(table, names) else []


def _usable(table: Table, names: Sequence[str]) -> list[Category]:
    return list(filter(None, (category_of(name, table.groups[name]) for name in names)))


def taking_part(table: Table, names: Sequence[str]) -> tuple[Table, list[Category]]:
    """The numbers that vary, and those of the annotations `names` that can group the rows."""
    categories = _usable(table, names)
    source = _without_constant(table).noting(*_handling(categories, names))
    _check(source, categories)
    return source, categories


def _check(table: Table, categories: list[Category]) -> None:
    if is_sparse(table.values):
        raise InputError(msg("A sparse matrix cannot take more columns. Leave them out."))
    if not categories or len(categories) + len(table.col_labels) < 2:
        raise InputError(
            msg(
                "There is too little to analyse: it takes a column of categories that repeat, and "
                "one more of categories or numbers. Check the file and its separator, or open "
                "free text on the Text page."
            )
        )


def _without_constant(table: Table) -> Table:
    if not table.col_labels or not (constant := fit_scaling(table.values, "none").constant).any():
        return table
    names = listed(map(quoted, compress(table.col_labels, constant)), 4)
    note = msg("Constant, with one value in every row: {names}.", names=names)
    return table.with_columns(~constant).noting(note)


def coded(source: Table, values: Any, categories: list[Category], divisor: int) -> Table:
    """The table with a column for each level. The other annotations stay as they are."""
    taken = {category.name for category in categories}
    table = replace(
        source,
        values=values,
        filled=None,
        column_origins=None,
        col_labels=[*source.col_labels, *(label for one in categories for label in one.labels)],
        groups={name: texts for name, texts in source.groups.items() if name not in taken},
    ).afresh()
    code = _WEIGHING.format(
        numbers=len(source.col_labels),
        divisor=divisor,
        to_dense=".toarray()" * is_sparse(values),
        to_sparse=".tocsr()" * is_sparse(values),
    )
    sentence = plural(
        "{count:,} category column takes part, with {levels:,} levels.",
        "{count:,} category columns take part, with {levels:,} levels.",
        len(categories),
        levels=sum(len(category.levels) for category in categories),
    )
    return replace(table.noting(sentence), steps=(*table.steps, Step(sentence, code)))


def _handling(categories: list[Category], names: Sequence[str]) -> Iterator[str]:
    taken = {category.name for category in categories}
    if unfit := [name for name in names if name not in taken]:
        yield msg(
            "Not analysed, as nearly every row has its own value, or the same one: {names}.",
            names=listed(map(quoted, unfit), 4),
        )
    if blank := [category.name for category in categories if "" in category.levels]:
        yield msg("Blank is a level of its own in {names}.", names=listed(map(quoted, blank), 4))
    if rare := [f"{one.name} = {level or BLANK}" for one in categories for level in one.rare]:
        yield msg(
            "Too rare to shape the axes, so their rows count as average there: {levels}.",
            levels=listed(map(quoted, rare), 4),
        )
