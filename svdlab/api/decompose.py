"""The result of `svdlab.decompose`."""

import pandas as pd
import plotly.graph_objects as go

from svdcore import SVD
from svdcore.arrays import check_k
from svdcore.messages import msg
from svdlab.analysis import Analysis
from svdlab.api import notebook
from svdlab.api.labels import restored
from svdlab.api.result import Result
from svdlab.exports.tables import components
from svdlab.figures.live import matrix_payload
from svdlab.figures.rank_control import control_data
from svdlab.figures.spectrum import sigma_bars
from svdlab.studies.decompose.study import look_of


class Decomposition(Result):
    """The result has `U`, `s` and `Vt`: k components if k was given, else all that were computed.
    `reconstruct` gives Aₖ, and a notebook shows it with a slider for k."""

    @property
    def U(self) -> pd.DataFrame:
        return pd.DataFrame(self._svd.U, self._labels[0], components("u", len(self._svd.s)))

    @property
    def s(self) -> pd.Series:
        return pd.Series(self._svd.s, components("σ", len(self._svd.s)), name="sigma")

    @property
    def Vt(self) -> pd.DataFrame:
        return pd.DataFrame(self._svd.Vt, components("v", len(self._svd.s)), self._labels[1])

    def reconstruct(self, k: int | None = None) -> pd.DataFrame:
        """The approximation of rank k, with any centring and standardising undone."""
        rank = check_k(self.k if k is None else k, 0, len(self._analysis.result.s))
        return pd.DataFrame(self._analysis.fit.rebuilt(rank), *self._labels, copy=False)

    @property
    def Ak(self) -> pd.DataFrame:
        return self.reconstruct()

    @property
    def residual(self) -> pd.DataFrame:
        return pd.DataFrame(self._analysis.fit.residual(self.k), *self._labels, copy=False)

    @property
    def figures(self) -> dict[str, go.Figure]:
        return {"singular_values": sigma_bars(self._analysis.result, self.k)}

    @property
    def _analysis(self) -> Analysis:
        analysis: Analysis = self._outcome.result.analysis
        return analysis

    @property
    def _svd(self) -> SVD:
        result = self._analysis.result
        return result if self._outcome.options.k is None else result.truncate(self.k)

    @property
    def _labels(self) -> tuple[pd.Index, pd.Index]:
        table, (rows, columns) = self._analysis.table, self._axes()
        return restored(table.row_labels, rows), restored(table.col_labels, columns)

    def _picture(self) -> str:
        outcome, analysis = self._outcome, self._analysis
        look, count = look_of(outcome.result, outcome.options), len(analysis.result.s)
        control = control_data(self.k, 1, count, analysis.rank_advice.k, look=look)
        title = msg("SVD of {name}", name=outcome.data.name)
        return notebook.live(title, matrix_payload(analysis), control)


RESULT = Decomposition
