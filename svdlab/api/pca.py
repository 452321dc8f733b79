"""The result of `svdlab.pca`."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from svdcore import InputError
from svdcore.arrays import as_floats
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.api import notebook
from svdlab.api.inputs import Given, as_table, attachment_of, is_path
from svdlab.api.labels import restored
from svdlab.api.result import Result
from svdlab.api.warning import DoubtWarning
from svdlab.shaping.transforms import ACROSS_ROWS
from svdlab.studies.pca.figures import main_plot
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.study import view


class Components(Result):
    """The result has `scores`, `loadings` and `explained` for k components, as rotated and named.
    `transform` places other rows on them, and `inverse_transform` leads back."""

    @property
    def scores(self) -> pd.DataFrame:
        if not self._found.method.has_rows:
            raise InputError(msg("A covariance matrix has no rows, so there are no scores."))
        space = self._found.space
        index = restored(space.table.row_labels, self._axes()[0])
        return pd.DataFrame(space.scores(range(self.k)), index, self._names)

    @property
    def loadings(self) -> pd.DataFrame:
        return pd.DataFrame(self._found.space.columns[:, : self.k], self._columns, self._names)

    @property
    def explained(self) -> pd.Series:
        """Each component's share of the variance."""
        return pd.Series(self._found.space.shares[: self.k], self._names, name="share")

    @property
    def figures(self) -> dict[str, go.Figure]:
        found = self._found
        return {
            "scores": main_plot(found, view(found, self._outcome.options)).figure,
            "scree": found.shares_plot.figure,
        }

    def transform(self, data: Any) -> pd.DataFrame:
        """The scores of other rows, shaped as the fitted ones were. Columns are matched by name."""
        found, options = self._found, self._outcome.options
        file, given = attachment_of(data if is_path(data) else self._named(data), "rows")
        with limits.lifted():
            new = found.method.project(file, found.matrix, options)
        if new is None:
            raise InputError(msg("This method cannot place other rows."))
        for doubt in new.doubts:
            warnings.warn(DoubtWarning.of(doubt), stacklevel=2)
        scores = found.space.turned(new.scores)[:, : self.k]
        return pd.DataFrame(scores, self._new_index(new.labels, given), self._names)

    def inverse_transform(self, scores: Any) -> pd.DataFrame:
        """The rows with these scores, in the columns' units. A `transform=` is not undone."""
        if (analysis := self._found.analysis) is None:
            raise InputError(msg("Only a PCA of numbers leads from scores back to rows."))
        names, index = self._names, None
        if isinstance(scores, pd.DataFrame):
            if absent := [name for name in names if name not in scores]:
                raise InputError(msg("The scores lack {names}.", names=listed(absent)))
            scores, index = scores[names], scores.index
        values = np.atleast_2d(as_floats(scores))
        if values.shape[1:] != (self.k,):
            raise InputError(
                msg("Give one column of scores for each of {names}.", names=listed(names))
            )
        model = analysis.model
        rows = self._found.space.unturned(values) @ model.svd.Vt[: self.k]
        return pd.DataFrame(rows * model.scales + model.means, index, self._columns)

    @property
    def _found(self) -> Findings:
        found: Findings = self._outcome.result
        return found

    @property
    def _names(self) -> list[str]:
        return self._found.space.names(self.k)

    @property
    def _columns(self) -> pd.Index:
        return restored(self._found.space.table.col_labels, self._axes()[1])

    def _named(self, data: Any) -> Any:
        """A Series or a vector is one row. An array takes the names of the fit's columns."""
        if isinstance(data, pd.Series):
            return data.to_frame().T.infer_objects()
        table, frame = as_table(data), self._given.frame
        if not isinstance(table, np.ndarray):
            return table
        table = np.atleast_2d(table)
        for names in () if frame is None else (frame.columns, self._columns):
            if table.shape[1:] == (len(names),):
                return pd.DataFrame(table, columns=names)
        return table

    def _new_index(self, texts: list[str], given: Given) -> pd.Index:
        options = self._outcome.options
        rows = self._axes(given)[0]
        keeps_rows = not (options.pivot or options.as_label or options.transform in ACROSS_ROWS)
        if rows and keeps_rows and len(rows.index) == len(texts):
            return rows.index
        return restored(texts, rows)

    def _picture(self) -> str:
        found = self._found
        return notebook.still(*main_plot(found, view(found, self._outcome.options).flat)[::-1])


RESULT = Components
