"""A searchable index: sparse term × document counts, weighted, then the top-k SVD."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, get_args

import numpy as np

from svdcore import SVD, InputError, svd
from svdcore.arrays import Floats, check_k
from svdcore.neighbours import unit_rows
from svdcore.weighting import Weighting, local_weights, term_weights
from svdlab import limits
from svdlab.text.words import STOP_WORDS, is_unspaced, stem, terms_of
from svdlab.wording import quoted

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# The solver holds about 3k vectors of this length; rarer terms add nothing to the topics.
MAX_TERMS = 60_000


@dataclass(frozen=True, eq=False)
class TextIndex:
    """`counts` is terms × documents, and `svd` factors its weighted form."""

    terms: list[str]
    counts: csr_array
    svd: SVD
    _weighted: csr_array
    _weights: Floats
    _weighting: Weighting
    _rows: dict[str, int]

    @property
    def k(self) -> int:
        return len(self.svd.s)

    def truncate(self, k: int) -> TextIndex:
        return replace(self, svd=self.svd.truncate(k))

    def similarities(self, query: str) -> Floats:
        """The cosine between the query and each document in topic space; 0 if no word is known."""
        vector = self._vector(query)
        folded = vector @ self.svd.U[:, : self.svd.rank]
        if np.linalg.norm(folded) <= 1e-7 * np.linalg.norm(vector):
            return np.zeros(self.counts.shape[1])
        return np.asarray(unit_rows(document_points(self), 1e-7) @ folded / np.linalg.norm(folded))

    def _vector(self, query: str) -> Floats:
        counts = np.bincount(query_rows(self, query), minlength=len(self.terms))
        return local_weights(counts.astype(np.float64), self._weighting) * self._weights


def query_rows(index: TextIndex, query: str) -> list[int]:
    """The rows of the query's known words. Without spaces, part of a term matches as well."""
    rows = []
    for term in terms_of(query):
        if stem(term) in index._rows:
            rows.append(index._rows[stem(term)])
        elif is_unspaced(term) and term not in STOP_WORDS:
            rows += [row for row, known in enumerate(index.terms) if term in known][:20]
    return rows


def keyword_scores(index: TextIndex, query: str) -> Floats:
    """The same cosine without the SVD: only shared words count."""
    vector = index._vector(query)
    lengths = np.sqrt(index._weighted.power(2).sum(axis=0)) * np.linalg.norm(vector)
    return np.asarray((index._weighted.T @ vector) / np.where(lengths > 0, lengths, 1))


def document_points(index: TextIndex) -> Floats:
    return (index.svd.Vt.T * index.svd.s)[:, : index.svd.rank]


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
        raise InputError("documents must be a list of strings, with at least one.")
    limits.DOCUMENTS.check(len(texts))
    limits.TEXT.check(sum(map(len, texts)))
    stops = STOP_WORDS if stop_words is None else {word.casefold() for word in stop_words}
    terms, counts = _count(texts, stops)
    return index_counts(terms, counts, k, weighting, min_documents)


def index_counts(
    terms: Sequence[str], counts: csr_array, k: int, weighting: Weighting, min_documents: int
) -> TextIndex:
    if weighting not in get_args(Weighting):
        raise InputError(f"weighting is {quoted(weighting)}. Use log-entropy, tf-idf or counts.")
    k = check_k(k, 1, max(limits.DOCUMENTS.value, 10_000))
    spread = np.diff(counts.indptr)
    common = np.sort(np.argsort(-spread, kind="stable")[:MAX_TERMS])
    kept = common[spread[common] >= max(min_documents, 1)]
    if not len(kept):
        raise InputError(
            f"No word is left that occurs in {min_documents} or more documents. Lower that "
            "minimum, remove stop words, or add text."
        )
    counts, terms = counts[kept], [terms[row] for row in kept]
    rows = np.repeat(np.arange(len(kept)), np.diff(counts.indptr))
    weights = term_weights(rows, counts.data, counts.shape, weighting)
    weighted = counts.copy()
    weighted.data = local_weights(counts.data, weighting) * weights[rows]
    if weighting != "counts":  # or long documents would set the topics
        weighted.data /= np.sqrt(np.bincount(counts.indices, weighted.data**2))[counts.indices]
    result = svd(weighted, min(k, *counts.shape))
    by_stem = {stem(term.casefold()): row for row, term in enumerate(terms)}
    return TextIndex(terms, counts, result, weighted, weights, weighting, by_stem)


def _count(texts: list[str], stops: Iterable[str]) -> tuple[list[str], csr_array]:
    """Terms in order of first use, each shown in the spelling that came first."""
    from scipy.sparse import coo_array

    row_of: dict[str, int] = dict.fromkeys(stops, -1)
    row_of_stem: dict[str, int] = {}
    terms: list[str] = []
    rows, counts, lengths = array("i"), array("d"), []
    for text in texts:
        found = Counter(terms_of(text))
        for word in found:
            if word not in row_of:
                row_of[word] = row_of_stem.setdefault(stem(word), len(terms))
                if row_of[word] == len(terms):
                    terms.append(word)
        rows.extend(map(row_of.__getitem__, found))
        counts.extend(found.values())
        lengths.append(len(found))
    kept = np.asarray(rows) >= 0
    places = np.asarray(rows)[kept], np.repeat(np.arange(len(texts)), lengths)[kept]
    shape = len(terms), len(texts)
    return terms, coo_array((np.asarray(counts)[kept], places), shape=shape).tocsr()
