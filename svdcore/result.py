"""The factorisation A = U·diag(s)·Vt, and every figure that follows from it."""

import math
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from svdcore.arrays import EPS, Floats, as_floats, check_k, freeze, tail_norms
from svdcore.errors import InputError
from svdcore.messages import msg


@dataclass(frozen=True, eq=False)
class SVD:
    """A = U·diag(s)·Vt, with s descending and the arrays read-only.

    With r = len(s), U is m×r and Vt is r×n; in the full form they are m×m and n×n.
    A top-k or truncated result remembers what it left out, so that errors and
    energy still refer to A: `next_s` holds the further σ that are known, and
    `remainder` the Frobenius norm of everything after those.
    """

    U: Floats
    s: Floats
    Vt: Floats
    method: str = "LAPACK"
    next_s: Floats = field(default_factory=lambda: np.empty(0))
    remainder: float = 0.0
    converged: bool = True
    # The size of the error that A already had, such as rounding in the data before centring.
    _floor: float = field(default=0.0, repr=False)

    def __post_init__(self) -> None:
        freeze(self.U, self.s, self.Vt, self.next_s)

    @property
    def shape(self) -> tuple[int, int]:
        return self.U.shape[0], self.Vt.shape[1]

    @property
    def complete(self) -> bool:
        """Whether all min(m, n) components are held."""
        return len(self.s) == min(self.shape)

    @property
    def tolerance(self) -> float:
        """σ at or below this is rounding noise: LAPACK's backward error, or A's own."""
        return max(float(self.s.max(initial=0.0)) * (max(self.shape) * EPS), self._floor)

    @property
    def rank(self) -> int:
        """How many σ exceed `tolerance`: a lower bound on A's rank unless `rank_is_exact`."""
        return int(np.count_nonzero(self.s > self.tolerance))

    @property
    def rank_is_exact(self) -> bool:
        return self.complete or self.error(self.rank, "spectral") <= self.tolerance

    @property
    def condition(self) -> float:
        """σ₁ over the smallest σ; inf if A is rank-deficient. A lower bound if not `complete`."""
        if self.rank_is_exact and self.rank < min(self.shape):
            return math.inf
        return float(self.s[0] / self.s[-1]) if len(self.s) else 1.0

    def truncate(self, k: int) -> "SVD":
        """The first k components: U is m×k and Vt is k×n."""
        k = check_k(k, 0, len(self.s))
        left_out = np.concatenate([self.s[k:], self.next_s])
        return replace(self, U=self.U[:, :k], s=self.s[:k], Vt=self.Vt[:k], next_s=left_out)

    def reconstruct(self, k: int | None = None) -> Floats:
        """Aₖ, the best approximation of rank k. The default uses every component held."""
        k = len(self.s) if k is None else check_k(k, 0, len(self.s))
        return (self.U[:, :k] * self.s[:k]) @ self.Vt[:k]

    def pinv(self, k: int | None = None) -> Floats:
        """The n×m pseudoinverse of Aₖ. The default k is `rank`; a zero σ is never inverted.

        >>> from svdcore import svd
        >>> svd([[2, 0], [0, 4], [0, 0]]).pinv().tolist()
        [[0.5, 0.0, 0.0], [0.0, 0.25, 0.0]]
        """
        kept = self._invertible(k)
        return (kept.Vt.T / kept.s) @ kept.U.T

    def solve(self, b: ArrayLike, k: int | None = None) -> Floats:
        """The shortest x that minimises ‖Aₖx − b‖: `pinv(k) @ b`, without forming the inverse.

        b is a vector of length m, or a matrix with one such vector in each column.

        >>> from svdcore import svd
        >>> svd([[1, 1], [1, 1]]).solve([2, 4]).round(12).tolist()
        [1.5, 1.5]
        """
        kept = self._invertible(k)
        coordinates = kept.U.T @ _right_hand_side(b, self.shape[0])
        return kept.Vt.T @ (coordinates.T / kept.s).T

    def _invertible(self, k: int | None) -> "SVD":
        return self.truncate(self.rank if k is None else min(check_k(k, 0, len(self.s)), self.rank))

    def errors(self, norm: str | int = "fro") -> Floats:
        """‖A − Aₖ‖ for k = 0 … len(s), from the discarded σ. `norm`: "fro", or "spectral" or 2."""
        known = np.concatenate([self.s, self.next_s])
        if norm in ("spectral", 2, "2"):
            return np.append(known, 0.0)[: len(self.s) + 1]
        if norm != "fro":
            raise InputError(
                msg('norm is {norm!r}, but it must be "fro" or "spectral".', norm=norm)
            )
        if math.isnan(self.remainder):
            raise InputError(
                msg(
                    "This operator is too large to measure its Frobenius norm by products. "
                    'Use norm="spectral", or pass a dense or scipy sparse matrix.'
                )
            )
        return tail_norms(known, self.remainder)[: len(self.s) + 1]

    def error(self, k: int, norm: str | int = "fro") -> float:
        return float(self.errors(norm)[check_k(k, 0, len(self.s))])

    def energies(self) -> Floats:
        """The share of ‖A‖² that Aₖ keeps, for k = 0 … len(s). All ones for a zero matrix."""
        total = self.error(0)
        if total == 0:
            return np.ones(len(self.s) + 1)
        shares = np.minimum(np.append(0.0, np.cumsum((self.s / total) ** 2)), 1.0)
        return np.where(self.errors() <= self.tolerance, 1.0, shares)

    def energy(self, k: int) -> float:
        return float(self.energies()[check_k(k, 0, len(self.s))])


def _right_hand_side(b: ArrayLike, rows: int) -> Floats:
    values = as_floats(b, "b")
    if values.ndim not in (1, 2):
        raise InputError(
            msg("b has shape {shape}, but it must be a vector or a matrix.", shape=values.shape)
        )
    if len(values) != rows:
        raise InputError(
            msg(
                "b has length {length:,}, but it must have length {rows:,}: "
                "one value for each row of A.",
                length=len(values),
                rows=rows,
            )
        )
    if not np.isfinite(values).all():
        row = int(np.argwhere(~np.isfinite(values))[0, 0]) + 1
        raise InputError(
            msg("Row {row} of b is blank or not finite. Fill it, or remove that row.", row=row)
        )
    return values
