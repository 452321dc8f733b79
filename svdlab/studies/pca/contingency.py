"""Correspondence analysis of a labelled table of counts."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats
from svdcore.components.correspondence import correspondence
from svdcore.messages import listed, msg, plural, sentences
from svdcore.values import is_sparse
from svdlab.exports.report import Block
from svdlab.exports.script import script_files
from svdlab.exports.tables import Builders
from svdlab.figures.spectrum import scree
from svdlab.locale import tr
from svdlab.shaping.advisers.counts import are_counts
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import negative_cell
from svdlab.studies.pca.files import columns_csv, measures_csv
from svdlab.studies.pca.findings import Findings, Method
from svdlab.studies.pca.report import columns_table, shares_table
from svdlab.studies.pca.score_plot import Captioned, correspondence_map
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.studies.study import Ranks
from svdlab.wording import number, quoted

_SCRIPT = """\
# Correspondence analysis factors the counts' departure from independence instead.
P = A[A.any(axis=1)][:, A.any(axis=0)] / A.sum()
r, c = P.sum(axis=1), P.sum(axis=0)
U, s, Vt = np.linalg.svd((P - np.outer(r, c)) / np.sqrt(np.outer(r, c)), full_matrices=False)
first = np.argmax(abs(Vt) >= abs(Vt).max(axis=1, keepdims=True) * (1 - 1e-9), axis=1)
lengths = s * np.sign(Vt[np.arange(len(Vt)), first])
scores = (U * lengths / np.sqrt(r)[:, None])[:, :k]
save("scores", scores)
save("columns", (Vt.T * lengths / np.sqrt(c)[:, None])[:, :k])
print("canonical correlations:", s[:-1])"""


@dataclass(frozen=True, eq=False)
class Contingency(Method):
    """`space` has principal coordinates, for the rows and columns that have any counts."""

    key = "correspondence"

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
    def inertia_sentence(self) -> str:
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

    @property
    def ranks(self) -> Ranks:
        return Ranks(1, self.space.count, 2, advised=False)

    @property
    def sentence(self) -> str:
        return msg("Correspondence analysis, with rows and columns in principal coordinates.")

    def title(self, name: str) -> str:
        return msg("Correspondence analysis of {name}", name=name)

    def kept_sentence(self, k: int) -> str:
        kept = plural(
            "{count:,} dimension keeps {share} of the inertia.",
            "{count:,} dimensions keep {share} of the inertia.",
            k,
            share=self.space.held(range(k)),
        )
        return sentences(kept, self.inertia_sentence)

    def map(self, space: Space, view: View) -> Captioned:
        return correspondence_map(space, view)

    def shares_plot(self, k: int) -> Captioned:
        chart = scree(self.space.shares, k, self.space.prefix, {})
        chart.update_layout(
            yaxis_title_text=tr("share of inertia"), xaxis_title_text=tr("dimension")
        )
        return Captioned(chart, self.kept_sentence(k))

    def files(self, found: Findings, view: View) -> Builders:
        space, count = self.space, found.written(view)
        measures = {
            "correlation": self.correlations,
            "inertia": self.inertias,
            "share": space.shares,
        }
        return {
            "columns.csv": lambda: columns_csv(found.space, count),
            "inertias.csv": lambda: measures_csv(space.names(space.count), measures),
            **script_files(self.counts, "none", count, found.script),
        }

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        return {"inertias": self.inertias.tolist(), "correlations": self.correlations.tolist()}

    def report(self, found: Findings, view: View) -> list[Block]:
        measures = {msg("canonical correlation"): self.correlations, msg("inertia"): self.inertias}
        return [shares_table(found.space, found.k, measures), *columns_table(found.space, found.k)]

    def script(self, found: Findings) -> str:
        return _SCRIPT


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
