"""A searchable index: sparse term × document counts, weighted, then the top-k SVD."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, get_args

import numpy as np

from svdcore import SVD, InputError, svd
from svdcore.arrays import Floats, Indices, check_k
from svdcore.components.neighbours import unit_rows
from svdcore.components.weighting import Weighting, bm25, local_weights, term_weights
from svdcore.messages import msg, plural
from svdlab import limits
from svdlab.studies.topics.words.cutter import Cutter, WordRules, is_japanese
from svdlab.studies.topics.words.pairs import find_compounds, frequent_phrases
from svdlab.studies.topics.words.vocabulary import QueryWord, Vocabulary, count_words
from svdlab.studies.topics.words.word import Word, folded
from svdlab.wording import quoted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The solver holds about 3k vectors of this length; rarer terms add nothing to the topics.
MAX_TERMS = 60_000
# The solver's vectors are this accurate, so anything shorter has no direction.
NOISE = 1e-7


@dataclass(frozen=True, eq=False)
class TextIndex:
    """`counts` is terms × documents, and `svd` factors its weighted form."""

    terms: list[str]
    counts: csr_array
    svd: SVD
    _weights: Floats
    _weighting: Weighting
    _vocabulary: Vocabulary
    _lengths: Floats

    @property
    def k(self) -> int:
        return len(self.svd.s)

    def truncate(self, k: int) -> TextIndex:
        return replace(self, svd=self.svd.truncate(k))

    def similarities(self, query: str) -> Floats:
        """The cosine between the query and each document in topic space; 0 if no word is known."""
        return topic_scores(self, query_words(self, query))

    def search(self, query: str) -> Floats:
        """A score for each document, higher for a better match: topics blended with BM25."""
        words = query_words(self, query)
        return blend(topic_scores(self, words), keyword_scores(self, words))

    @cached_property
    def _directions(self) -> Floats:
        return unit_rows(document_points(self), NOISE)


def query_words(index: TextIndex, query: str) -> list[QueryWord]:
    if not isinstance(query, str):
        raise InputError(msg("The query must be a string."))
    return index._vocabulary.look_up(query)


def topic_scores(index: TextIndex, words: Sequence[QueryWord]) -> Floats:
    rows, counts = np.unique([row for word in words for row in word.nearest], return_counts=True)
    rows = rows.astype(np.intp)
    vector = local_weights(counts.astype(np.float64), index._weighting) * index._weights[rows]
    point = vector @ index.svd.U[rows, : index.svd.rank]
    if np.linalg.norm(point) <= NOISE * np.linalg.norm(vector):
        return np.zeros(index.counts.shape[1])
    return np.asarray(index._directions @ point / np.linalg.norm(point))


def keyword_scores(index: TextIndex, words: Sequence[QueryWord]) -> Floats:
    """BM25, without the SVD: above 0 for just those documents that hold one of the words."""
    scores = np.zeros(index.counts.shape[1])
    for rows in {tuple(word.rows) for word in words if word.rows}:
        scores += bm25(index.counts[list(rows)].sum(axis=0), index._lengths)
    return scores


def blend(topics: Floats, keywords: Floats) -> Floats:
    """The power lifts the few best keyword matches, and leaves the rest in the topics' order."""
    return np.asarray(topics + 0.5 * (keywords / (keywords.max() or 1.0)) ** 4)


def document_points(index: TextIndex) -> Floats:
    return (index.svd.Vt.T * index.svd.s)[:, : index.svd.rank]


class FoldedIn(NamedTuple):
    """Further texts: their `points`, and their weighted `lengths` with unknown words included.

    `counts` is `words` × texts, and `rows` has each word's row in the index, or -1.
    """

    points: Floats
    lengths: Floats
    words: list[str]
    rows: Indices
    counts: csr_array


def fold_in(index: TextIndex, texts: Sequence[str]) -> FoldedIn:
    """An unknown word weighs as much as the rarest known one."""
    limits.TEXT.check(sum(map(len, texts)))
    words, counts = count_words(texts, index._vocabulary.cutter())
    rows = np.array([index._vocabulary.row_of(word) for word in words], np.intp)
    weights = np.append(index._weights, index._weights.max())[rows]
    weighted, known = _weighted(counts, weights, index._weighting), np.flatnonzero(rows >= 0)
    points = weighted[known].T @ index.svd.U[rows[known], : index.svd.rank]
    return FoldedIn(points, _column_lengths(weighted), [x.spelling for x in words], rows, counts)


def own_lengths(index: TextIndex) -> Floats:
    """As `fold_in` gives them, for the documents of the index."""
    return _column_lengths(_weighted(index.counts, index._weights, index._weighting))


