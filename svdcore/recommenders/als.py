"""Alternating least squares on observed ratings: the inner loop of the recommender."""

import numpy as np

from svdcore.arrays import Floats
from svdcore.recommenders.pairs import Pairs, batches

_TYPICAL_WIDTH = 16


class Side:
    """The ratings grouped by their rows' owners: users, or items if they are transposed."""

    def __init__(self, ratings: Pairs) -> None:
        self.size = ratings.shape[0]
        self._batches = list(batches(ratings, _TYPICAL_WIDTH))

    def solve(self, others: Floats, penalty: float, bias_penalty: float) -> Floats:
        """Each owner's (factors, bias) by ridge regression on the partners' (factors, bias)."""
        width = others.shape[1]
        # Dividing by √penalty turns both penalties into a ridge of 1.
        weights = np.append(np.full(width - 1, penalty), bias_penalty) ** -0.5
        # Padding points at one extra, all-zero partner.
        design = np.zeros((len(others) + 1, width))
        design[:-1] = others * weights
        design[:-1, -1] = weights[-1]
        biases = np.append(others[:, -1], 0.0)
        solved = np.zeros((self.size, width))
        for owners, partners, ratings in self._batches:
            X = design[partners]
            Xt, y = X.transpose(0, 2, 1), (ratings - biases[partners])[..., None]
            if X.shape[1] < width:  # few ratings: the dual system is the smaller one
                solution = Xt @ np.linalg.solve(X @ Xt + np.eye(X.shape[1]), y)
            else:
                solution = np.linalg.solve(Xt @ X + np.eye(width), Xt @ y)
            solved[owners] = solution[..., 0]
        return np.asarray(solved * weights)


def orthogonalise(left: Floats, right: Floats) -> tuple[Floats, Floats, Floats]:
    """The SVD (U, s, Vt) of left·rightᵀ, without forming that product."""
    (Q1, R1), (Q2, R2) = np.linalg.qr(left), np.linalg.qr(right)
    W, s, Zt = np.linalg.svd(R1 @ R2.T)
    return Q1 @ W, s, Zt @ Q2.T
