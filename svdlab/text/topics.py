"""The topics as a reader meets them: their strongest terms, and a map on two of them."""

import numpy as np

from svdcore.arrays import Floats, Indices
from svdlab.text.index import NOISE, TextIndex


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


def map_points(index: TextIndex, first: int, terms: int = 30) -> tuple[Floats, Floats, Indices]:
    """Documents and the strongest terms on two topics, and which terms those are."""
    pair, result = [first, min(first + 1, index.k - 1)], index.svd
    term_points = result.U[:, pair] * result.s[pair]
    strongest = np.argsort(-np.linalg.norm(term_points, axis=1), kind="stable")[:terms]
    return result.Vt[pair].T * result.s[pair], term_points[strongest], strongest
