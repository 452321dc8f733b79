"""Typed numbers stay fractions while they are rational and short, and are floats otherwise."""

import math
from collections.abc import Callable
from fractions import Fraction

from svdcore.errors import InputError
from svdcore.messages import msg

Number = Fraction | float

# No step works on longer integers than these, which bounds its time.
_EXACT_BITS = 512
_EXACT_DIGITS = 100


def numeral(text: str) -> Number:
    """Digits, with an optional point and exponent."""
    rounded = calculated(float, text)
    if len(text) > _EXACT_DIGITS or not 10.0**-_EXACT_DIGITS < rounded < 10.0**_EXACT_DIGITS:
        return rounded or Fraction(0)
    return Fraction(text)


def calculated(operation: Callable[..., Number], *operands: object) -> Number:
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
