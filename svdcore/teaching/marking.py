"""Judging someone's U, Σ and Vᵀ by the definition, so that every valid choice passes."""

from dataclasses import dataclass, replace

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdcore.decompose import svd
from svdcore.messages import msg
from svdcore.result import SVD
from svdcore.teaching import slips
from svdcore.teaching.slips import Basis


@dataclass(frozen=True)
class Verdict:
    correct: bool
    findings: tuple[str, ...]


@dataclass(frozen=True)
class _Answer:
    """Factors, with the most that rounding can have moved an entry of each."""

    U: Floats
    s: Floats
    Vt: Floats
    basis: Basis
    vector_slack: float
    sigma_slack: Floats


def check_answer(
    A: Floats, U: Floats, sigma: Floats, right: Floats, *, is_v: bool = False
) -> Verdict:
    """Full, thin, compact or truncated factors; Σ as a matrix or as a list of σ.

    `right` is Vᵀ, or V if `is_v`.
    """
    if not all(np.isfinite(factor).all() for factor in (U, sigma, right)):
        return Verdict(False, (msg("A factor has an empty cell. Fill in every entry."),))
    Vt, basis = (right.T, Basis.V) if is_v else (right, Basis.VT)
    findings: list[str] = []
    s = _diagonal(sigma, U, Vt, findings)
    m, n = A.shape
    if len(U) != m and U.shape[1] == m:
        findings.append(slips.transposed(Basis.U))
        U = U.T
    if Vt.shape[1] != n and len(Vt) == n:
        findings.append(slips.transposed(basis))
        Vt = Vt.T
    r = min(U.shape[1], len(Vt), len(s))
    if len(U) != m or Vt.shape[1] != n or r > min(m, n) or s[r:].any():
        return Verdict(False, (slips.unfit(A.shape, U.shape, len(s), right.shape, basis),))

    true, step = svd(A), max(_half_step(U), _half_step(Vt))
    slack = min(step, 0.005)
    answer = _Answer(
        U, s[:r], Vt, basis, slack + 1e-9, _sigma_slack(s[:r], slack) + 1e-9 * true.s[0]
    )
    remarks: list[str] = []
    faults = _faults(A, true, answer)
    # 0.6 and 0.8 may be exact, so one decimal is taken for rounding only as a last resort.
    if faults and step == 0.05 and not _faults(A, true, replace(answer, vector_slack=0.025)):
        faults = []
        remarks.append(msg("That is as far as one decimal can show: give two to be sure."))
    if findings or faults:
        return Verdict(False, (*findings, *faults))
    if r < true.rank:
        remarks.append(
            msg(
                "These are the first {given} of {rank} components: they give the best "
                "rank-{given} approximation, not A itself.",
                given=r,
                rank=true.rank,
            )
        )
    return Verdict(True, tuple(remarks))


def _faults(A: Floats, true: SVD, answer: _Answer) -> list[str]:
    findings: list[str] = []
    unit = unit_of(A)
    with np.errstate(all="ignore"):
        s = _check_sigma(answer, np.where(true.s > true.tolerance, true.s, 0.0), findings)
        U = _check_basis(answer.U, Basis.U, answer.vector_slack, findings)
        Vt = _check_basis(answer.Vt.T, answer.basis, answer.vector_slack, findings).T
        if s is not None:
            mended = replace(answer, U=U, s=s / unit, Vt=Vt, sigma_slack=answer.sigma_slack / unit)
            findings += _check_pairs(A / unit, mended)
    return findings


def _diagonal(sigma: Floats, U: Floats, Vt: Floats, findings: list[str]) -> Floats:
    if 1 in sigma.shape:
        return sigma.ravel()
    if np.abs(np.triu(sigma, 1) + np.tril(sigma, -1)).max() > 1e-9 * np.abs(sigma).max():
        findings.append(msg("Σ has a non-zero entry off its diagonal. Only the diagonal holds σ."))
    m, n = U.shape[1], len(Vt)
    if sigma.shape != (m, n) and sigma.shape == (n, m) and len(U) == m:
        findings.append(msg("Σ is transposed: between your U and Vᵀ it must be {m}×{n}.", m=m, n=n))
    return np.diag(sigma)


def _half_step(values: Floats) -> float:
    """Half a unit of the last decimal place in use."""
    for places in range(10):
        if np.abs(values - np.round(values, places)).max() < 1e-12:
            # Tools print significant digits, so large entries may hold fewer places than small.
            large = values[np.abs(values) >= 0.1]
            return _half_step(large) if 0 < large.size < values.size else 0.5 * 10.0**-places
    return 0.0


