"""A column of a log, held as its distinct texts: a million lines have few of those."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from svdcore.arrays import Floats, Indices, Mask
from svdlab.readers.tables.numbers import clean_label, parse_cell

# pandas writes a column of ids that has a blank as floats.
_WHOLE_FLOAT = re.compile(r"(\d+)[.,]0+")
_NO_VALUE = frozenset(("nan", "na", "n/a", "#n/a", "<na>", "null", "none", r"\n", "-"))


class Field(NamedTuple):
    """Line i holds `texts[codes[i]]`."""

    codes: Indices
    texts: list[str]

    @classmethod
    def of(cls, cells: Sequence[str]) -> "Field":
        codes, texts = pd.factorize(np.array(cells, dtype=object))
        return cls(codes, list(texts))

    def rewritten(self, texts: Sequence[str]) -> "Field":
        """With a new text for each old one; those that become equal merge."""
        merged = Field.of(texts)
        return Field(merged.codes[self.codes], merged.texts)

    def as_ids(self) -> "Field":
        return self.rewritten([as_id(text) for text in self.texts])

    def take(self, lines: Mask | Indices) -> "Field":
        """These lines, with the texts that they hold, in order of appearance."""
        codes, used = pd.factorize(self.codes[lines])
        return Field(codes, [self.texts[code] for code in used])

    def filled(self) -> Mask:
        return np.array([bool(text) for text in self.texts], bool)[self.codes]

    def matching(self, pattern: re.Pattern[str]) -> Mask:
        return np.array([bool(pattern.fullmatch(text)) for text in self.texts], bool)[self.codes]

    def parsed(self, decimal: str | None) -> Floats:
        """Each line's number, or NaN."""
        return np.array([parse_cell(text, decimal or ".")[0] for text in self.texts])[self.codes]

    def or_else(self, other: "Field | None") -> "Field":
        """With the other's text wherever this is blank."""
        if other is None:
            return self
        codes = np.where(self.filled(), self.codes, other.codes + len(self.texts))
        return Field(codes, []).rewritten([*self.texts, *other.texts])

    def commonest_by(self, owners: "Field") -> list[str]:
        """For each of the owners' texts, the commonest text here that is not blank."""
        filled, width = self.filled(), len(self.texts)
        cells, counts = np.unique((owners.codes * width + self.codes)[filled], return_counts=True)
        commonest = [""] * len(owners.texts)
        for cell in cells[np.argsort(-counts, kind="stable")][::-1].tolist():
            commonest[cell // width] = self.texts[cell % width]
        return commonest

    def follows(self, owners: "Field", leeway: float) -> bool:
        """Whether lines of one owner agree here, but for the share `leeway` of them."""
        pairs = len(np.unique(owners.codes * len(self.texts) + self.codes))
        return pairs - len(owners.texts) <= leeway * (len(self.codes) - len(owners.texts))


def as_id(text: str) -> str:
    """Ids stay text, so 007 is not 7. A mark for a missing value becomes blank.

    >>> as_id(" 17850.0"), as_id("007"), as_id("NaN")
    ('17850', '007', '')
    """
    label = clean_label(text)
    if label.isdecimal():
        return unicodedata.normalize("NFKC", label)
    if whole := _WHOLE_FLOAT.fullmatch(label):
        return whole[1]
    return "" if label.lower() in _NO_VALUE else label
