"""Judging someone's U, Σ and Vᵀ by the definition, so that every valid choice passes."""

from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats, unit_of
from svdcore.decompose import svd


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
    vector_slack: float
    sigma_slack: Floats


def check_answer(A: Floats, U: Floats, sigma: Floats, Vt: Floats) -> Verdict:
    """Full, thin, compact or truncated factors; Σ as a matrix or as a list of σ."""
    verdict = _judge(A, U, sigma, Vt, coarsest=0.005)
    # 0.6 and 0.8 may be exact, so one decimal is taken for rounding only as a last resort.
    if (
        not verdict.correct
        and max(_half_step(U), _half_step(Vt)) == 0.05
        and (lenient := _judge(A, U, sigma, Vt, coarsest=0.025)).correct
    ):
        return Verdict(
            True,
            ("That is as far as one decimal can show: give two to be sure.", *lenient.findings),
        )
    return verdict


def _judge(A: Floats, U: Floats, sigma: Floats, Vt: Floats, coarsest: float) -> Verdict:
    m, n = A.shape
    if not all(np.isfinite(factor).all() for factor in (U, sigma, Vt)):
        return Verdict(False, ("A factor has an empty cell. Fill in every entry.",))
    findings: list[str] = []
    s = _diagonal(sigma, U, Vt, findings)
    if len(U) != m and U.shape[1] == m:
        findings.append(f"U has {len(U)} rows but needs {m}: this looks like Uᵀ. Transpose it.")
        U = U.T
    if Vt.shape[1] != n and len(Vt) == n:
        findings.append(f"You gave V, not Vᵀ: Vᵀ needs {n} columns, with each vᵢ as a row.")
        Vt = Vt.T
    r = min(U.shape[1], len(Vt), len(s))
    if len(U) != m or Vt.shape[1] != n or r > min(m, n) or s[r:].any():
        return Verdict(
            False,
            (
                f"The shapes do not fit. A is {m}×{n}, so U needs {m} rows and Vᵀ {n} columns, "
                f"with one vector each per σ. You gave U {len(U)}×{U.shape[1]}, {len(s)} σ and "
                f"Vᵀ {len(Vt)}×{Vt.shape[1]}.",
            ),
        )

    unit, true = unit_of(A), svd(A)
    vector_slack = min(max(_half_step(U), _half_step(Vt)), coarsest) + 1e-9
    sigma_slack = _sigma_slack(s[:r]) + 1e-9 * true.s[0]
    with np.errstate(all="ignore"):
        answer = _Answer(U, s[:r], Vt, vector_slack, sigma_slack)
        mended = _check_sigma(answer, true.s, findings)
        U = _check_basis(U, "Column", "U", vector_slack, findings)
        Vt = _check_basis(Vt.T, "Row", "Vᵀ", vector_slack, findings).T
        if mended is not None:
            scaled = _Answer(U, mended / unit, Vt, vector_slack, sigma_slack / unit)
            findings += _check_pairs(A / unit, scaled)
    if findings:
        return Verdict(False, tuple(findings))
    if r < true.rank:
        return Verdict(
            True,
            (
                f"These are the first {r} of {true.rank} components: they give the best rank-{r} "
                "approximation, not A itself.",
            ),
        )
    return Verdict(True, ())


def _diagonal(sigma: Floats, U: Floats, Vt: Floats, findings: list[str]) -> Floats:
    if 1 in sigma.shape:
        return sigma.ravel()
    if np.abs(np.triu(sigma, 1) + np.tril(sigma, -1)).max() > 1e-9 * np.abs(sigma).max():
        findings.append("Σ has a non-zero entry off its diagonal. Only the diagonal holds σ.")
    fits = (U.shape[1], len(Vt))
    if sigma.shape != fits and sigma.shape[::-1] == fits and len(U) == U.shape[1]:
        findings.append(f"Σ is transposed: between your U and Vᵀ it must be {fits[0]}×{fits[1]}.")
    return np.diag(sigma)


