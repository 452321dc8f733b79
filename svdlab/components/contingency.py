"""Correspondence analysis of a labelled table of counts."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.components.correspondence import correspondence
from svdcore.messages import listed, msg, sentences
from svdcore.values import is_sparse
from svdlab.components.space import Space
from svdlab.shaping.suggestions import are_counts
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import negative_cell
from svdlab.wording import number, quoted


@dataclass(frozen=True, eq=False)
class Contingency:
    """`space` has principal coordinates, for the rows and columns that have any counts."""

    counts: Table
    space: Space
    inertias: Floats

    @property
    def correlations(self) -> Floats:
        return np.sqrt(self.inertias)

    @property
    def chi_squared(self) -> float:
        return float(self.inertias.sum() * self.space.table.values.sum())

    @property
    def sentence(self) -> str:
        m, n = self.space.table.values.shape
        correlations = msg(
            "Canonical correlations: {values}.",
            values=listed(f"{value:.3f}" for value in self.correlations),
        )
        if not are_counts(self.space.table.values):  # χ² would depend on the unit
            return correlations
        return sentences(
            correlations,
            msg(
                "The total inertia is {inertia}: χ² = {chi} on {degrees:,} degrees of freedom.",
                inertia=number(self.inertias.sum()),
                chi=number(self.chi_squared),
                degrees=(m - 1) * (n - 1),
            ),
        )


def suits_correspondence(table: Table) -> bool:
    return not is_sparse(table.values) and min(table.values.shape) > 1 and are_counts(table.values)


def correspond(counts: Table) -> Contingency:
    _check(counts)
    table = _without_empty(counts)
    found = correspondence(table.values)
    if not (total := found.inertias.sum()):
        raise InputError(
            msg("Every row has the same proportions, so there is nothing to map. Load other data.")
        )
    lengths = np.ones(len(found.inertias))
    space = Space(table, "Dim", found.inertias / total, found.rows, lengths, found.columns)
    return Contingency(counts, space, found.inertias)


def _check(table: Table) -> None:
    if is_sparse(table.values):
        raise InputError(msg("Correspondence analysis needs a dense table. Use PCA instead."))
    if cell := negative_cell(table):
        advice = msg("Correspondence analysis needs counts. Correct it, or use PCA.")
        raise InputError(sentences(cell, advice))


def _without_empty(table: Table) -> Table:
    """A row or column without counts has no proportions to compare."""
    rows, columns = (np.asarray(table.values.any(axis=axis)) for axis in (1, 0))
    empty = [*compress(table.row_labels, ~rows), *compress(table.col_labels, ~columns)]
    if not empty or not rows.any():
        return table
    note = msg("Left out for having no counts: {names}.", names=listed(map(quoted, empty), 4))
    return table.with_rows(rows).with_columns(columns).noting(note)
