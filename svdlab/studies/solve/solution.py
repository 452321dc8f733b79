"""A system with its least-squares solution: what the page, the command and the files share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from svdcore import SVD, InputError
from svdcore.arrays import EPS, Floats, frobenius
from svdcore.messages import msg, plural, sentences
from svdcore.teaching.least_squares import LeastSquares, least_squares
from svdlab.advice import Advice
from svdlab.exact.least_squares import ExactSolution, solve_exactly
from svdlab.exact.linear import Vector
from svdlab.studies.solve.system import System
from svdlab.studies.solve.uneven import factor_system
from svdlab.wording import number, percent

# A wide matrix's whole null space would take the square of its width in memory.
_NULL_SPACE_CELLS = 1_000_000
_ILL_CONDITIONED = 1e10


class Fit(NamedTuple):
    """The solution from k components. Only the untruncated one can be `exact`."""

    k: int
    x: Floats
    fitted: Floats
    residuals: Floats
    exact: ExactSolution | None


@dataclass(frozen=True, eq=False)
class Solution:
    system: System
    problem: LeastSquares
    exact: ExactSolution | None
    doubts: list[str]

    @property
    def count(self) -> str:
        """Of the solutions of Ax = b: "none", "one" or "many"."""
        if any(self.exact.residuals) if self.exact else not self.problem.is_consistent:
            return "none"
        return "many" if self.problem.nullity else "one"

    def fit(self, k: int) -> Fit:
        A, b = self.system.A, self.system.b
        if self.exact and k == self.problem.rank:
            x, residuals = _floats(self.exact.x), _floats(self.exact.residuals)
            return Fit(k, x, A @ x, residuals, self.exact)
        x = self.problem.factors.solve(b, k)
        fitted = A @ x
        is_solved = k == self.problem.rank and self.problem.is_consistent
        return Fit(k, x, fitted, np.zeros(len(b)) if is_solved else b - fitted, None)

    def without_noise(self, fit: Fit) -> Floats:
        """x, with 0 for each entry whose whole part in Ax is below rounding."""
        A, b = self.system.A, self.system.b
        parts = np.abs(fit.x) * np.maximum(A.max(axis=0), -A.min(axis=0))
        return np.where(parts > 1e-14 * np.abs(b).max(), fit.x, 0.0)

    def null_space(self) -> Floats:
        """Orthonormal columns: all of them, unless A is very wide."""
        return self.problem.null_space(max(_NULL_SPACE_CELLS // self.system.A.shape[1], 5))

    def verdict(self, k: int) -> str:
        if k < self.problem.rank:
            return msg(
                "This x is truncated to {k} of {rank} components, so it is not the least-squares "
                "solution.",
                k=k,
                rank=self.problem.rank,
            )
        return {
            ("one", False): msg("Ax = b has exactly one solution."),
            ("many", True): msg(
                "Ax = b has infinitely many solutions. The pseudoinverse gives the shortest."
            ),
            ("none", False): msg(
                "Ax = b has no solution. One x comes closest: the least-squares solution."
            ),
            ("none", True): msg(
                "Ax = b has no solution, and infinitely many x come equally close. The "
                "pseudoinverse gives the shortest of them."
            ),
        }[self.count, self.problem.nullity > 0]

    def facts(self) -> str:
        factors, (m, n) = self.problem.factors, self.system.A.shape
        return msg(
            "A is {m:,}×{n:,}, with rank {rank:,} and condition number {condition}.",
            m=m,
            n=n,
            rank=factors.rank,
            condition=number(factors.condition, 3),
        )

    def fit_sentence(self, fit: Fit) -> str:
        b, residual = self.system.b, frobenius(fit.residuals)
        sizes = msg(
            "‖x‖ = {norm}, and the residual ‖b − Ax‖ = {residual}.",
            norm=number(frobenius(fit.x)),
            residual=number(residual),
        )
        dropped = plural(
            "k = {k} leaves out {count:,} component.",
            "k = {k} leaves out {count:,} components.",
            self.problem.rank - fit.k,
            k=fit.k,
        )
        spread, explained = frobenius(b - b.mean()), None
        if self.system.has_constant and 0 < residual < spread:
            share = percent(1 - (residual / spread) ** 2)
            explained = msg("The fit explains {share} of the variance of b (R²).", share=share)
        elif residual and self.system.lacks_intercept:
            explained = msg("With no intercept, the fit is forced through 0.")
        return sentences(dropped if fit.k < self.problem.rank else None, sizes, explained)

    def advice(self) -> str:
        problem, k = self.problem, self.problem.suggested_k
        if k == problem.rank:
            return msg(
                "Suggested k: {k}, the rank. No sign was found that noise in b swamps x.", k=k
            )
        return msg(
            "Suggested k: {k}. Past it |uᵢᵀb| is no more than noise, which the small σ blow up: "
            "‖x‖ grows from {kept} to {full} at k = {rank}.",
            k=k,
            rank=problem.rank,
            kept=number(problem.solution_norms[k], 3),
            full=number(problem.solution_norms[-1], 3),
        )


def solve(system: System) -> Solution:
    with np.errstate(over="ignore", invalid="ignore"):
        factors = factor_system(system.A)
        problem = least_squares(factors.of_A, system.b)
        if not np.isfinite(problem.solution_norms[-1] + problem.residual_norms[0]):
            raise InputError(msg("x would exceed 1.8e308, the largest float. Rescale A or b."))
    exact = solve_exactly(system.A, system.b)
    # Where rounding hides a σ, k could not count the exact answer's components.
    agrees = exact and len(exact.null_space) == problem.nullity
    return Solution(system, problem, exact if agrees else None, _doubts(problem, factors.evened))


def _doubts(problem: LeastSquares, evened: SVD) -> list[str]:
    """Units alone make a large condition number with no harm to x, so `evened` is judged."""
    if evened.rank > problem.rank:
        doubt = msg(
            "The columns differ so much in size that rounding hides part of A, and the "
            "rank is too low. Rescale or centre the largest columns."
        )
        return [Advice("rank-hidden", doubt)]
    condition = evened.s[0] / evened.s[evened.rank - 1] if evened.rank else 1.0
    if problem.suggested_k < problem.rank or condition <= _ILL_CONDITIONED:
        return []
    doubt = msg(
        "A is ill-conditioned: rounding alone may leave only {digits} right digits in x, "
        "and any noise in b fewer.",
        digits=max(int(-np.log10(EPS * condition)), 0),
    )
    return [Advice("ill-conditioned", doubt)]


def _floats(vector: Vector) -> Floats:
    return np.array([float(entry) for entry in vector])
