"""A second frame, such as b or a sample sheet, matched with the data's rows as pandas would."""

import numpy as np
import pandas as pd
from pandas.api.types import is_float_dtype, is_string_dtype

from svdcore.arrays import Indices
from svdlab.readers.frames import has_plain_index


def aligned(other: pd.DataFrame, data: pd.DataFrame, row_labels: list[str]) -> pd.DataFrame:
    """The lines of `other` that match a row of the data, in that order and under its label.

    If none can be matched, it is returned as it is, and is joined as a file would be.
    """
    places = _places_by_key(other, data) if other.shape[1] > 1 else None
    if places is None and (places := _places_by_index(other, data)) is None:
        return other
    is_found = places >= 0
    return other.iloc[places[is_found]].set_axis(np.array(row_labels, object)[is_found])


def _places_by_key(other: pd.DataFrame, data: pd.DataFrame) -> Indices | None:
    """By a column of ids that both have. Numbers may agree by chance, so need the same name."""
    texts = np.array([is_string_dtype(dtype) for dtype in data.dtypes])
    for name, ids in other.items():
        if is_float_dtype(ids) or not ids.is_unique:
            continue
        for _, own in data.loc[:, texts | [x == name for x in data.columns]].items():
            places = pd.Index(ids).get_indexer(pd.Index(own))
            if np.mean(places >= 0) > 0.5:
                return np.asarray(places)
    return None


def _places_by_index(other: pd.DataFrame, data: pd.DataFrame) -> Indices | None:
    """One index must hold all of the other. One that only counts is no match for named ids."""
    index, wanted = other.index, data.index
    if has_plain_index(other) and any(wanted.names):
        return None
    if index.equals(wanted):
        return np.arange(len(data))
    if has_plain_index(other) and has_plain_index(data):  # of different lengths
        return None
    if not index.is_unique or index.nlevels != wanted.nlevels:
        return None
    places = index.get_indexer(wanted)
    return places if np.count_nonzero(places >= 0) >= min(len(other), len(data)) else None