def _weighted(counts: csr_array, weights: Floats, weighting: Weighting) -> csr_array:
    weighted = counts.copy()
    weighted.data = local_weights(counts.data, weighting) * np.repeat(
        weights, np.diff(counts.indptr)
    )
    if weighting != "counts":  # or long documents would set the topics
        weighted.data /= _column_lengths(weighted)[counts.indices]
    return weighted


def _column_lengths(matrix: csr_array) -> Floats:
    return np.sqrt(np.bincount(matrix.indices, matrix.data**2, matrix.shape[1]))


def usual_topics(index: TextIndex) -> int:
    """With a topic for every document, search would be plain keyword matching again."""
    return max(round(index.counts.shape[1] / 6), 2)


def topic_words(index: TextIndex, count: int = 10) -> list[list[str]]:
    """Each topic's terms of largest weight, whatever their sign."""
    return [
        [
            index.terms[row]
            for row in np.argsort(-sizes, kind="stable")[:count]
            if sizes[row] > NOISE
        ]
        for sizes in np.abs(index.svd.U.T)
    ]


def phrases_on_offer(index: TextIndex, texts: Sequence[str]) -> list[str]:
    return frequent_phrases(texts, index._vocabulary.cutter())


def index_documents(
    documents: Iterable[str],
    k: int = 100,
    *,
    weighting: Weighting = "log-entropy",
    stop_words: Iterable[str] | None = None,
    min_documents: int = 1,
) -> TextIndex:
    """Index texts with up to k topics, fewer if there are fewer documents or terms.

    `weighting` is "log-entropy", "tf-idf" or "counts". `stop_words` replaces the built-in
    list, and a term must occur in `min_documents` documents.
    """
    texts = [] if isinstance(documents, str) else list(documents)
    if not texts or not all(isinstance(text, str) for text in texts):
        raise InputError(msg("documents must be a list of strings, with at least one."))
    rules = WordRules() if stop_words is None else WordRules(frozenset(stop_words))
    return index_texts(texts, rules, k, weighting, min_documents)


def index_texts(
    texts: Sequence[str], rules: WordRules, k: int, weighting: Weighting, min_documents: int
) -> TextIndex:
    limits.DOCUMENTS.check(len(texts))
    limits.TEXT.check(sum(map(len, texts)))
    japanese, rules = is_japanese(texts), replace(rules, compounds=find_compounds(texts))
    words, counts = count_words(texts, Cutter(rules, japanese))
    kept = _widespread(counts, min_documents)
    vocabulary = Vocabulary.of([words[row] for row in kept], rules, japanese)
    return _factor(vocabulary, counts[kept], k, weighting)


def index_counts(
    terms: Sequence[str],
    counts: Floats,
    rules: WordRules,
    k: int,
    weighting: Weighting,
    min_documents: int,
) -> TextIndex:
    """Ready terms stay as they are: only stop words are taken out."""
    from scipy.sparse import csr_array

    stops = set(map(folded, rules.stop_words))
    rows = np.flatnonzero([folded(term) not in stops for term in terms])
    sparse = csr_array(counts)
    kept = rows[_widespread(sparse[rows], min_documents)]
    japanese = is_japanese(terms)
    cutter = Cutter(rules, japanese)
    words: list[Word] = [cutter.whole(terms[row]) for row in kept]
    return _factor(Vocabulary.of(words, rules, japanese), sparse[kept], k, weighting)


def _widespread(counts: csr_array, min_documents: int) -> Indices:
    spread = np.diff(counts.indptr)
    common = np.sort(np.argsort(-spread, kind="stable")[:MAX_TERMS])
    kept: Indices = common[spread[common] >= max(min_documents, 1)]
    if not len(kept):
        raise InputError(
            plural(
                "No word is left to count. Ignore fewer words, keep more parts of speech, or add "
                "text.",
                "No word is left that occurs in {count:,} or more documents. Lower that minimum, "
                "ignore fewer words, or add text.",
                max(min_documents, 1),
            )
        )
    return kept


def _factor(vocabulary: Vocabulary, counts: csr_array, k: int, weighting: Weighting) -> TextIndex:
    if weighting not in get_args(Weighting):
        raise InputError(
            msg("weighting is {name}. Use log-entropy, tf-idf or counts.", name=quoted(weighting))
        )
    k = check_k(k, 1, max(limits.DOCUMENTS.value, 10_000))
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    weights = term_weights(rows, counts.data, counts.shape, weighting)
    result = svd(_weighted(counts, weights, weighting), min(k, *counts.shape))
    terms = [word.spelling for word in vocabulary.words]
    return TextIndex(terms, counts, result, weights, weighting, vocabulary, counts.sum(axis=0))
