"""The result of `svdlab.recommend`."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from svdlab.api.inputs import Given
from svdlab.api.labels import Labels, restored
from svdlab.api.result import Result
from svdlab.studies.recommend import figures
from svdlab.studies.recommend.study import RecommendResult


class Recommendations(Result):
    """The data is a list of user, item and perhaps rating or date, or a users × items table. The
    result has `suggestions`, and `held_out` says how they fared beside the best sellers."""

    @property
    def figures(self) -> dict[str, go.Figure]:
        result: RecommendResult = self._outcome.result
        found = {}
        if result.comparison:
            found["hits"] = figures.hits_by_k(result.comparison, self.k)
        model = result.at(self._outcome.options.k).ratings
        if result.ratings and model and (test := result.ratings[-1]):
            found["errors"] = figures.errors_by_k(test, model.k)
        return found

    def _restored(self, column: str | None, texts: Sequence[str]) -> pd.Index:
        users, items = self._axes()
        if column in ("user", "item"):
            return restored(texts, users if column == "user" else items)
        return super()._restored(column, texts)

    def _axes(self, given: Given | None = None) -> tuple[Labels | None, Labels | None]:
        if roles := self._outcome.result.log.roles:
            return self._given.column(roles.get("user", "")), self._given.column(roles["item"])
        return self._given.rows, self._given.columns


RESULT = Recommendations
