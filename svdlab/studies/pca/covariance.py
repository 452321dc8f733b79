"""PCA from a covariance or correlation matrix, such as a paper prints, without the rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import EPS, Floats
from svdcore.components.horn import parallel_analysis
from svdcore.messages import listed, msg
from svdcore.rank.worth_reading import by_chance
from svdcore.signs import leading_signs
from svdcore.values import is_sparse
from svdlab.advice import Advice
from svdlab.exports.script import script_files
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.matrix import Matrix, is_numbered
from svdlab.options import WHOLE, Flag, Options, option
from svdlab.shaping.advisers.symmetric import completed
from svdlab.shaping.table import Table
from svdlab.studies.matrices import MatrixOptions
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.numeric import Numeric
from svdlab.studies.pca.projection import Projection
from svdlab.studies.pca.score_plot import Captioned, loading_plot
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View
from svdlab.wording import quoted

LEAST_OBSERVATIONS, MOST_OBSERVATIONS = 2, 10**10
_ROUNDING = 0.011  # of a correlation that is printed with two decimals
# Rounding and pairwise deletion leave small negative eigenvalues. Larger ones are no accident.
_MOST_NEGATIVE = 0.05
_SCRIPT = """\
# A is a covariance matrix, so its eigenvectors are the components.
variances, vectors = np.linalg.eigh(A)
variances, loadings = variances[::-1][:k].clip(0), vectors[:, ::-1][:, :k]
first = np.argmax(abs(loadings) >= abs(loadings).max(axis=0) * (1 - 1e-9), axis=0)
loadings = loadings * np.sign(loadings[first, np.arange(k)])
s, lengths = np.sqrt(variances), np.sqrt(np.diag(A))
save("loadings", loadings)
print("shares of variance:", variances / np.trace(A))"""


@dataclass(frozen=True)
class CovarianceOptions(Options):
    covariance: int | None = option(
        None,
        WHOLE,
        Flag(
            "--covariance",
            "the table is a covariance or correlation matrix of N observations",
            ("N",),
        ),
    )


@dataclass(frozen=True, eq=False)
class Covariance(Numeric):
    """Its map shows the columns, at their loadings."""

    has_rows = False

    eigenvalues: Floats

    @property
    def sentence(self) -> str:
        count = self.observations
        if np.allclose(np.diag(self.space.table.values), 1):
            return msg("PCA of a correlation matrix of {count:,} observations.", count=count)
        return msg("PCA of a covariance matrix of {count:,} observations.", count=count)

    def variances(self, count: int) -> Floats:
        return self.eigenvalues[:count]

    def map(self, space: Space, view: View) -> Captioned:
        return loading_plot(space, view)

    def project(self, file: File, matrix: Matrix, options: MatrixOptions) -> Projection:
        raise InputError(msg("A covariance matrix has no means to measure new rows from."))

    def files(self, found: Findings, view: View) -> Builders:
        script = script_files(self.space.table, "none", found.written(view), found.script)
        return {**super().files(found, view), **script}

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        return super().record(found, view) | {"eigenvalues": self.eigenvalues.tolist()}

    def script(self, found: Findings) -> str:
        return _SCRIPT


def from_covariance(given: Table, observations: int, standardise: bool) -> Covariance:
    if not LEAST_OBSERVATIONS <= observations <= MOST_OBSERVATIONS:
        raise InputError(
            msg(
                "Give the number of observations behind the matrix, from {least} to {most:,}.",
                least=LEAST_OBSERVATIONS,
                most=MOST_OBSERVATIONS,
            )
        )
    table = _completed(square_of(given))
    spreads = np.sqrt(np.diag(table.values))
    correlations = table.values / spreads / spreads[:, None]
    table = table.noting(doubts=_check(correlations, table.col_labels))
    matrix = correlations if standardise else table.values
    table = replace(table, values=matrix / 2 + matrix.T / 2)

    ascending, vectors = np.linalg.eigh(table.values)
    eigenvalues = np.where(ascending > len(matrix) * EPS * ascending[-1], ascending, 0.0)[::-1]
    vectors = vectors[:, ::-1] * leading_signs(vectors.T[::-1])
    total = np.trace(matrix)
    shares, weights = eigenvalues / total, np.diag(matrix) / total
    points = vectors / np.sqrt(weights)[:, None]
    horn = parallel_analysis(shares, np.sqrt(weights), observations)
    return Covariance(
        space=Space(table, "PC", shares, points, np.sqrt(shares), vectors),
        weights=weights,
        observations=observations,
        rank=int(np.count_nonzero(eigenvalues)),
        horn=horn,
        worth=by_chance(shares, horn),
        eigenvalues=eigenvalues,
    )


def square_of(table: Table) -> Table:
    """The variables that have both a row and a column, so that leaving out either drops both."""
    rows, columns = table.row_labels, table.col_labels
    # Papers name the rows, and head the columns 1, 2, 3 …, often after means and deviations.
    places = {str(place + 1): place for place in range(len(rows))}
    places |= {label: place for place, label in enumerate(rows)}
    pairs = {column: places[label] for column, label in enumerate(columns) if label in places}
    labels = [rows[row] for row in pairs.values()]
    if len(rows) == len(columns) and len(set(labels)) < len(columns):
        pairs, labels = {place: place for place in range(len(rows))}, columns
    elif is_numbered(columns) and is_numbered(rows) and len(rows) != len(columns):
        pairs = {}  # nothing tells which of them are too many
    if is_sparse(table.values) or len(pairs) < 2:
        raise InputError(
            msg(
                "A covariance matrix is a dense table with one row for each column, but this is "
                "{rows}×{columns}. Analyse it as an ordinary table, or correct it.",
                rows=len(rows),
                columns=len(columns),
            )
        )
    square = Table(
        table.values[np.ix_(list(pairs.values()), list(pairs))],
        None,
        labels,
        labels,
        {},
        table.notes,
    )
    others = [*np.delete(rows, list(pairs.values())), *np.delete(columns, list(pairs))]
    if not others:
        return square
    names = listed(map(quoted, others), 4)
    return square.noting(msg("Left out for lacking a row or a column: {names}.", names=names))


def _completed(table: Table) -> Table:
    values = completed(table.values)
    for row, column in np.argwhere(np.isnan(values)):
        raise InputError(
            msg(
                "The matrix has no value for {row} with {column}. Fill it in, or leave one out.",
                row=quoted(table.col_labels[row]),
                column=quoted(table.col_labels[column]),
            )
        )
    for column in np.flatnonzero(np.diag(values) <= 0):
        raise InputError(
            msg(
                "The diagonal of a covariance matrix holds variances, but that of {name} is not "
                "above 0. Correct it, or leave the column out.",
                name=quoted(table.col_labels[column]),
            )
        )
    return replace(table, values=values)


def _check(correlations: Floats, labels: list[str]) -> list[Advice]:
    for row, column in np.argwhere(np.abs(correlations - correlations.T) > _ROUNDING):
        raise InputError(
            msg(
                "A covariance matrix is symmetric, but this has two values for {row} with "
                "{column}. Correct one, or analyse it as an ordinary table.",
                row=quoted(labels[row]),
                column=quoted(labels[column]),
            )
        )
    lowest = np.linalg.eigvalsh(correlations)[0]
    if np.abs(correlations).max() > 1 + _ROUNDING or -lowest > _MOST_NEGATIVE * len(labels):
        raise InputError(
            msg(
                "No data could have these covariances, since they contradict one another. Check "
                "the values and their signs."
            )
        )
    if lowest > -_ROUNDING:
        return []
    text = msg(
        "These covariances contradict one another a little, as happens when they come from "
        "different rows or one is mistyped. Negative variances of components were taken as 0."
    )
    return [Advice("not-a-covariance", text)]
