r"""The grammar of one entry. It calculates as it reads, and never evaluates code.

sum     = product {("+" | "-") product}
product = signed {("*" | "/" | " ") signed}
signed  = {"+" | "-"} power {power}          2√3 is one factor, so 1/2√3 is 1/(2√3)
power   = atom ["^" {"+" | "-"} power]
atom    = number | name | "(" sum ")" | "√" atom | "\sqrt" group | "\frac" group group
"""

import math
import operator
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum, auto
from fractions import Fraction

from svdcore.errors import InputError, message_of
from svdcore.messages import msg, sentences
from svdlab.readers.typed.arithmetic import (
    Number,
    as_exact,
    calculated,
    numeral,
    power,
    square_root,
)
from svdlab.wording import quoted

DEEPEST = 40
LONGEST_ENTRY = 1000
# A few seconds' work. The plain numbers of a long text are not calculated, so they do not count.
MOST_ENTRIES = 100_000
NUMERAL = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?+"
NAMES: dict[str, Number] = {
    "pi": math.pi,
    "true": Fraction(1),
    "false": Fraction(0),
    **dict.fromkeys(["nan", "na", "none", "null"], math.nan),
}

_CHARACTERS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    **dict.fromkeys(map(ord, "−–—‐‑‒"), ord("-")),
    **dict.fromkeys(map(ord, "×·⋅∙∗"), ord("*")),
    **dict.fromkeys(map(ord, "÷⁄∕"), ord("/")),
    **dict.fromkeys(map(ord, "\u00a0\u2009\u202f\u3000"), ord(" ")),
    **dict.fromkeys(map(ord, "\r\u200b\u200e\u200f\ufeff")),
    ord("、"): ord(","),
    ord("’"): ord("'"),
}
_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_DISPLAYS = "equation|displaymath|math|align|aligned|flalign|eqnarray|gather|gathered|split|center"
_YEN_COMMAND = re.compile("[¥￥](?:begin|[dt]?frac|sqrt)")
# (what the text must hold for the pattern to be worth a search, pattern, plain spelling)
_SPELLINGS = [
    ("\\", r"(\\\\)|\\(?:left|right|[bB]igg?[lr]?|displaystyle|!)(?![a-z])", r"\1"),
    ("\\", r"\\(?:h?phantom|label|tag\*?)\{[^{}]*\}|\\no(?:number|tag)", ""),
    ("\\", rf"\\(?:begin|end) *\{{(?:{_DISPLAYS})\*?\}}", ""),
    ("\\", r"\^\{?(?:\\top|\\intercal|\\(?:math|text)[a-z]* ?(?:T|\{T\}))\}?", "^T"),
    ("\\", r"(\\\\)|\\(?:[,;: ]|q?quad)|~", r"\1 "),
    ("\\", r"\\(?:cdot|times)(?![a-z])", "*"),
    ("\\", r"\\div(?![a-z])", "/"),
    ("\\", r"\\[dtc]frac", r"\\frac"),
    ("\\", r"\\pi(?![a-z])", "pi"),
    ("π", "π", "pi"),
    ("ー", "(?<![ぁ-ヿ])ー", "-"),  # what the minus key gives in Japanese input
    ("σ", r"σ_?[0-9₁-₉] *= *", ""),
    ("p", r"\b(?:np|numpy|sp|sympy)\.", ""),
    ("math.", r"\bmath\.", ""),
    ("matrix(", r"""matrix\(["']([^"']*)["']\)""", r"[\1]"),
    ("*^", r"\*\^", "e"),
    ("**", r"\*\*", "^"),
]

