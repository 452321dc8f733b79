"""Category predictors, each coded as columns of 0 and 1 against a reference level."""

from collections import Counter
from dataclasses import replace
from itertools import compress

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.matrix import Matrix
from svdlab.shaping.categories import BLANK, as_levels, candidates
from svdlab.shaping.columns import Columns
from svdlab.shaping.dense import dense
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.table import Table
from svdlab.studies.solve.system import System, blank_rows
from svdlab.wording import quoted

# More levels than this are names, such as towns, and no table of coefficients to read.
_MOST_LEVELS = 50
# Where more of a column is blank, that says something, such as no garage, and is a level.
_MOST_MISSING = 0.1
_NOTHING_NEW = 1e-7  # R's tolerance for an aliased column


def category_predictors(
    table: Table, matrix: Matrix, options: LayoutOptions
) -> dict[str, list[str]]:
    """The category columns whose levels are few, and repeat, in the rows that have no blank.

    A missing cell is "".
    """
    if not (names := candidates(table, matrix, options)):
        return {}
    is_whole = ~blank_rows(dense(table.values), {})
    most, found = min(_MOST_LEVELS, is_whole.sum() // 2), {}
    for name in names:
        texts = as_levels(table.groups[name])
        if (texts == "").mean() > _MOST_MISSING:
            texts[texts == ""] = BLANK
        if 1 < len(set(texts[is_whole]) - {""}) <= most:
            found[name] = texts.tolist()
    return found


def with_categories(system: System, table: Table, matrix: Matrix, options: LayoutOptions) -> System:
    """Still in words, so that rows can be dropped before the levels are counted."""
    categories, columns = category_predictors(table, matrix, options), Columns(matrix)
    others = [name for name in candidates(table, matrix, options) if name not in categories]
    notes = [
        msg(
            "Not analysed: {name}, since a category needs 2 to {most} levels that repeat.",
            name=quoted(name),
            most=_MOST_LEVELS,
        )
        for name in others
        if columns.kind(name) == "category"
    ]
    return replace(system, categories=categories, notes=[*system.notes, *notes])


def with_categories_coded(system: System) -> System:
    """The reference is the commonest level.

    With no constant column to stand for it, the first category keeps all its levels, as in R.
    """
    if not system.categories:
        return system
    coded: list[tuple[str, str]] = []
    notes, references = list(system.notes), []
    for place, (name, texts) in enumerate(system.categories.items()):
        levels = [level for level, _ in Counter(texts).most_common()]
        if place or system.has_constant:
            references.append(quoted(f"{name} = {levels.pop(0)}"))
        else:
            notes.append(
                msg("Each level of {name} has an intercept of its own.", name=quoted(name))
            )
        coded += [(name, level) for level in sorted(levels)]
    limits.check_shape(len(system.b), system.A.shape[1] + len(coded))
    cells = {name: as_levels(texts) for name, texts in system.categories.items()}
    A = np.column_stack([system.A, *(cells[name] == level for name, level in coded)]).astype(float)
    labels = [*system.col_labels, *(f"{name} = {level}" for name, level in coded)]
    is_implied = _is_implied(A)
    is_implied[: system.A.shape[1]] = False  # the user's own columns all stay
    if is_implied.any():
        names = listed(map(quoted, compress(labels, is_implied)), 4)
        notes.append(msg("No coefficient, since other columns imply them: {names}.", names=names))
    if references:
        note = msg(
            "A category's coefficient is its difference from the reference: {references}.",
            references=listed(references, len(references)),
        )
        notes.append(note)
    labels = list(compress(labels, ~is_implied))
    return replace(system, A=A[:, ~is_implied], col_labels=labels, notes=notes)


def _is_implied(A: Floats) -> Mask:
    """Whether each column is a combination of earlier ones, as a town's region is of the towns."""
    if len(A) <= A.shape[1]:
        return np.zeros(A.shape[1], dtype=bool)
    evened = A / np.maximum(np.abs(A).max(axis=0), np.finfo(float).tiny)
    return np.asarray(np.abs(np.diag(np.linalg.qr(evened, mode="r"))) < _NOTHING_NEW)
