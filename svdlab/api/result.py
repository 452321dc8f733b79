"""What the results of all studies have in common."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import pandas as pd
import plotly.graph_objects as go

from svdlab.advice import Advice
from svdlab.api import notebook
from svdlab.api.inputs import Given
from svdlab.api.keywords import keywords_for
from svdlab.api.labels import Labels, restored
from svdlab.api.tables import frame_of
from svdlab.api.warning import DoubtWarning
from svdlab.exports.folder import write_file, write_result
from svdlab.matrix import Matrix
from svdlab.studies.running import FilePath, Outcome, local_path
from svdlab.wording import shortened

_MOST_LINES, _LONGEST_LINE = 24, 300


class Result:
    """The result has each CSV file of `--out` as a DataFrame, and each key of `--json`, by name."""

    _second_argument: ClassVar[str] = "k"

    def __init__(self, outcome: Outcome[Any, Any, Any], given: Given, others: list[Given]) -> None:
        """`others` are the second tables that came with the data."""
        self._outcome, self._given, self._others = outcome, given, others
        self._account = outcome.account()

    @property
    def k(self) -> int:
        """The number of components kept."""
        return self._outcome.k

    @property
    def advice(self) -> list[Advice]:
        """Sentences, each with a `code`, `columns`, `rows`, `changes` and `applied`."""
        return self._account.advice

    @property
    def figures(self) -> dict[str, go.Figure]:
        """Plotly figures by name, with the main one first."""
        return {}

    def table(self, name: str) -> pd.DataFrame:
        """The file `name`.csv of `save`, with the labels that the data came with."""
        if name not in self._table_names:
            raise KeyError(f"{name!r} is not one of {', '.join(self._table_names)}")
        return frame_of(self._outcome.files()[f"{name}.csv"](), self._restored)

    def save(self, path: FilePath) -> None:
        """Writes the files of `--out`, in place of any earlier result in that folder.

        Where the command has `--save`, a path that ends in .svdlab gets that file instead.
        """
        outcome, target = self._outcome, local_path(path)
        inputs = [path for given in (self._given, *self._others) for path in given.paths]
        if target.suffix == ".svdlab" and (saved := outcome.study.saved):
            write_file(saved(outcome.data, outcome.result, outcome.options, self.k), target, inputs)
        else:
            write_result(outcome.files(), target, inputs)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            if hasattr(type(self), name):  # a property failed, and its own error is the true one
                return object.__getattribute__(self, name)
            if name in self._table_names:
                return self.__dict__.setdefault(name, self.table(name))
            if name in self._account.record:
                return self._account.record[name]
        raise AttributeError(f"this {type(self).__name__} has no {name!r}", name=name, obj=self)

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._table_names, *self._account.record})

    def __repr__(self) -> str:
        lines = self._account.text(self._keywords_for).splitlines()
        rows, is_matrix = self._given.rows, isinstance(self._outcome.data.content, Matrix)
        if is_matrix and rows and rows.are_positions:
            lines.insert(1, "  Rows count from 1 in these sentences, and from 0 in the tables.")
        shown = [shortened(line, _LONGEST_LINE) for line in lines[:_MOST_LINES]]
        return "\n".join(shown + ["…"] * (len(lines) > _MOST_LINES))

    def _repr_html_(self) -> str:
        return notebook.summary(repr(self)) + self._picture()

    def _picture(self) -> str:
        return "".join(notebook.still(*one) for one in list(self.figures.items())[:1])

    @classmethod
    def _settled(cls, values: dict[str, Any]) -> dict[str, Any]:
        """The keywords' values, once any that stand for others are replaced."""
        return values

    @cached_property
    def _table_names(self) -> list[str]:
        return [name[: -len(".csv")] for name in self._outcome.files() if name.endswith(".csv")]

    def _restored(self, column: str | None, texts: Sequence[str]) -> pd.Index:
        if column is not None:
            return restored(texts, self._given.column(column))
        return restored(texts, *self._axes(), *(other.rows for other in self._others))

    def _axes(self, given: Given | None = None) -> tuple[Labels | None, Labels | None]:
        """The user's labels for the rows and the columns, once the data is laid out."""
        given, options = given or self._given, self._outcome.options
        rows, columns = given.rows, given.columns
        if keys := getattr(options, "pivot", ()):
            rows, columns = given.column(keys[0]), given.column(keys[1])
        elif keys := getattr(options, "as_label", ()):
            rows = given.column(keys[0])
        return (columns, rows) if getattr(options, "transpose", False) else (rows, columns)

    def _keywords_for(self, advice: Advice) -> str:
        return keywords_for(self._outcome.study, advice.changes, self._given)

    def _warnings(self) -> list[DoubtWarning]:
        doubts = [one for one in self.advice if one in self._account.record["doubts"]]
        return [DoubtWarning.of(doubt, self._keywords_for(doubt)) for doubt in doubts]
