"""Ax ≈ b through the SVD: how many solutions there are, and where to truncate a noisy one."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svdcore.arrays import EPS, Floats, frobenius, tail_norms
from svdcore.result import SVD
from svdcore.signs import leading_signs
from svdcore.teaching.eigen_route import completed

# Below this condition number no component amplifies noise enough to be worth dropping.
_WELL_CONDITIONED = 30
_FEWEST_NOISE_SAMPLES = 4


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """`coordinates` are uᵢᵀb up to the rank, and `unreachable` is the norm of the rest of b."""

    factors: SVD
    coordinates: Floats
    unreachable: float

    @property
    def rank(self) -> int:
        return len(self.coordinates)

    @cached_property
    def residual_norms(self) -> Floats:
        """‖Axₖ − b‖ for k = 0 … rank."""
        return tail_norms(self.coordinates, self.unreachable)

    @cached_property
    def solution_norms(self) -> Floats:
        """‖xₖ‖ for k = 0 … rank."""
        return np.hypot.accumulate(np.append(0.0, self.coordinates / self.factors.s[: self.rank]))

    @property
    def is_consistent(self) -> bool:
        """Whether Ax = b has a solution: what A cannot reach of b is no more than rounding."""
        size = float(self.residual_norms[0])
        reach = float(self.factors.s[0]) * float(self.solution_norms[-1])
        rounding = 8 * max(self.factors.shape) * EPS * (size + reach)
        # An x blown up by noise would excuse any residual.
        return self.unreachable <= min(rounding, math.sqrt(EPS) * size)

    @property
    def nullity(self) -> int:
        return self.factors.shape[1] - self.rank

    def null_space(self, most: int) -> Floats:
        """Up to `most` orthonormal solutions of Ax = 0, as columns."""
        V, end = self.factors.Vt.T, self.rank + min(most, self.nullity)
        basis = (V if end <= V.shape[1] else completed(V, end))[:, self.rank : end]
        return np.asarray(basis * leading_signs(basis.T))

    @cached_property
    def suggested_k(self) -> int:
        """The rank, unless the last components hold only noise that swamps x.

        A signal's |uᵢᵀb| fall along with σᵢ, and noise's stay level (the Picard condition).
        """
        m, s, norms = self.factors.shape[0], self.factors.s, self.solution_norms
        # Noise shows in the residual. If that has too few dimensions, borrow the last components.
        borrowed = max(0, max(_FEWEST_NOISE_SAMPLES, m // 4) - (m - self.rank))
        if self.rank <= borrowed or s[0] < _WELL_CONDITIONED * s[self.rank - 1]:
            return self.rank
        samples = m - self.rank + borrowed
        noise = self.residual_norms[self.rank - borrowed] / math.sqrt(samples)
        if noise == 0:
            return self.rank
        # As in Schwarz's criterion, a component must explain more than noise could by chance.
        price = max(4.0, 1.5 * math.log(m))
        with np.errstate(over="ignore"):
            costs = (self.residual_norms / noise) ** 2 + price * np.arange(self.rank + 1)
        k = int(np.argmin(costs))
        # Borrowed components may not be noise at all. Believe it only if the level stretch starts
        # well before them, and ask more growth of x the more of b would be given up.
        if not k or (borrowed and k > self.rank - borrowed - 2):
            return self.rank
        given_up = self.residual_norms[k] / self.residual_norms[0] if borrowed else 0.0
        if norms[-1] <= (1.2 + 30 * given_up) * norms[k]:
            return self.rank
        # With rows to spare this is a regression, whose small σ may only reflect its units.
        return k if borrowed or self.collinearity >= _WELL_CONDITIONED else self.rank

    @property
    def collinearity(self) -> float:
        """The condition number of the standardised columns, which no change of units alters."""
        kept = self.factors.truncate(self.rank)
        columns = kept.Vt * (kept.s / kept.s[0])[:, None]  # in the basis U, so not as long as A's
        ones = kept.U.sum(axis=0) / math.sqrt(len(kept.U))
        has_intercept = bool(ones @ ones > 1 - 1e-12)
        # This leaves them the lengths and angles that centring would.
        outside = 0.0 if has_intercept else math.sqrt(1 - ones @ ones)
        columns -= np.outer(ones, ones @ columns) / (1 + outside)
        lengths = np.linalg.norm(columns, axis=0)
        varying = lengths > max(kept.shape) * EPS
        s = np.linalg.svd(columns[:, varying] / lengths[varying], compute_uv=False)
        return float(s[0] / max(s[: self.rank - has_intercept][-1], EPS)) if s.size else 1.0


def least_squares(factors: SVD, b: Floats) -> LeastSquares:
    """`factors` holds every component of A."""
    U = factors.U[:, : factors.rank]
    coordinates = U.T @ b
    spans_everything = factors.rank == len(b)
    return LeastSquares(
        factors, coordinates, 0.0 if spans_everything else frobenius(b - U @ coordinates)
    )