_NUMERAL = re.compile(NUMERAL)
_DIGIT = re.compile(r" *([0-9])")
_NAME = re.compile(r"[^\W\d_]+")
_SPACE = re.compile(" *")
_SIGN = re.compile(r" *([-+]) *")
# As in MATLAB, "1 - 2" and "1-2" are differences, but "1 -2" is two entries.
_BINARY_SIGN = re.compile(r"(?: +(?=[-+] ))?([-+]) *")
_TIMES = re.compile(r" *\.?([*/]) *")
_RAISED = re.compile(r" *\.?\^ *")
_PERCENT = re.compile("%")
_ROOT = re.compile(r"(?:√|sqrt) *", re.IGNORECASE)
_LATEX_ROOT = re.compile(r"\\sqrt *")
_LATEX_FRACTION = re.compile(r"\\frac *")
_FACTOR_AHEAD = r"(?=[(√]|sqrt|pi|\\sqrt|\\frac)"
_TOUCHING_FACTOR = re.compile(_FACTOR_AHEAD, re.IGNORECASE)
_SPACED_FACTOR = re.compile(" +" + _FACTOR_AHEAD, re.IGNORECASE)
_OPENING = re.compile(r"[({]|(?<=[Ss]qrt)\[")
_CLOSING = {"(": re.compile(r" *\)"), "{": re.compile(r" *\}"), "[": re.compile(r" *\]")}
# In a table, 2020-01-02, 1/2/2020 and 18-24 are not sums: only these cells are maths.
_MATHS_CELL = re.compile(
    r"[-+]?[0-9.]+ ?[/÷] ?[-+]?[0-9.]+$|.*(?:sqrt|√|\^|×10|\\d?frac)", re.IGNORECASE
)


class Spaces(Enum):
    """What a space between two values means."""

    SEPARATE = auto()  # [2 √3] has two entries
    MULTIPLY = auto()  # [2 √3, 1] has two as well, and [2 -3, 1] has three
    NOTHING = auto()  # inside brackets, and between LaTeX's &


def plain_spelling(text: str) -> str:
    """One spelling for each symbol."""
    if not text.isascii() or "\r" in text:
        text = re.sub(
            "⁻?[⁰¹²³⁴-⁹]+",
            lambda found: f"^({found[0].translate(_SUPERSCRIPTS)})",
            text.translate(_CHARACTERS),
        )
        text = re.sub("[¼-¾⅓-⅞]", _vulgar_fraction, text)
        if _YEN_COMMAND.search(text):  # a Japanese keyboard's backslash
            text = re.sub("[¥￥]", r"\\", text)
    for mark, pattern, plain in _SPELLINGS:
        if mark in text:
            text = re.sub(pattern, plain, text)
    return text


def _vulgar_fraction(found: re.Match[str]) -> str:
    r"""As \frac, which is refused after a digit: 1½ must not become 1·(1/2)."""
    return r"\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", found[0]).split("⁄"))


def read_entry(text: str) -> float:
    """
    >>> read_entry("(1 + √9) / 2^3")
    0.5
    """
    try:
        return float(whole_entry(plain_spelling(text)))
    except InputError as error:
        refusal = msg("{entry} cannot be read.", entry=quoted(text))
        raise InputError(sentences(refusal, message_of(error))) from None


def maths_in_cell(cell: str) -> float | None:
    """The value of a table's cell that holds a fraction, a root or a power."""
    if len(cell) > LONGEST_ENTRY or not _MATHS_CELL.match(cell):
        return None
    try:
        return float(whole_entry(plain_spelling(cell)))
    except InputError:
        return None


def whole_entry(text: str, *, is_factor: bool = False) -> Number:
    """`text` is in its plain spelling. A refusal gives the reason alone.

    A factor is no sum: in 1 + 2·A, only the 2 multiplies A.
    """
    cursor = Cursor(" ".join(text.split()))
    value = cursor.product(Spaces.NOTHING) if is_factor else cursor.entry(Spaces.NOTHING)
    if not cursor.finished:
        raise unreadable()
    return value


def unreadable() -> InputError:
    return InputError(msg("Write a number, such as -2, 0.5, 1/3 or (1 + sqrt(5))/2."))


