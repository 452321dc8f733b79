"""Typed numbers stay fractions while they are rational and short, and are floats otherwise."""

import math
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Self

from svdcore.errors import InputError
from svdcore.messages import msg

Number = Fraction | float

# No step works on longer integers than these, which bounds its time.
_EXACT_BITS = 512
_EXACT_DIGITS = 100


class Rounded(Fraction):
    """A decimal, or what was calculated from one. `error` is the most that it may be off by."""

    error: float

    def __new__(cls, value: Number, error: float) -> Self:
        rounded = super().__new__(cls, value)
        rounded.error = error
        return rounded


def error_of(number: Number) -> float:
    return number.error if isinstance(number, Rounded) else 0.0


def as_exact(number: Number) -> Number:
    return Fraction(number) if isinstance(number, Rounded) else number


def numeral(text: str) -> Number:
    """Digits, with an optional point and exponent. A decimal is good to half its last place.

    >>> [error_of(numeral(text)) for text in ("7", "0.7", "0.70", "7.1e3")]
    [0.0, 0.05, 0.005, 50.0]
    """
    value = _finite(float, text)
    if len(text) <= _EXACT_DIGITS and 10.0**-_EXACT_DIGITS < value < 10.0**_EXACT_DIGITS:
        value = Fraction(text)
    digits, _, exponent = text.lower().partition("e")
    places = len(digits.partition(".")[2])
    if not (places or exponent):
        return value or Fraction(0)
    return Rounded(value, float(f"0.{'0' * places}5e{exponent or 0}"))


def calculated(operation: Callable[..., Number], *operands: Number) -> Number:
    """The operation's result, with the error that its operands hand on to it."""
    value = _finite(operation, *operands)
    if math.isnan(value) or not any(map(error_of, operands)):
        return value
    error = 0.0
    for place, operand in enumerate(operands):
        if error_of(operand):
            moved: list[Number] = [float(other) for other in operands]
            moved[place] += math.copysign(error_of(operand), operand)
            with suppress(InputError):  # the value itself is sound
                error += abs(float(_finite(operation, *moved) - value))
    return Rounded(value, error)


def _finite(operation: Callable[..., Number], *operands: object) -> Number:
    """The operation's result, or a refusal if that is no finite number."""
    try:
        value = operation(*operands)
        too_large = math.isinf(value)
    except ZeroDivisionError:
        raise InputError(msg("It divides by zero.")) from None
    except OverflowError:
        too_large = True
    if too_large:
        raise InputError(msg("It is too large: numbers end at about 1e308."))
    return float(value) if isinstance(value, Fraction) and _bits(value) > _EXACT_BITS else value


def power(base: Number, exponent: Number) -> Number:
    if base < 0 and exponent % 1:
        raise InputError(msg("It takes the root of a negative number."))
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        rooted = square_root(base) if exponent.denominator == 2 else base
        if (
            exponent.denominator <= 2
            and isinstance(rooted, Fraction)
            and _bits(rooted) * abs(exponent.numerator) <= _EXACT_BITS
        ):
            return rooted**exponent.numerator
    return float(float(base) ** float(exponent))


def square_root(value: Number) -> Number:
    if value < 0:
        raise InputError(msg("It takes the root of a negative number."))
    if isinstance(value, Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return math.sqrt(value)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())
