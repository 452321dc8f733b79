"""PCA of a labelled table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import Floats, frobenius
from svdcore.components.horn import parallel_analysis
from svdcore.components.principal import Quality, row_quality, variable_quality
from svdcore.messages import msg
from svdcore.rank.suggestion import components_to_read
from svdcore.values import is_sparse
from svdlab.analysis import Analysis
from svdlab.exports.report import Block
from svdlab.exports.script import script_files
from svdlab.exports.svg import svg_of
from svdlab.exports.tables import Builders, matrix_csv
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.shaping.new_rows import shaped_like
from svdlab.studies.matrices import MatrixOptions
from svdlab.studies.pca.figures import loading_curves, rebuilt_row
from svdlab.studies.pca.files import measures_csv
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.numeric import Numeric, unrotated
from svdlab.studies.pca.projection import Projection, project
from svdlab.studies.pca.score_plot import Captioned, score_plot
from svdlab.studies.pca.space import NO_VARIANCE, Space
from svdlab.studies.pca.view import View

_SCRIPT = """\
scores, loadings = (U * s)[:, :k], Vt[:k].T
shares = (s[:k] / norm(lengths / scales)) ** 2
save("scores", scores)
save("loadings", loadings)
print("shares of variance:", shares)"""


@dataclass(frozen=True, eq=False)
class Principal(Numeric):
    fit: Analysis

    @property
    def analysis(self) -> Analysis:
        return self.fit

    @property
    def is_standardised(self) -> bool:
        return self.fit.fit.scaling.is_standardised

    @property
    def notes(self) -> list[str]:
        return self.fit.notes

    @property
    def fine_print(self) -> list[str]:
        return [*super().fine_print, self._other_rules, self.divisor_sentence]

    @property
    def sentence(self) -> str:
        if self.is_standardised:
            return msg("PCA of the standardised columns.")
        return msg("PCA of the centred columns.")

    @property
    def divisor_sentence(self) -> str:
        if not self.is_standardised:
            return ""
        rows = self.observations
        return msg(
            "Standardised scores from scikit-learn's StandardScaler and PCA are √(n/(n − 1)) = "
            "{factor:.6g} times these: it divides by n for the standard deviation, where SVD Lab "
            "and R divide by n − 1. Loadings and shares are the same.",
            factor=np.sqrt(rows / (rows - 1)),
        )

    @property
    def _other_rules(self) -> str:
        """Kaiser's rule is the default in SPSS."""
        shares = self.space.shares
        if not self.fit.result.complete:
            return ""
        return msg(
            "Kaiser's rule (a variance above that of the average column) keeps {kaiser}, and 90% "
            "of the variance takes {most}.",
            kaiser=np.count_nonzero(shares * np.count_nonzero(self.weights) > 1 + 1e-9),
            most=self.fit.rank_advice.energy_rank,
        )

    def variances(self, count: int) -> Floats:
        model = self.fit.model
        with np.errstate(over="ignore"):
            variances = model.svd.s**2 / (self.observations - 1)
            return np.where(model.explained > NO_VARIANCE, variances, 0.0)[:count]

    def map(self, space: Space, view: View) -> Captioned:
        return score_plot(space, view)

    def project(self, file: File, matrix: Matrix, options: MatrixOptions) -> Projection:
        new = shaped_like(file.read(), matrix, options, self.fit.table)
        return project(self.fit.model, new, options.missing)

    def files(self, found: Findings, view: View) -> Builders:
        data, model, count = self.fit.table, self.fit.model, found.written(view)
        names = unrotated(found).names(count)

        def quality_csv(quality: Quality, labels: list[str]) -> bytes:
            kinds = "coordinate", "contribution %", "cos2"
            header = [f"{name} {kind}" for kind in kinds for name in names]
            return matrix_csv(np.hstack([part[:, :count] for part in quality]), labels, header)

        files = {
            **super().files(found, view),
            "means_and_scales.csv": lambda: measures_csv(
                data.col_labels, {"mean": model.means, "scale": model.scales}
            ),
            "variable_quality.csv": lambda: quality_csv(
                variable_quality(model, data.values), data.col_labels
            ),
            "row_quality.csv": lambda: quality_csv(
                row_quality(model, data.values, count), data.row_labels
            ),
        }
        if axis := found.axes.columns:
            files["loadings.svg"] = lambda: svg_of(
                loading_curves(found.space, axis, found.k).figure
            )
        return files | dict(script_files(data, self.fit.fit.scaling.mode, count, found.script))

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        return {"singular_values": self.fit.overall.s.tolist(), **super().record(found, view)}

    def report(self, found: Findings, view: View) -> list[Block]:
        blocks = super().report(found, view)
        if axis := found.axes.columns:
            blocks += loading_curves(found.space, axis, found.k).blocks
            blocks += rebuilt_row(self.fit, axis, view.row, found.k).blocks
        return blocks

    def script(self, found: Findings) -> str:
        return _SCRIPT


def principal(analysis: Analysis) -> Principal:
    """`analysis` must be centred or standardised; its SVD is the PCA."""
    result = analysis.result
    if not result.rank:
        raise InputError(
            msg("Every column is constant, so there is no variance to explain. Load other data.")
        )
    rows, columns = analysis.overall.shape
    count = min(len(result.s), rows - 1)
    shares = analysis.model.explained[:count]
    space = Space(analysis.table, "PC", shares, result.U, result.s, result.Vt.T)
    model, lengths = analysis.model, analysis.fit.scaling.lengths
    all_lengths = np.resize(lengths, columns)  # a sample's columns stand for the others too
    is_dense = not is_sparse(analysis.table.values)
    horn = parallel_analysis(model.explained, all_lengths, rows) if is_dense else None
    return Principal(
        space=space,
        weights=(lengths / frobenius(all_lengths)) ** 2,
        observations=rows,
        rank=min(result.rank, count),
        horn=horn,
        worth=components_to_read(model, analysis.rank_advice, horn),
        fit=analysis,
    )