def _half_step(values: Floats) -> float:
    """Half a unit of the last decimal place in use."""
    for places in range(10):
        if np.abs(values - np.round(values, places)).max() < 1e-12:
            # Tools print significant digits, so large entries may hold fewer places than small.
            large = values[np.abs(values) >= 0.1]
            return _half_step(large) if 0 < large.size < values.size else 0.5 * 10.0**-places
    return 0.0


def _sigma_slack(s: Floats) -> Floats:
    """Each σ to the digits it was typed with, but to no worse than 2.5%."""
    slack = np.zeros(len(s))
    for index, value in enumerate(s):
        mantissa, exponent = np.format_float_scientific(value, trim="-").split("e")
        slack[index] = 0.5 * 10.0 ** (int(exponent) - len(mantissa.partition(".")[2]))
    whole = s == np.round(s)
    slack[whole] = np.minimum(slack[whole], 0.5)
    finest = slack[~whole].min() if (~whole).any() else 0.005
    return np.where(s == 0, finest, np.where(whole, np.minimum(slack, 0.025 * np.abs(s)), slack))


def _check_sigma(answer: _Answer, true: Floats, findings: list[str]) -> Floats | None:
    """σ with any recognised mistake put right, or None if they are simply wrong."""
    s, slack, true = answer.s, 2 * answer.sigma_slack, true[: len(answer.s)]
    order = np.argsort(-np.abs(s), kind="stable")

    def matches(expected: Floats) -> bool:
        return bool((np.abs(np.abs(s) - expected[np.argsort(order)]) <= slack).all())

    if (s < -slack).any():
        findings.append("A σ is negative. Make it positive and flip the sign of its uᵢ.")
    if (np.diff(np.abs(s)) > slack[1:]).any():
        findings.append("The σ are not in descending order. Sort them, with their vectors.")
    if matches(true):
        return s
    if matches(true**2):
        findings.append("Σ holds the eigenvalues λ of AᵀA. Take their square roots: σᵢ = √λᵢ.")
        return np.asarray(true[np.argsort(order)])
    wrong = np.flatnonzero(np.abs(np.abs(s[order]) - true) > slack[order])[:3]
    findings += [f"σ{i + 1} should be {true[i]:.6g}, not {s[order][i]:.6g}." for i in wrong]
    return None


def _check_basis(Q: Floats, part: str, name: str, slack: float, findings: list[str]) -> Floats:
    """Q with columns of unit length, noting those that were not, or not perpendicular."""
    lengths = np.linalg.norm(Q, axis=0)
    # Twice the worst case of rounding, which also admits digits that were cut off.
    reach = 2 * slack * np.abs(Q / np.where(lengths > 0, lengths, 1)).sum(axis=0) + slack
    off = np.abs(lengths - 1) > reach
    findings += [
        f"{part} {i + 1} of {name} has length {lengths[i]:.4g}, not 1. Scale it to unit length."
        for i in np.flatnonzero(off)[:3]
    ]
    Q = Q / np.where(off & (lengths > 0), lengths, 1.0)
    overlap = np.triu(Q.T @ Q, 1)
    findings += [
        f"{part}s {i + 1} and {j + 1} of {name} are not perpendicular: their dot product is "
        f"{overlap[i, j]:.3g}."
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
            return ["You gave V, not Vᵀ. Each vᵢ must be a row: transpose it."]
        if len(U) == U.shape[1] and holds(U.T, Vt).all():
            return ["You gave Uᵀ, not U. Each uᵢ must be a column: transpose it."]
    return [
        f"The sign of u{i + 1} or v{i + 1} is flipped on one side only. Flip both or neither."
        if flipped[i]
        else f"u{i + 1} and v{i + 1} do not belong together: Av{i + 1} is not σ{i + 1}u{i + 1}. "
        "Take each vᵢ from AᵀA, then uᵢ = Avᵢ/σᵢ."
        for i in np.flatnonzero(~fine)[:3]
    ]
