"""The top k components from the eigenvectors of AᵀA, where squaring does no harm."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.solvers import Triplets
from svdcore.solvers.bases import project

# λₖ is off by a small multiple of ε·λ₁. At this ratio σₖ keeps 10 digits or more.
_SMALLEST_RATIO = 1e-6


def solve(A: Floats, k: int) -> Triplets | None:
    """None if σₖ is too small beside σ₁."""
    eigenvalues, eigenvectors = np.linalg.eigh(A.T @ A)
    if eigenvalues[-k] <= _SMALLEST_RATIO * eigenvalues[-1]:
        return None
    V = np.ascontiguousarray(eigenvectors[:, : -k - 1 : -1].T)
    return Triplets(*project(A, V), "Gram matrix")
