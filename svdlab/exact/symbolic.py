"""`exact_svd`: the exact factors as sympy matrices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from svdlab.exact.decomposition import ExactSVD, decompose_exactly
from svdlab.exact.surds import ONE, Radical, Surd, over_root, root
from svdlab.readers.answers import read_entries

if TYPE_CHECKING:
    import sympy


@dataclass(frozen=True)
class ExactFactors:
    """A = U·S·Vt, with U m×m, S m×n and Vt n×n."""

    U: "sympy.Matrix"
    S: "sympy.Matrix"
    Vt: "sympy.Matrix"


def exact_svd(text: str) -> ExactFactors:
    """The full SVD of a small typed matrix of whole numbers or fractions, without rounding.

    σ descend, and signs are those of `svdcore.svd`. If no readable exact form exists, an
    InputError says why. The text is never evaluated as code.

    >>> exact_svd("[3 0; 4 5]").S
    Matrix([
    [3*sqrt(5),       0],
    [        0, sqrt(5)]])
    """
    found = decompose_exactly(read_entries(text))
    import sympy

    return ExactFactors(
        U=sympy.Matrix([_left_vector(found, i) for i in range(len(found.u))]).T,
        S=sympy.Matrix([list(map(_radical, row)) for row in found.sigma]),
        Vt=sympy.Matrix([list(map(_radical, v.entries)) for v in found.v]),
    )


def _left_vector(found: ExactSVD, i: int) -> "list[sympy.Expr]":
    if i >= found.rank or found.u[i].scale.inside.is_rational:
        return list(map(_radical, found.u[i].entries))
    # Written as Av/σ, its nested roots are those of σ and v, and sympy sees them cancel.
    over_sigma = over_root(found.eigenvalues[i])
    scale = found.v[i].scale.times(over_sigma.outside)
    nested = _radical(Radical(ONE, over_sigma.inside, divides=True))
    return [_radical(scale.times(entry)) * nested for entry in found.image(i)]


def _radical(value: Radical) -> "sympy.Expr":
    import sympy

    if value.inside.is_rational:
        inside = root(value.inside).outside
        return _surd(value.outside / inside if value.divides else value.outside * inside)
    # It is already in its simplest form, which sympy would spend long on confirming.
    exponent = sympy.Rational(-1 if value.divides else 1, 2)
    return _surd(value.outside) * sympy.Pow(_surd(value.inside), exponent, evaluate=False)


def _surd(value: Surd) -> "sympy.Expr":
    import sympy

    return sympy.Add(*(sympy.Rational(q) * sympy.sqrt(k) for k, q in value.terms))
