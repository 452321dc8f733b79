"""Term weights for latent semantic analysis, on the non-zero counts alone."""

from typing import Literal

import numpy as np

from svdcore.arrays import Floats, Indices

Weighting = Literal["log-entropy", "tf-idf", "counts"]


def local_weights(counts: Floats, weighting: Weighting) -> Floats:
    """Logarithms keep a repeated word from swamping its document."""
    if weighting == "counts":
        return counts
    return np.log1p(counts)


def term_weights(
    terms: Indices, counts: Floats, shape: tuple[int, int], weighting: Weighting
) -> Floats:
    """How informative each term is. `terms[i]` is the term that `counts[i]` belongs to."""
    term_count, documents = shape
    if weighting == "counts":
        return np.ones(term_count)
    if weighting == "tf-idf":
        return 1 + np.log((1 + documents) / (1 + np.bincount(terms, minlength=term_count)))
    shares = counts / np.bincount(terms, counts, term_count)[terms]
    entropy = -np.bincount(terms, shares * np.log(shares), term_count)
    # With n + 1, a word spread evenly over all n documents keeps a little weight.
    return np.asarray(1 - entropy / np.log(documents + 1))


def bm25(counts: Floats, lengths: Floats) -> Floats:
    """One word's Okapi BM25 score in each document, from its count there and the document's length.

    The constants are the customary k₁ = 1.2 and b = 0.75, with Lucene's idf, which stays positive.
    """
    holders = np.count_nonzero(counts)
    rarity = np.log1p((len(counts) - holders + 0.5) / (holders + 0.5))
    return np.asarray(
        rarity * 2.2 * counts / (counts + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))
    )
