"""Marking someone's U, Σ and Vᵀ against the true factors, so that every valid choice passes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices, Mask
from svdcore.decompose import svd
from svdcore.messages import msg
from svdcore.result import SVD
from svdcore.teaching import slips
from svdcore.teaching.entries import Entries
from svdcore.teaching.nearest import RESOLUTION, nearest
from svdcore.teaching.slips import Basis

_MOST_FINDINGS = 3  # of one kind
_SIGMA_ROUNDING = 1e-12  # of σ₁: the arithmetic's own error, which an exact answer is allowed
_NEAR_MISS = 0.03  # a vector this close in every entry was rounded too early, not found wrongly
_ONE_DECIMAL = 0.05
_LARGEST_ENTRY = 1e100  # so that squares stay finite


@dataclass(frozen=True)
class Mark:
    """A `partial` answer is right as far as it goes, but stops before the last component."""

    correct: bool
    findings: tuple[str, ...]
    partial: bool = False


class _Answer(NamedTuple):
    """The vectors are columns on both sides. `basis` is how the right ones were given."""

    U: Entries
    s: Entries
    V: Entries
    basis: Basis


def check_answer(
    A: Floats, U: Entries, sigma: Entries, right: Entries, *, is_v: bool = False
) -> Mark:
    """Full, thin or compact factors; Σ as a matrix or as a list of σ.

    `right` is Vᵀ, or V if `is_v`.
    """
    if not all(np.isfinite(factor.values).all() for factor in (U, sigma, right)):
        return Mark(False, (msg("A factor has an empty cell. Fill in every entry."),))
    (m, n), true, findings = A.shape, svd(A), list[str]()
    V, basis = (right, Basis.V) if is_v else (right.T, Basis.VT)
    U, V = _as_columns(U, m, Basis.U, findings), _as_columns(V, n, basis, findings)
    s = _diagonal(sigma, (U.shape[1], V.shape[1]), findings)
    count = min(U.shape[1], V.shape[1])
    is_square_or_tall = m == U.shape[0] >= U.shape[1] and n == V.shape[0] >= V.shape[1]
    has_unpaired = count < true.rank and U.shape[1] != V.shape[1]
    if not is_square_or_tall or has_unpaired or s.values[count:].any():
        return Mark(False, (slips.unfit(A.shape, U.shape, s.shape[0], right.shape, basis),))

    answer = _Answer(U, _padded(s, count).with_zeros_restored(), V, basis)
    faults, remarks = _faults(true, answer), list[str]()
    cut_off = _Answer(U.as_cut_off(), answer.s.as_cut_off(), V.as_cut_off(), basis)
    if faults and not _faults(true, cut_off):
        faults, remarks = [], [msg("Your decimals are cut off. Rounding them would be closer.")]
        answer = cut_off
    if findings or faults:
        return Mark(False, (*findings, *faults))
    if _rests_on_one_decimal(true, answer):
        remarks.append(msg("That is as far as one decimal can show: give two to be sure."))
    if count < true.rank:
        return Mark(False, (slips.partial(count, true.rank), *remarks), partial=True)
    return Mark(True, tuple(remarks))


def _as_columns(vectors: Entries, length: int, basis: Basis, findings: list[str]) -> Entries:
    if vectors.shape[0] != length and vectors.shape[1] == length:
        findings.append(slips.transposed(basis))
        vectors = vectors.T
    values = vectors.values.clip(-_LARGEST_ENTRY, _LARGEST_ENTRY)
    # No entry of a unit vector is known worse than to one decimal, however it is written.
    return Entries(values, vectors.errors.clip(max=_ONE_DECIMAL)).with_zeros_restored()


def _diagonal(sigma: Entries, shape: tuple[int, int], findings: list[str]) -> Entries:
    """`shape` is the one that fits between the other factors."""
    if sigma.shape != shape and 1 in sigma.shape:
        return Entries(sigma.values.ravel(), sigma.errors.ravel())
    beside = np.triu(sigma.values, 1) + np.tril(sigma.values, -1)
    if np.abs(beside).max() > _SIGMA_ROUNDING * np.abs(sigma.values).max():
        findings.append(msg("Σ has a non-zero entry off its diagonal. Only the diagonal holds σ."))
    if sigma.shape != shape:
        findings.append(slips.misshapen_sigma(sigma.shape, shape))
    return Entries(np.diag(sigma.values), np.diag(sigma.errors))


def _padded(s: Entries, count: int) -> Entries:
    """A list of σ may leave out zeros, or have more of them than Σ has room for."""
    values, errors = (np.pad(part, (0, count))[:count] for part in (s.values, s.errors))
    return Entries(values, errors)


def _rests_on_one_decimal(true: SVD, answer: _Answer) -> bool:
    """0.6 and 0.8 may be exact, and then need no caution."""
    U, V = (replace(x, errors=x.errors.clip(max=_ONE_DECIMAL / 10)) for x in (answer.U, answer.V))
    return any(side.is_wrong.any() for side in nearest(true, U, V))


def _faults(true: SVD, answer: _Answer) -> list[str]:
    """Each slip that is recognised is put right, so that it does not cause further findings."""
    findings: list[str] = []
    order = _check_sigma(answer.s, np.where(true.s > true.tolerance, true.s, 0.0), findings)
    U, V, signs = answer.U, answer.V, np.ones(answer.U.shape[1])
    signs[: len(order)] = np.where(answer.s.values < -answer.s.errors, -1, 1)
    U, V = (x[:, np.r_[order, len(order) : x.shape[1]]] for x in (U.times(signs), V))
    if near_misses := _near_misses(true, U, V):
        return findings + near_misses
    U, V = _check_basis(U, Basis.U, findings), _check_basis(V, answer.basis, findings)
    return findings + _check_pairs(true, U, V, answer.basis)


def _check_sigma(s: Entries, true: Floats, findings: list[str]) -> Indices:
    """Returns the order in which the σ descend."""
    sizes, true = np.abs(s.values), true[: s.shape[0]]
    as_given, descending = np.arange(len(sizes)), np.argsort(-sizes, kind="stable")

    def are_off(order: Indices, expected: Floats) -> Mask:
        allowed = s.errors[order] + _SIGMA_ROUNDING * expected[0]
        return np.asarray(np.abs(sizes[order] - expected) > allowed)

    if (s.values < -s.errors).any():
        findings.append(msg("A σ is negative. Make it positive and flip the sign of its uᵢ."))
    if not are_off(as_given, true).any():
        return as_given
    if not are_off(descending, true).any():
        findings.append(msg("The σ are not in descending order. Sort them, with their vectors."))
        return descending
    with np.errstate(over="ignore", invalid="ignore"):
        are_squares = np.isfinite(true[0] ** 2) and not are_off(descending, true**2).any()
    if are_squares:
        findings.append(msg("Σ holds the eigenvalues λ of AᵀA. Take their square roots: σᵢ = √λᵢ."))
        return descending
    findings += [
        msg("σ{i} should be {true:.6g}, not {given:.6g}.", i=i + 1, true=true[i], given=sizes[i])
        for i in np.flatnonzero(are_off(as_given, true))[:_MOST_FINDINGS]
    ]
    return as_given


def _near_misses(true: SVD, U: Entries, V: Entries) -> list[str]:
    """The entries that are slightly off, unless some vector is plainly another."""
    misses = []
    for name, given, found in zip("uv", (U, V), nearest(true, U, V), strict=True):
        excess = (np.abs(given.values - found.vectors) - given.errors) * found.is_wrong
        if excess.max() > _NEAR_MISS:
            return []
        misses += [
            slips.near_miss(f"{name}{i + 1}", row + 1, found.vectors[row, i], given.values[row, i])
            for i, row in np.argwhere(excess.T > RESOLUTION)[:_MOST_FINDINGS]
        ]
    return misses


def _check_basis(Q: Entries, basis: Basis, findings: list[str]) -> Entries:
    """Q with columns of unit length, noting those that were not, or not perpendicular."""
    lengths = np.linalg.norm(Q.values, axis=0)
    reach = np.linalg.norm(Q.errors, axis=0) + RESOLUTION
    is_off = np.abs(lengths - 1) > reach
    for i in np.flatnonzero(is_off)[:_MOST_FINDINGS]:
        findings.append(slips.not_unit(basis, i + 1, lengths[i]))
    # Dividing by a length that was itself rounded adds to the error.
    Q = replace(Q, errors=Q.errors + is_off * reach)
    Q = Q.times(1 / np.where(is_off & (lengths > 0), lengths, 1.0))
    overlap, shift = np.triu(Q.values.T @ Q.values, 1), np.abs(Q.values).T @ Q.errors
    allowed = shift + shift.T + Q.errors.T @ Q.errors + RESOLUTION
    for i, j in np.argwhere(np.abs(overlap) > allowed)[:_MOST_FINDINGS]:
        findings.append(slips.not_perpendicular(basis, i + 1, j + 1, overlap[i, j]))
    return Q


def _check_pairs(true: SVD, U: Entries, V: Entries, basis: Basis) -> list[str]:
    """Whether these are the singular vectors, and if not, which slip explains it."""

    def wrong(left: Entries, right: Entries) -> set[int]:
        sides = nearest(true, left, right)
        return {i for side in sides for i in np.flatnonzero(side.is_wrong).tolist()}

    if not (unpaired := wrong(U, V)):
        return []
    flipped = unpaired - wrong(U.times(-1), V)
    if flipped != unpaired:
        if V.shape[0] == V.shape[1] and not wrong(U, V.T):
            return [slips.transposed(basis)]
        if U.shape[0] == U.shape[1] and not wrong(U.T, V):
            return [slips.transposed(Basis.U)]
    return [
        slips.unpaired(i + 1, i in flipped) if i < true.rank else slips.not_null(i + 1)
        for i in sorted(unpaired)[:_MOST_FINDINGS]
    ]
