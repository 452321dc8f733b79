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
