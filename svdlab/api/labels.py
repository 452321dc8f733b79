"""A study knows a label as text. These take the user's own labels there and back."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from svdlab.matrix import is_numbered, numbered
from svdlab.readers.frames import label_texts


@dataclass(frozen=True, eq=False)
class Labels:
    """The user's `index`, and the `texts` that stand for it."""

    index: pd.Index
    texts: list[str]

    @classmethod
    def of_values(cls, values: pd.Series) -> "Labels":
        index = pd.Index(values.dropna().unique(), name=values.name)
        return cls(index, label_texts(index))

    @classmethod
    def of_positions(cls, count: int) -> "Labels":
        """Python counts from 0, and messages and files from 1."""
        return cls(pd.RangeIndex(count), numbered(count))

    @property
    def are_positions(self) -> bool:
        return self.index.equals(pd.RangeIndex(len(self.index))) and is_numbered(self.texts)

    @cached_property
    def _places(self) -> dict[str, int]:
        return {text: place for place, text in enumerate(self.texts)}

    @cached_property
    def _text_by_label(self) -> dict[Hashable, str]:
        return dict(zip(self.index, self.texts, strict=True))

    def text_of(self, label: Hashable) -> str:
        return self._text_by_label.get(label, str(label))

    def find(self, texts: Sequence[str]) -> pd.Index | None:
        """None unless every text stands for one of these labels."""
        if list(texts) == self.texts:
            return self.index
        if not self._places.keys() >= set(texts):
            return None
        return self.index.take([self._places[text] for text in texts])


def restored(texts: Sequence[str], *candidates: Labels | None) -> pd.Index:
    """The user's labels if they are among the candidates, and otherwise the texts themselves."""
    known = sorted(filter(None, candidates), key=lambda labels: labels.texts != list(texts))
    found = (index for labels in known if (index := labels.find(texts)) is not None)
    return next(found, pd.Index([str(text) for text in texts]))
