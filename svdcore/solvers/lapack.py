"""LAPACK's divide-and-conquer SVD: any shape, any conditioning."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.solvers import Triplets


def solve(A: Floats, *, full: bool = False) -> Triplets:
    U, s, Vt = np.linalg.svd(A, full_matrices=full)
    return Triplets(U, s, Vt, "LAPACK")
