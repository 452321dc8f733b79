"""A query's hits, best first, and where its words stand in them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import listed, msg, plural, sentences
from svdlab.studies.topics.index import (
    NOISE,
    TextIndex,
    blend,
    keyword_scores,
    query_words,
    topic_scores,
)
from svdlab.studies.topics.words.vocabulary import QueryWord
from svdlab.wording import quoted

Method = Literal["blend", "topics", "keywords"]
# A text in pieces, each with whether it is marked.
Marked = list[tuple[str, bool]]

# Most documents have some small cosine with any query. Below this, it says nothing.
_LEAST_COSINE = 0.1


@dataclass(frozen=True, eq=False)
class Hits:
    """`ranking` has all the documents, best first, and `places` those in it that are hits."""

    words: list[QueryWord]
    ranking: Indices
    places: Indices
    scores: Floats
    topics: Floats
    keywords: Floats

    @property
    def by_topic_alone(self) -> Indices:
        """The places of the hits that hold none of the query's words."""
        return np.extract(self.keywords[self.ranking[self.places]] == 0, self.places)

    @property
    def unknown(self) -> list[str]:
        return list(dict.fromkeys(word.spelling for word in self.words if not word.rows))

    @property
    def terms(self) -> list[int]:
        return [row for word in self.words for row in word.rows]

    @property
    def finding(self) -> str:
        if not self.terms:
            return msg("No document has any of these words. Try others, or ignore fewer.")
        if not len(self.places):
            return msg("Nothing matches: these words belong to no topic. Raise k under Fine-tune.")
        wordless = self.by_topic_alone
        added = plural(
            "{count:,} holds none of the query's words, at rank {rank:,}: it is on the same topic.",
            "{count:,} hold none of the query's words, the first at rank {rank:,}: they are on the "
            "same topic.",
            len(wordless),
            rank=wordless[0] + 1 if len(wordless) else 0,
        )
        unknown = msg("In no document: {words}.", words=listed(map(quoted, self.unknown)))
        return sentences(
            plural("{count:,} hit.", "{count:,} hits.", len(self.places)),
            added if len(wordless) else None,
            unknown if self.unknown else None,
        )


def find(index: TextIndex, query: str, method: Method) -> Hits:
    words = query_words(index, query)
    topics, keywords = topic_scores(index, words), keyword_scores(index, words)
    on_topic, has_word = topics >= _LEAST_COSINE, keywords > 0
    scores, found = {
        "blend": (blend(topics, keywords), on_topic | has_word),
        "topics": (topics, on_topic | (has_word & (topics > NOISE))),
        "keywords": (keywords, has_word),
    }[method]
    ranking = np.argsort(-scores, kind="stable")
    return Hits(words, ranking, np.flatnonzero(found[ranking]), scores, topics, keywords)


def marked(index: TextIndex, texts: Iterable[str], terms: Iterable[int]) -> Iterator[Marked]:
    """Each text with these terms marked, however it spells or inflects them."""
    vocabulary = index._vocabulary
    cutter, keys = vocabulary.cutter(), {vocabulary.words[row].key for row in terms}
    for text in texts:
        pieces, done = [], 0
        for start, end, word in sorted(cutter.spans(text), key=lambda span: span[:2]):
            if word.key in keys and cutter.keeps(word) and end > done:
                pieces += [(text[done:start], False), (text[max(start, done) : end], True)]
                done = end
        yield [piece for piece in (*pieces, (text[done:], False)) if piece[0]]
