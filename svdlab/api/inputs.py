"""What a function is handed, as the data that a study runs on."""

import io
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from svdcore import InputError
from svdcore.messages import msg
from svdcore.values import is_sparse
from svdlab.api.aligning import aligned
from svdlab.api.labels import Labels
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.readers.frames import has_plain_index, index_levels, label_texts, name_of, read_frame
from svdlab.roles.assignment import Purpose
from svdlab.studies.running import open_file, read_files
from svdlab.studies.study import AnyStudy, Data

_PURPOSES: dict[str, Purpose] = {"matrix": "matrix", "system": "regression"}  # by kind of data
_NAME = "data"
_PANDAS = pd.Series, pd.DataFrame


@dataclass(frozen=True, eq=False)
class Given:
    """The labels of what the user gave, and its `frame` if it was one. Files have only `paths`."""

    rows: Labels | None = None
    columns: Labels | None = None
    frame: pd.DataFrame | None = None
    paths: Sequence[Path] = ()

    def column(self, name: str) -> Labels | None:
        """The values in the frame's column or index level of that name."""
        if self.frame is None:
            return None
        for values in (
            *(values for _, values in self.frame.items()),
            *index_levels(self.frame.index),
        ):
            if name_of(values.name) == name and pd.api.types.is_hashable(values.iloc[0]):
                return Labels.of_values(values)
        return None


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def read_source(
    study: AnyStudy, source: Any, overrides: Mapping[str, Any], words: Mapping[str, Any]
) -> tuple[Data[Any], Given]:
    # A list of str is a list of documents, so several files are given as Paths.
    is_list = isinstance(source, list | tuple) and len(source) > 0
    if is_path(source) or (is_list and all(isinstance(x, os.PathLike) for x in source)):
        paths = source if is_list else [source]
        return read_files(study, paths, overrides, words), Given(paths=[*map(Path, paths)])
    table = as_table(source)
    given, purpose = given_in(table), _PURPOSES.get(study.kind.key)
    if purpose and given.frame is not None:
        matrix = _matrix_of(given.frame, purpose, overrides)
        rows = Labels(given.frame.index, matrix.row_labels)
        return Data(_NAME, matrix), Given(rows, given.columns, given.frame)
    data = study.kind.read([file_of(table, _NAME)], overrides)
    # The first notes tell the format and the header of a file that the user never had.
    remarks: Any = getattr(data.content, "remarks", data.content)
    del remarks.notes[: 1 if given.frame is None else 2]
    return data, given


def _matrix_of(frame: pd.DataFrame, purpose: Purpose, overrides: Mapping[str, Any]) -> Matrix:
    matrix = read_frame(frame, purpose, **overrides)
    if has_plain_index(frame) and len(set(matrix.row_labels)) < len(frame):
        # Labels that were taken from a column, and repeat, do not lead back to the index.
        return read_frame(frame, purpose, **{"label_columns": 0, **overrides})
    return matrix


def as_table(source: Any) -> Any:
    """A DataFrame, a sparse matrix, or an array of numbers. None is changed by what follows."""
    if hasattr(source, "to_pandas"):  # Polars, Arrow and xarray
        source = source.to_pandas()
    if isinstance(source, Mapping) and not any(map(pd.api.types.is_list_like, source.values())):
        source = pd.Series(source)  # such as items' names by their ids
    if isinstance(source, pd.Series | pd.DataFrame | Mapping):
        return pd.DataFrame(source).copy(deep=False)
    if is_sparse(source):
        return source
    if pd.api.types.is_list_like(source) and infer_dtype(source, skipna=True) == "string":
        return pd.DataFrame({"text": source})
    try:
        array = np.ma.asarray(source)
        if array.ndim and array.dtype.kind != "c":
            return np.asarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))
    except (TypeError, ValueError):
        pass
    raise InputError(
        msg("Give a DataFrame, a path, or an array of real numbers with rows of equal length.")
    )


def given_in(table: Any) -> Given:
    if not isinstance(table, pd.DataFrame):
        width = table.shape[1] if table.ndim > 1 else 1
        return Given(Labels.of_positions(table.shape[0]), Labels.of_positions(width))
    index, columns = table.index, Labels(table.columns, [*map(name_of, table.columns)])
    if has_plain_index(table):
        return Given(Labels.of_positions(len(table)), columns, table)
    return Given(Labels(index, label_texts(index)), columns, table)


def attachment_of(source: Any, name: str, data: Given | None = None) -> tuple[File, Given]:
    """`data` is given if the attachment has a line for each of its rows."""
    if is_path(source):
        return open_file(source), Given(paths=[Path(source)])
    table = as_table(source)
    if data and data.rows and data.frame is not None and isinstance(source, _PANDAS):
        table = aligned(table, data.frame, data.rows.texts)
    return file_of(table, name), given_in(table)


def file_of(table: Any, name: str) -> File:
    """In a format that keeps types, labels and every digit, for the readers that take files."""
    out = io.BytesIO()
    if isinstance(table, pd.DataFrame):
        _storable(table).to_parquet(out)
    elif is_sparse(table):
        import scipy.sparse

        scipy.sparse.save_npz(out, table.tocsr(), compressed=False)
    else:
        np.save(out, table)
    return File(name, out.getvalue())


def _storable(frame: pd.DataFrame) -> pd.DataFrame:
    """Parquet wants distinct names that are text, and one type to a column."""
    if frame.empty:
        raise InputError(msg("The table is empty. Give it at least one row and one column."))
    names = [name_of(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise InputError(msg("Some columns share a name, so they cannot be matched."))
    stored = frame.set_axis(names, axis="columns")
    mixed = dict.fromkeys(stored.columns[stored.dtypes == "object"], "string")
    stored, stored.attrs = stored.astype(mixed) if mixed else stored, {}
    if has_plain_index(frame):
        return stored.reset_index(drop=True)
    if (index := frame.index).nlevels > 1:
        return stored
    named = index.rename("index" if index.name is None else name_of(index.name))
    return stored.set_axis(named.astype("string") if index.dtype == "object" else named)
