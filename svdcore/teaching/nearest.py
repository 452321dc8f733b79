"""The true singular vectors nearest to someone's own, whatever signs or basis they chose."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Mask
from svdcore.result import SVD
from svdcore.teaching.entries import Entries

# σ closer than this share of σ₁ are tied. Any further apart, their vectors are good to this much.
RESOLUTION = 1e-7


class Nearest(NamedTuple):
    """True vectors as columns, and which of the given ones are not a rounding of them."""

    vectors: Floats
    is_wrong: Mask


def ties(s: Floats) -> list[slice]:
    """The runs of equal σ, up to the first that is zero."""
    ends = np.flatnonzero(-np.diff(s, append=0) > RESOLUTION * s[0]) + 1
    return [slice(start, end) for start, end in pairwise([0, *ends.tolist()])]


def nearest(true: SVD, U: Entries, V: Entries) -> tuple[Nearest, Nearest]:
    """For U and for V. Above σ = 0 each u goes with its v; at 0 each side is free on its own."""
    left, right = (Nearest(x.values.copy(), np.zeros(x.shape[1], np.bool_)) for x in (U, V))
    m, runs, paired = U.shape[0], ties(true.s), min(U.shape[1], V.shape[1])
    for run in (run for run in runs if run.start < paired):
        given = slice(run.start, min(run.stop, paired))
        pairs = Entries(
            np.vstack([U.values[:, given], V.values[:, given]]),
            np.vstack([U.errors[:, given], V.errors[:, given]]),
        )
        basis = np.vstack([true.U[:, run], true.Vt[run].T])
        found = basis @ _orthonormal(basis.T @ pairs.values)
        left.vectors[:, given], right.vectors[:, given] = found[:m], found[m:]
        left.is_wrong[given] = right.is_wrong[given] = _are_off(pairs, found, basis.shape[1])
    rank = runs[-1].stop if runs else 0
    for side, vectors, span in (left, U, true.U[:, :rank]), (right, V, true.Vt[:rank].T):
        if vectors.shape[1] > rank:
            rest = vectors[:, rank:]
            found = _outside(span, _orthonormal(_outside(span, rest.values)))
            side.vectors[:, rank:] = found
            side.is_wrong[rank:] = _are_off(rest, found, len(span) - rank)
    return left, right


def _orthonormal(columns: Floats) -> Floats:
    """The nearest orthonormal columns."""
    left, _, right = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(left @ right)


def _outside(span: Floats, columns: Floats) -> Floats:
    return columns - span @ (span.T @ columns)


def _are_off(given: Entries, found: Floats, dimension: int) -> bool:
    """In one dimension only the sign is free, so each entry is judged alone.

    In more, the nearest basis need not be the one that was rounded, but it is no further away.
    """
    gaps, allowed = np.abs(given.values - found), given.errors + RESOLUTION
    if dimension == 1:
        return bool((gaps > allowed).any())
    return bool(np.linalg.norm(gaps) > np.linalg.norm(allowed))
