"""A corpus as topics: its index, and the tables that describe it."""

from collections.abc import Iterable

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.weighting import Weighting
from svdlab.exports.tables import Builders, components, matrix_csv, records_csv
from svdlab.readers.documents import Corpus
from svdlab.text.index import TextIndex, index_counts, index_documents

MOST_TOPICS = 100


def index_corpus(
    corpus: Corpus, weighting: Weighting, stop_words: Iterable[str], least: int
) -> TextIndex:
    if corpus.counts is None:
        return index_documents(
            corpus.texts,
            MOST_TOPICS,
            weighting=weighting,
            stop_words=stop_words,
            min_documents=least,
        )
    from scipy.sparse import csr_array

    stops = {word.casefold() for word in stop_words}
    rows = [row for row, term in enumerate(corpus.terms) if term.casefold() not in stops]
    counts = csr_array(corpus.counts)[rows]
    return index_counts([corpus.terms[row] for row in rows], counts, MOST_TOPICS, weighting, least)


def usual_topics(index: TextIndex) -> int:
    """With a topic for every document, search would be plain keyword matching again."""
    return max(round(index.counts.shape[1] / 6), 2)


def best_matches(scores: Floats, count: int = 8) -> Indices:
    ranked = np.argsort(-scores, kind="stable")[:count]
    return ranked[scores[ranked] > 1e-6]


def map_points(index: TextIndex, first: int, terms: int = 30) -> tuple[Floats, Floats, Indices]:
    """Documents and the strongest terms on two topics, and which terms those are."""
    pair, result = [first, min(first + 1, index.k - 1)], index.svd
    term_points = result.U[:, pair] * result.s[pair]
    strongest = np.argsort(-np.linalg.norm(term_points, axis=1), kind="stable")[:terms]
    return result.Vt[pair].T * result.s[pair], term_points[strongest], strongest


def topic_files(corpus: Corpus, index: TextIndex, query: str) -> Builders:
    result, topics = index.svd, components("topic ", index.k)

    def counts() -> bytes:
        cells = index.counts.tocoo()
        rows = zip(cells.row, cells.col, cells.data.tolist(), strict=True)
        return records_csv(
            ["term", "document", "count"],
            ((index.terms[t], corpus.labels[d], n) for t, d, n in rows),
        )

    return {
        "terms.csv": lambda: matrix_csv(result.U, index.terms, topics),
        "documents.csv": lambda: matrix_csv(result.Vt.T * result.s, corpus.labels, topics),
        "S.csv": lambda: matrix_csv(result.s[:, None], topics, ["sigma"]),
        "counts.csv": counts,
        "search.csv": lambda: matrix_csv(
            index.similarities(query)[:, None], corpus.labels, ["similarity"]
        ),
    }
