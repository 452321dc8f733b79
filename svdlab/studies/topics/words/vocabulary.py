"""From texts to term × document counts, and from a query back to the terms' rows."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from svdlab.studies.topics.words.cutter import Cutter, WordRules
from svdlab.studies.topics.words.japanese import SCRIPT
from svdlab.studies.topics.words.word import Word, negated

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_MOST_PARTIAL_MATCHES = 20


class QueryWord(NamedTuple):
    """The rows that stand for a word among the topics, and all that count as holding it."""

    spelling: str
    nearest: list[int]
    rows: list[int]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The word behind each row, and the rules that cut it."""

    words: list[Word]
    rules: WordRules
    japanese: bool
    _by_key: dict[str, list[int]]
    _by_part: dict[str, list[int]]

    @classmethod
    def of(cls, words: list[Word], rules: WordRules, japanese: bool) -> Vocabulary:
        by_key: dict[str, list[int]] = {}
        by_part: dict[str, list[int]] = {}
        for row, word in enumerate(words):
            by_key.setdefault(word.key, []).append(row)
            for part in set(word.parts) - {word.key}:
                by_part.setdefault(part, []).append(row)
        return cls(words, rules, japanese, by_key, by_part)

    def cutter(self) -> Cutter:
        """A new one each time: a vocabulary is shared between threads, and a cutter cannot be."""
        return Cutter(self.rules, self.japanese)

    def row_of(self, word: Word) -> int:
        """-1 for a word that no document holds."""
        return self._by_key.get(word.key, [-1])[0]

    def look_up(self, query: str) -> list[QueryWord]:
        """The query's words that count. One that no document holds has no rows."""
        cutter = self.cutter()
        return [self._look_up(word) for word in cutter.words(query) if cutter.keeps(word)]

    def _look_up(self, word: Word) -> QueryWord:
        same = self._by_key.get(word.key, [])
        rows = same + self._by_part.get(word.key, []) or self._near(word)
        return QueryWord(word.spelling, same or rows, rows)

    def _near(self, word: Word) -> list[int]:
        """For an unknown word: 駐車 stands in for 駐車場, and 子猫 for 猫."""
        rows = [row for part in word.parts for row in self._by_key.get(part, [])]
        if rows or not SCRIPT.match(word.key) or word.part_of_speech not in ("noun", None):
            return rows
        holders = (
            row
            for row, known in enumerate(self.words)
            if word.spelling in known.spelling and known.key != negated(word.key)
        )
        return list(holders)[:_MOST_PARTIAL_MATCHES]


def count_words(texts: Sequence[str], cutter: Cutter) -> tuple[list[Word], csr_array]:
    """Terms in order of first use, each in the spelling that the texts have most often."""
    from scipy.sparse import coo_array

    numbers: defaultdict[Word, int] = defaultdict(count().__next__)
    uses, lengths = array("i"), []
    for text in texts:
        words = cutter.words(text)
        uses.extend(map(numbers.__getitem__, words))
        lengths.append(len(words))
    terms, row_of = _merge(numbers, np.bincount(uses, minlength=len(numbers)).tolist(), cutter)
    rows = np.array(row_of, dtype=np.int32)[np.asarray(uses)]
    columns = np.repeat(np.arange(len(texts), dtype=np.int32), lengths)
    kept = rows >= 0
    cells = np.ones(np.count_nonzero(kept)), (rows[kept], columns[kept])
    return terms, coo_array(cells, shape=(len(terms), len(texts))).tocsr()


def _merge(words: Iterable[Word], uses: list[int], cutter: Cutter) -> tuple[list[Word], list[int]]:
    """One word for each key, and the row that each of `words` counts in: -1 for none."""
    row_of_key: dict[str, int] = {}
    commonest: dict[int, tuple[int, Word]] = {}
    rows = []
    for word, times in zip(words, uses, strict=True):
        row = row_of_key.setdefault(word.key, len(row_of_key)) if cutter.keeps(word) else -1
        if row >= 0 and times > commonest.get(row, (0,))[0]:
            commonest[row] = times, word
        rows.append(row)
    return [word for _, word in commonest.values()], rows
