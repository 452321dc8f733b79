"""Numbers made of square roots: sums such as (3 + √5)/2, and their own roots."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

# Enough to find every square factor of a number below 1e14. A longer one may keep some.
_LARGEST_DIVISOR = 50_000
# Bits after the point. The last is more than the longest entries allowed can cancel.
_PRECISIONS = (128, 1024, 4096, 32768)


@dataclass(frozen=True)
class Surd:
    """The sum of q·√k over its (k, q) terms, with k ascending and no q zero."""

    terms: tuple[tuple[int, Fraction], ...] = ()

    @staticmethod
    def of(value: Fraction | int) -> "Surd":
        return _collected([(1, Fraction(value))])

    @property
    def is_rational(self) -> bool:
        return all(k == 1 for k, _ in self.terms)

    @property
    def rational_part(self) -> Fraction:
        return dict(self.terms).get(1, Fraction(0))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __neg__(self) -> "Surd":
        return Surd(tuple((k, -q) for k, q in self.terms))

    def __add__(self, other: "Surd") -> "Surd":
        return _collected(self.terms + other.terms)

    def __lt__(self, other: "Surd") -> bool:
        return (self - other).approximation < 0

    def __sub__(self, other: "Surd") -> "Surd":
        return self + -other

    def __mul__(self, other: "Surd") -> "Surd":
        return _collected(
            (j * k // (shared := math.gcd(j, k)) ** 2, p * q * shared)
            for j, p in self.terms
            for k, q in other.terms
        )

    def __truediv__(self, other: "Surd") -> "Surd":
        """The divisor has at most two terms."""
        return self * other.conjugate * Surd.of(1 / other.norm)

    @property
    def conjugate(self) -> "Surd":
        return Surd(self.terms[:1]) - Surd(self.terms[1:])

    @property
    def norm(self) -> Fraction:
        """Of at most two terms: the product with the conjugate, which is rational."""
        return (self * self.conjugate).rational_part

    @property
    def approximation(self) -> Fraction:
        """Right to more digits than a float holds, even if the terms nearly cancel."""
        for bits in _PRECISIONS:
            total = sum((q * math.isqrt(k << 2 * bits) for k, q in self.terms), Fraction(0))
            if abs(total) >= sum(abs(q) for _, q in self.terms) * 2**64:
                break
        return total / (1 << bits)

    def __float__(self) -> float:
        return float(self.approximation)


ZERO, ONE = Surd(), Surd(((1, Fraction(1)),))


def _collected(terms: Iterable[tuple[int, Fraction]]) -> Surd:
    sums: dict[int, Fraction] = {}
    for k, q in terms:
        sums[k] = sums[k] + q if k in sums else q
    return Surd(tuple(sorted((k, q) for k, q in sums.items() if q)))


def content(numbers: Iterable[Surd]) -> Fraction:
    """The largest fraction that leaves whole coefficients when the numbers are divided by it."""
    coefficients = [q for number in numbers for _, q in number.terms] or [Fraction(1)]
    return Fraction(
        math.gcd(*(q.numerator for q in coefficients)),
        math.lcm(*(q.denominator for q in coefficients)),
    )


def rational_root(value: Fraction) -> Surd:
    """
    >>> rational_root(Fraction(45, 4)).terms
    ((5, Fraction(3, 2)),)
    """
    if not value:
        return ZERO
    top, top_rest = _square_part(value.numerator)
    bottom, bottom_rest = _square_part(value.denominator)
    return Surd(((top_rest * bottom_rest, Fraction(top, bottom * bottom_rest)),))


@lru_cache(maxsize=256)
def _square_part(number: int) -> tuple[int, int]:
    """(a, b) with number = a²·b."""
    outside = inside = 1
    for divisor in range(2, _LARGEST_DIVISOR):
        # What is left then has two prime factors at most, so it is a square or has none in it.
        if divisor**3 > number:
            break
        while number % divisor == 0:
            number //= divisor
            if inside % divisor:
                inside *= divisor
            else:
                outside, inside = outside * divisor, inside // divisor
    root = math.isqrt(number)
    return (outside * root, inside) if root * root == number else (outside, inside * number)


@dataclass(frozen=True)
class Radical:
    """outside·√inside, or outside/√inside if `divides`. Build one by `root` or `over_root`."""

    outside: Surd
    inside: Surd = ONE
    divides: bool = False

    def times(self, factor: Surd) -> "Radical":
        return Radical(self.outside * factor, self.inside, self.divides)

    @property
    def decimal(self) -> Decimal:
        outside, inside = (
            Decimal(part.numerator) / part.denominator
            for part in (self.outside.approximation, self.inside.approximation)
        )
        return outside / inside.sqrt() if self.divides else outside * inside.sqrt()

    def __float__(self) -> float:
        return float(self.decimal)


def root(value: Surd) -> Radical:
    """√value in its simplest form, for value = a + b√d ≥ 0."""
    if value.is_rational:
        return Radical(rational_root(value.rational_part))
    if denested := _denested(value):
        return Radical(denested)
    [(rest, outside)] = rational_root(content([value])).terms
    return Radical(Surd.of(outside), value / Surd.of(content([value]) / rest))


def over_root(value: Surd) -> Radical:
    """1/√value, with the root left under the line as textbooks do."""
    found = root(value)
    if len(found.outside.terms) == 1 and found.inside == ONE:
        [(k, q)] = found.outside.terms
        return Radical(Surd.of(1 / q), Surd.of(k), divides=True)
    return Radical(ONE / found.outside, found.inside, divides=True)


def _denested(value: Surd) -> Surd | None:
    """√(a ± b√d) = √((a + n)/2) ± √((a − n)/2), where n = √(a² − b²d) is rational."""
    norm = value.norm
    if norm < 0:
        return None
    n = Fraction(math.isqrt(norm.numerator), math.isqrt(norm.denominator))
    if n * n != norm:
        return None
    larger, smaller = (rational_root((value.rational_part + side) / 2) for side in (n, -n))
    return larger + smaller if value.terms[-1][1] > 0 else larger - smaller
