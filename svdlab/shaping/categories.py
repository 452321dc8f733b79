"""Category columns as one indicator for each level, in memory that grows with the cells."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices
from svdlab.matrix import Matrix
from svdlab.readers.tables.numbers import MISSING_MARKS
from svdlab.shaping.annotations import measurements
from svdlab.shaping.columns import Columns
from svdlab.shaping.options import LayoutOptions
from svdlab.shaping.table import Table

BLANK = "(blank)"
# Among words these are an answer, North Dakota or a rating in stars, and no missing cell.
_BLANK_MARKS = MISSING_MARKS - {"none", "nil", "nd", "*", "**", "***"}
# Each format spells its truth values in its own way, and new rows may come in another.
_RESPELLED = dict.fromkeys(_BLANK_MARKS, "") | {"true": "TRUE", "false": "FALSE"}
# Two rare levels that meet in a few rows would make an axis of their own. A level is rare if it is
# under this share of the rows, and also far smaller than its column's others, or tiny.
_RARE_SHARE, _RARE_AGAINST_AVERAGE, _TINY = 0.01, 0.2, 5


@dataclass(frozen=True, eq=False)
class Category:
    """A column's `levels` take part. Its `rare` ones do not, and their rows count as average."""

    name: str
    levels: list[str]
    rare: list[str]

    def codes(self, texts: Sequence[str]) -> Indices:
        """Each text's place among the levels, or −1."""
        return np.asarray(pd.Index(self.levels, dtype=object).get_indexer(as_levels(texts)))

    @property
    def labels(self) -> list[str]:
        return [f"{self.name} = {level or BLANK}" for level in self.levels]


def candidates(table: Table, matrix: Matrix, options: LayoutOptions) -> list[str]:
    """The file's own text columns, but for dates and those that the user made annotations."""
    columns = Columns(matrix)
    chosen: Collection[str] = set(map(columns.find, options.as_annotation))
    return [
        name
        for name, texts in table.groups.items()
        if name in columns.read_as and name not in chosen
        if columns.kind(name) != "date" and measurements(texts) is None
    ]


def category_of(name: str, texts: Sequence[str]) -> Category | None:
    """None if the column cannot group the rows: it has one value, or most rows have their own."""
    codes, found = pd.factorize(as_levels(texts), sort=True)
    sizes, levels = np.bincount(codes), np.asarray(found, dtype=object)
    is_given = levels != ""
    if np.count_nonzero(sizes[is_given] == 1) > sizes[is_given].sum() / 2:
        return None
    least = min(_RARE_SHARE * len(texts), max(_RARE_AGAINST_AVERAGE * sizes.mean(), _TINY))
    is_common = sizes >= least
    if np.count_nonzero(is_common) < 2:
        return None
    return Category(name, levels[is_common].tolist(), levels[~is_common].tolist())


def with_indicators(numbers: Floats, categories: Sequence[Category], table: Table) -> Any:
    """A CSR array of the numbers, then of 1 where a row of `table` has a level."""
    from scipy.sparse import csr_array, hstack

    blocks = [csr_array(numbers)]
    for category in categories:
        codes = category.codes(table.groups[category.name])
        starts = np.append(0, np.cumsum(codes >= 0))
        parts = np.ones(starts[-1]), codes[codes >= 0].astype(np.int32), starts.astype(np.int32)
        blocks.append(csr_array(parts, shape=(len(codes), len(category.levels))))
    return hstack(blocks, format="csr")


def as_levels(texts: Sequence[str]) -> Any:
    """The texts as an array, in which a missing mark such as NA is blank."""
    codes, found = pd.factorize(np.array(texts, dtype=object))
    levels = [_RESPELLED.get(text.lower(), text) for text in found]
    return np.array(levels, dtype=object)[codes]
