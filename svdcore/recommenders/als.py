"""Alternating least squares on observed ratings: the inner loop of the recommender."""

from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, Indices, slabs


@dataclass(frozen=True)
class _Batch:
    """Owners with about as many ratings each, padded to one length for batched algebra."""

    owners: Indices
    partners: Indices
    ratings: Floats


class Side:
    """The ratings grouped by user, or by item. Padding adds at most half to the memory."""

    def __init__(self, owners: Indices, partners: Indices, ratings: Floats, size: int) -> None:
        self.size = size
        order = np.argsort(owners, kind="stable")
        counts = np.bincount(owners, minlength=size)
        starts, rated = np.cumsum(counts) - counts, np.flatnonzero(counts)
        # Padding points at one extra, all-zero partner with a rating of zero.
        partners, ratings = np.append(partners[order], -1), np.append(ratings[order], 0.0)
        classes = np.ceil(np.log(counts[rated]) / np.log(1.5))
        self._batches = []
        for size_class in np.unique(classes):
            members = rated[classes == size_class]
            steps = np.arange(counts[members].max())
            for part in slabs(len(members), 16 * len(steps)):
                who = members[part]
                places = np.where(steps < counts[who, None], starts[who, None] + steps, -1)
                self._batches.append(_Batch(who, partners[places], ratings[places]))

    def solve(self, others: Floats, penalty: float, bias_penalty: float) -> Floats:
        """Each owner's (factors, bias) by ridge regression on the partners' (factors, bias)."""
        width = others.shape[1]
        # Dividing by √penalty turns both penalties into a ridge of 1.
        weights = np.append(np.full(width - 1, penalty), bias_penalty) ** -0.5
        design = np.zeros((len(others) + 1, width))
        design[:-1] = others * weights
        design[:-1, -1] = weights[-1]
        biases = np.append(others[:, -1], 0.0)
        solved = np.zeros((self.size, width))
        for batch in self._batches:
            X = design[batch.partners]
            Xt, y = X.transpose(0, 2, 1), (batch.ratings - biases[batch.partners])[..., None]
            if X.shape[1] < width:  # few ratings: the dual system is the smaller one
                solution = Xt @ np.linalg.solve(X @ Xt + np.eye(X.shape[1]), y)
            else:
                solution = np.linalg.solve(Xt @ X + np.eye(width), Xt @ y)
            solved[batch.owners] = solution[..., 0]
        return np.asarray(solved * weights)


def orthogonalise(left: Floats, right: Floats) -> tuple[Floats, Floats, Floats]:
    """The SVD (U, s, Vt) of left·rightᵀ, without forming that product."""
    (Q1, R1), (Q2, R2) = np.linalg.qr(left), np.linalg.qr(right)
    W, s, Zt = np.linalg.svd(R1 @ R2.T)
    return Q1 @ W, s, Zt @ Q2.T
