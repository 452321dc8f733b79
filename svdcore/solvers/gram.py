"""The top k components from the eigenvectors of AᵀA, where squaring does no harm."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.solvers import Triplets, lanczos
from svdcore.solvers.bases import project

# λₖ is off by a small multiple of ε·λ₁. At this ratio σₖ keeps 10 digits or more.
SMALLEST_RATIO = 1e-6
_METHOD = msg("Gram matrix")


def cost_in_products(shape: tuple[int, ...]) -> int:
    """Forming AᵀA and solving it, counted in products of A and Aᵀ with a vector."""
    m, n = shape
    return int(n / 10 + 0.5 * n * n / m)


def solve(A: Floats, k: int) -> Triplets | None:
    """None if σₖ is too small beside σ₁."""
    gram = A.T @ A
    # All n eigenvectors cost about as much as a search by n products.
    if len(gram) > lanczos.usual_products(k) and (
        found := lanczos.solve_with(A, lambda rows: rows @ gram, k, len(gram))
    ):
        return found._replace(method=_METHOD)
    eigenvalues, eigenvectors = np.linalg.eigh(gram)
    if eigenvalues[-k] <= SMALLEST_RATIO * eigenvalues[-1]:
        return None
    V = np.ascontiguousarray(eigenvectors[:, : -k - 1 : -1].T)
    return Triplets(*project(A, V), _METHOD)
