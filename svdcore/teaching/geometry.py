"""A 2×2 matrix as motion: turn by Vᵀ, stretch by Σ, turn by U."""

import math
from dataclasses import replace

import numpy as np

from svdcore.arrays import Floats
from svdcore.result import SVD


def turn_of(Q: Floats) -> tuple[float, bool]:
    """(angle in radians, mirrored), with Q = rotation(angle)·diag(1, −1 if mirrored else 1)."""
    return math.atan2(Q[1, 0], Q[0, 0]), bool(np.linalg.det(Q) < 0)


def with_fewest_mirrors(result: SVD) -> SVD:
    """The same matrix as two rotations, or with one mirror if its determinant is negative.

    The sign rule may make both U and Vᵀ mirrors, which cancel. Flipping u₂ and v₂ together
    removes them, and if σ₂ is zero either may be flipped alone.
    """
    left, right = (np.array([1.0, -1.0 if turn_of(Q)[1] else 1.0]) for Q in (result.U, result.Vt))
    if result.rank == 2 and left[1] != right[1]:
        return result
    return replace(result, U=result.U * left, Vt=result.Vt * right[:, None])


def motion(result: SVD, time: float) -> Floats:
    """The map at `time`: the identity at 0, Vᵀ at 1, ΣVᵀ at 2 and A at 3."""
    first, second, third = np.clip(time - np.arange(3), 0, 1)
    stretch = np.diag(1 - second + second * result.s)
    return np.asarray(_part_of(result.U, third) @ stretch @ _part_of(result.Vt, first))


def _part_of(Q: Floats, share: float) -> Floats:
    """No rotation reaches a reflection, so a mirror image folds over through a line."""
    angle, mirrored = turn_of(Q)
    cos, sin = math.cos(angle * share), math.sin(angle * share)
    fold = 1 - 2 * share * mirrored
    return np.array([[cos, -sin * fold], [sin, cos * fold]])