class Cursor:
    """A place in a text, which moves past whatever is read."""

    def __init__(self, text: str, position: int = 0) -> None:
        self.text, self.position = text, position
        self._entry_start, self._entries, self._depth = position, 0, 0

    @property
    def finished(self) -> bool:
        return self.position == len(self.text)

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self.text, self.position)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.sees(pattern):
            self.position = found.end()
        return found

    def entry(self, spaces: Spaces) -> Number:
        self._entry_start, self._entries = self.position, self._entries + 1
        if self._entries > MOST_ENTRIES:
            raise InputError(
                msg(
                    "At most {most:,} entries are calculated. Write plain numbers, or use CSV.",
                    most=MOST_ENTRIES,
                )
            )
        return self._sum(spaces)

    def _sum(self, spaces: Spaces) -> Number:
        value = self.product(spaces)
        while sign := self.take(_SIGN if spaces is Spaces.NOTHING else _BINARY_SIGN):
            operation = operator.add if sign[1] == "+" else operator.sub
            value = calculated(operation, value, self.product(spaces))
        return value

    def product(self, spaces: Spaces) -> Number:
        value = self._signed()
        while True:
            if times := self.take(_TIMES):
                operation = operator.mul if times[1] == "*" else operator.truediv
                value = calculated(operation, value, self._signed(divisor=times[1] == "/"))
            elif spaces is not Spaces.SEPARATE and self.take(_SPACED_FACTOR):
                value = calculated(operator.mul, value, self._signed())
            else:
                return value

    def _signed(self, divisor: bool = False) -> Number:
        value = self._with_sign(self._power)
        while self.sees(_TOUCHING_FACTOR):
            if divisor and self.sees(_OPENING):
                raise InputError(msg("It could mean two things. Add brackets or a *."))
            value = calculated(operator.mul, value, self._power())
        return value

    def _with_sign(self, read: Callable[[], Number]) -> Number:
        signs = "".join(sign[1] for sign in iter(lambda: self.take(_SIGN), None))
        return calculated(operator.neg, read()) if signs.count("-") % 2 else read()

    def _power(self) -> Number:
        with self._nested():
            base = self._atom()
            if self.take(_RAISED):
                return calculated(power, base, as_exact(self._with_sign(self._power)))
            return base

    def _atom(self) -> Number:
        if digits := self.take(_NUMERAL):
            if self.sees(_LATEX_FRACTION):  # 2½ or 2·½
                raise InputError(msg("It could mean two things. Add brackets or a *."))
            value = numeral(digits[0])
            return calculated(operator.truediv, value, 100) if self.take(_PERCENT) else value
        if bracket := self.take(_OPENING):
            self.take(_SPACE)
            value = self._sum(Spaces.NOTHING)
            if not self.take(_CLOSING[bracket[0]]):
                raise InputError(msg("A bracket is not closed where it should be."))
            return value
        if self.take(_ROOT):
            with self._nested():
                return calculated(square_root, self._with_sign(self._atom))
        if self.take(_LATEX_ROOT):
            return calculated(square_root, self._group())
        if self.take(_LATEX_FRACTION):
            return calculated(operator.truediv, self._group(), self._group())
        if not (name := self.take(_NAME)):
            raise unreadable()
        if name[0].lower() not in NAMES:
            raise InputError(
                msg(
                    "{name} is not known. Use numbers, + − × ÷ ^, brackets and sqrt.",
                    name=quoted(name[0]),
                )
            )
        return NAMES[name[0].lower()]

    def _group(self) -> Number:
        r"""LaTeX takes a single digit as an argument: \frac12 is a half."""
        if digit := self.take(_DIGIT):
            return Fraction(digit[1])
        self.take(_SPACE)
        with self._nested():
            return self._atom()

    @contextmanager
    def _nested(self) -> Iterator[None]:
        if self._depth == DEEPEST or self.position - self._entry_start > LONGEST_ENTRY:
            raise InputError(msg("It is too long, or nested too deeply. Simplify it."))
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
