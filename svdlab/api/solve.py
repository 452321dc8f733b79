"""The result of `svdlab.solve`."""

from typing import Any

import pandas as pd
import plotly.graph_objects as go

from svdlab.api.labels import restored
from svdlab.api.result import Result
from svdlab.studies.solve import figures


class Solution(Result):
    """`b` names a column of the data, or is the vector itself. The result has `x`, and `fit` with
    b, the fitted values and the residuals."""

    _second_argument = "b"

    @property
    def x(self) -> pd.Series:
        solution = self._outcome.result.solution
        index = restored(solution.system.col_labels, self._axes()[1])
        return pd.Series(solution.fit(self.k).x, index, name="x")

    @property
    def figures(self) -> dict[str, go.Figure]:
        solution = self._outcome.result.solution
        fit = solution.fit(self.k)
        fitted, residuals = figures.fit_charts(solution.system, fit.fitted, fit.residuals)
        return {"fit": fitted, "residuals": residuals}

    @classmethod
    def _settled(cls, values: dict[str, Any]) -> dict[str, Any]:
        words = {"b": "b_file"} if pd.api.types.is_list_like(values.get("b")) else {}
        return {words.get(word, word): value for word, value in values.items()}


RESULT = Solution
