"""The exact SVD from the eigenvectors of AᵀA, with everything found on the way."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from svdcore import InputError, svd
from svdcore.arrays import Floats
from svdcore.messages import msg
from svdlab.exact import linear
from svdlab.exact.linear import Orthogonalised, Reduction, Rows, Vector
from svdlab.exact.rationals import rational_rows
from svdlab.exact.surds import ONE, ZERO, Radical, Surd, over_root, rational_root, root

SHORT_SIDE, LONG_SIDE = 6, 8

# Coefficients, from the highest power down; the first is 1.
Polynomial = tuple[Fraction, ...]
Entries = Sequence[Sequence[Fraction | float]] | Floats


@dataclass(frozen=True)
class UnitVector:
    """`direction` over its length."""

    direction: Vector

    @cached_property
    def squared_length(self) -> Surd:
        return linear.dot(self.direction, self.direction)

    @cached_property
    def scale(self) -> Radical:
        return over_root(self.squared_length)

    @property
    def entries(self) -> list[Radical]:
        return [self.scale.times(entry) for entry in self.direction]


@dataclass(frozen=True)
class NullSpace:
    """A matrix's row reduction, and Gram–Schmidt on the solutions that it gives."""

    reduction: Reduction
    basis: tuple[Orthogonalised, ...]


@dataclass(frozen=True)
class Characteristic:
    """det(λI − gram) for gram = AᵀA, and its factors over the rationals with their powers."""

    gram: Rows
    polynomial: Polynomial
    factors: dict[Polynomial, int]


@dataclass(frozen=True)
class ExactSVD:
    """`eigenspaces` maps each λ of AᵀA, descending, to the null space of AᵀA − λI.

    `u` and `v` are the columns of the full U and V. `completion` is the null space of Aᵀ.
    """

    A: Rows
    characteristic: Characteristic
    eigenspaces: dict[Surd, NullSpace]
    completion: NullSpace
    u: list[UnitVector]
    v: list[UnitVector]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.u), len(self.v)

    @property
    def eigenvalues(self) -> list[Surd]:
        return [value for value, space in self.eigenspaces.items() for _ in space.basis]

    @property
    def rank(self) -> int:
        return sum(map(bool, self.eigenvalues))

    @property
    def sigma(self) -> list[list[Radical]]:
        """The m×n matrix Σ."""
        return [
            [root(value if i == j else ZERO) for j, value in enumerate(self.eigenvalues)]
            for i in range(len(self.u))
        ]

    def image(self, i: int) -> Vector:
        """A times the direction of vᵢ."""
        return linear.applied(self.A, self.v[i].direction)

    def term(self, i: int) -> Rows:
        """σᵢuᵢvᵢᵀ, which is Avᵢvᵢᵀ: the lengths' roots cancel."""
        row = linear.scaled(self.v[i].direction, ONE / self.v[i].squared_length)
        return tuple(linear.scaled(row, entry) for entry in self.image(i))


def exact_rows(entries: Entries) -> Rows:
    """Raises an InputError that says why, unless the matrix is small and rational."""
    m, n = len(entries), len(entries[0])
    if min(m, n) > SHORT_SIDE or max(m, n) > LONG_SIDE:
        raise InputError(
            msg(
                "Exact steps go up to {short}×{long} or {long}×{short}, and this matrix is "
                "{m:,}×{n:,}.",
                short=SHORT_SIDE,
                long=LONG_SIDE,
                m=m,
                n=n,
            )
        )
    return rational_rows(entries)


def decompose_exactly(entries: Entries) -> ExactSVD:
    """Raises an InputError that says why, if there is no readable exact form."""
    A = exact_rows(entries)
    found = characteristic(A)
    gram, factors = found.gram, found.factors
    if (degree := max(map(len, factors)) - 1) > 2:
        raise InputError(
            msg(
                "The characteristic polynomial of AᵀA has a factor of degree {degree} that does "
                "not split, so its roots cannot be written readably with square roots.",
                degree=degree,
            )
        )
    values = sorted((value for factor in factors for value in _roots(factor)), reverse=True)
    eigenspaces = {value: _null_space(linear.shifted(gram, value)) for value in values}
    completion = _null_space(linear.transposed(A))

    v = [step.direction for space in eigenspaces.values() for step in space.basis]
    images = [linear.applied(A, direction) for direction in v]
    u = [linear.whole(image) for image in images if any(image)]
    u += _signed_as_svd(A, len(u), [step.direction for step in completion.basis])
    columns = [[UnitVector(direction) for direction in side] for side in (u, v)]
    return ExactSVD(A, found, eigenspaces, completion, *columns)


def characteristic(A: Rows) -> Characteristic:
    import sympy

    def coefficients(polynomial: sympy.Poly) -> Polynomial:
        return tuple(Fraction(c.p, c.q) for c in polynomial.monic().all_coeffs())

    gram = linear.product(linear.transposed(A), A)
    polynomial = sympy.Matrix([[entry.rational_part for entry in row] for row in gram]).charpoly()
    factors = {coefficients(factor): power for factor, power in polynomial.factor_list()[1]}
    in_order = sorted(factors, key=lambda factor: (factor[-1] != 0, len(factor), factor))
    return Characteristic(gram, coefficients(polynomial), {key: factors[key] for key in in_order})


def _roots(factor: Polynomial) -> list[Surd]:
    if len(factor) == 2:
        return [Surd.of(-factor[1])]
    middle, reach = Surd.of(-factor[1] / 2), rational_root(factor[1] ** 2 / 4 - factor[2])
    return [middle + reach, middle - reach]


def _null_space(rows: Rows) -> NullSpace:
    reduction = linear.row_reduce(rows)
    return NullSpace(reduction, linear.gram_schmidt(reduction.null_space))


def _signed_as_svd(A: Rows, rank: int, directions: list[Vector]) -> list[Vector]:
    """The sign rule leaves open a u whose σ is zero, so take the sign that `svd` gave it."""
    rounded = svd(np.array([[float(entry) for entry in row] for row in A])).U.T[rank:]
    signed = list(directions)
    for i, partner in enumerate(rounded):
        own = linear.direction_of(directions[i])
        if partner @ own < -0.999 * np.linalg.norm(own):
            signed[i] = linear.scaled(directions[i], -ONE)
    return signed