def _sigma_slack(s: Floats, vector_slack: float) -> Floats:
    """Each σ to the digits it was typed with.

    4 may stand for 4.0 or for 4.000, so a whole σ is taken to have as many as the vectors have.
    """
    slack = np.zeros(len(s))
    for index, value in enumerate(s):
        mantissa, exponent = np.format_float_scientific(value, trim="-").split("e")
        slack[index] = 0.5 * 10.0 ** (int(exponent) - len(mantissa.partition(".")[2]))
    whole = s == np.round(s)
    finest = slack[~whole].min() if (~whole).any() else 0.005
    digits = np.floor(np.log10(np.maximum(np.abs(s), 1))) + 1
    as_vectors = np.minimum(max(vector_slack, 5e-4) * 10 ** np.minimum(digits, 4), 0.49)
    return np.where(s == 0, finest, np.where(whole, as_vectors, slack))


def _check_sigma(answer: _Answer, true: Floats, findings: list[str]) -> Floats | None:
    """σ with any recognised mistake put right, or None if they are simply wrong."""
    s, slack, true = answer.s, 2 * answer.sigma_slack, true[: len(answer.s)]
    order = np.argsort(-np.abs(s), kind="stable")

    def matches(expected: Floats) -> bool:
        return bool((np.abs(np.abs(s) - expected[np.argsort(order)]) <= slack).all())

    if (s < -slack).any():
        findings.append(msg("A σ is negative. Make it positive and flip the sign of its uᵢ."))
    if (np.diff(np.abs(s)) > slack[1:]).any():
        findings.append(msg("The σ are not in descending order. Sort them, with their vectors."))
    if matches(true):
        return s
    if matches(true**2):
        findings.append(msg("Σ holds the eigenvalues λ of AᵀA. Take their square roots: σᵢ = √λᵢ."))
        return np.asarray(true[np.argsort(order)])
    wrong = np.flatnonzero(np.abs(np.abs(s[order]) - true) > slack[order])[:3]
    findings += [
        msg("σ{i} should be {true:.6g}, not {given:.6g}.", i=i + 1, true=true[i], given=s[order][i])
        for i in wrong
    ]
    return None


def _check_basis(Q: Floats, basis: Basis, slack: float, findings: list[str]) -> Floats:
    """Q with columns of unit length, noting those that were not, or not perpendicular."""
    lengths = np.linalg.norm(Q, axis=0)
    # Twice the worst case of rounding, which also admits digits that were cut off.
    reach = 2 * slack * np.abs(Q / np.where(lengths > 0, lengths, 1)).sum(axis=0) + slack
    off = np.abs(lengths - 1) > reach
    findings += [slips.not_unit(basis, i + 1, lengths[i]) for i in np.flatnonzero(off)[:3]]
    Q = Q / np.where(off & (lengths > 0), lengths, 1.0)
    overlap = np.triu(Q.T @ Q, 1)
    findings += [
        slips.not_perpendicular(basis, i + 1, j + 1, overlap[i, j])
        for i, j in np.argwhere(np.abs(overlap) > reach + reach[:, None])[:3]
    ]
    return Q


def _check_pairs(A: Floats, answer: _Answer) -> list[str]:
    """Whether Avᵢ = σᵢuᵢ and Aᵀuᵢ = σᵢvᵢ, and if not, which slip explains it."""
    r, slack = len(answer.s), 2 * answer.vector_slack

    def holds(U: Floats, Vt: Floats) -> np.ndarray:
        fine = np.ones(r, dtype=bool)
        for M, source, target in (A, Vt[:r].T, U[:, :r]), (A.T, U[:, :r], Vt[:r].T):
            allowed = slack * (np.abs(M).sum(axis=1, keepdims=True) + np.abs(answer.s))
            allowed = allowed + 2 * answer.sigma_slack * np.abs(target)
            fine &= (np.abs(M @ source - target * answer.s) <= allowed).all(axis=0)
        return fine

    U, Vt = answer.U, answer.Vt
    fine = holds(U, Vt)
    if fine.all():
        return []
    flipped = holds(-U, Vt) & ~fine
    if not (fine | flipped).all():
        if len(Vt) == Vt.shape[1] and holds(U, Vt.T).all():
            return [slips.transposed(answer.basis)]
        if len(U) == U.shape[1] and holds(U.T, Vt).all():
            return [slips.transposed(Basis.U)]
    return [slips.unpaired(i + 1, flipped[i]) for i in np.flatnonzero(~fine)[:3]]
