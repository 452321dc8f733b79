"""Exact numbers as LaTeX, in the part of it that both KaTeX and amsmath know."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Context

from svdlab.exact.decomposition import Polynomial, UnitVector
from svdlab.exact.linear import Pivoting
from svdlab.exact.surds import ONE, Radical, Surd, content, rational_root
from svdlab.figures import formulas

Exact = Surd | Radical

# In characters. A row of longer numbers could pass the greatest width that TeX can measure.
_LONGEST_NUMBER = 300
_DECIMAL_DIGITS = 5
_NESTED_ROOT = re.compile(r"sqrt\{[^}]*sqrt")


@dataclass(frozen=True)
class Notation:
    """With `decimals`, every number is rounded instead."""

    decimals: bool = False

    def number(self, value: Exact) -> str:
        value = value if isinstance(value, Radical) else Radical(value)
        if self.decimals:
            return _rounded(value)
        text = _radical(value)
        return text if len(text) <= _LONGEST_NUMBER else rf"({{\approx}}{_rounded(value)})"

    def factor(self, value: Exact) -> str:
        """A number that multiplies what follows it."""
        text = self.number(value)
        return {"1": "", "-1": "-"}.get(text, rf"\left({text}\right)" if _is_sum(text) else text)

    def matrix(self, rows: Iterable[Iterable[Exact]]) -> str:
        return spaced([[self.number(entry) for entry in row] for row in rows])

    def column(self, entries: Iterable[Exact]) -> str:
        return self.matrix([entry] for entry in entries)

    def unit_vector(self, vector: UnitVector, as_row: bool = False) -> str:
        entries: Sequence[Exact] = vector.entries if self.decimals else vector.direction
        scale = "" if self.decimals else self.factor(vector.scale)
        return scale + (self.matrix([entries]) if as_row else self.column(entries))

    def combination(self, terms: Iterable[tuple[Surd, str]]) -> str:
        """The sum of coefficient·symbol. An empty symbol makes a constant."""
        texts = [
            f"{self.factor(value)} {symbol}".lstrip() if symbol else self.number(value)
            for value, symbol in terms
            if value
        ]
        return _sum(texts)

    def polynomial(self, coefficients: Polynomial) -> str:
        powers = [raised(r"\lambda", power) for power in reversed(range(len(coefficients)))]
        return self.combination(zip(map(Surd.of, coefficients), powers, strict=True))

    def factored(self, factors: dict[Polynomial, int]) -> str:
        return "".join(
            raised(rf"\left({self.polynomial(factor)}\right)" if factor[-1] else r"\lambda", power)
            for factor, power in factors.items()
        )

    def row_operations(self, step: Pivoting) -> str:
        """An arrow that bears them, in the order in which they are done."""
        row = f"R_{step.row + 1}"
        lines = [rf"{row}\leftrightarrow R_{step.source + 1}"] * (step.source != step.row)
        lines += [self.combination([(ONE / step.pivot, row)])] * (step.pivot != ONE)
        lines += [
            self.combination([(ONE, f"R_{i + 1}"), (-multiple, row)])
            for i, multiple in step.multiples.items()
        ]
        return r"\xrightarrow{\substack{" + r"\\[2pt]".join(lines) + "}}"


def spaced(cells: list[list[str]], environment: str = "bmatrix") -> str:
    """With room between the rows for fractions, and more for those with a root in a root."""
    fractions = [cell for row in cells for cell in row if r"\frac" in cell]
    gap = "[9pt]" if any(_NESTED_ROOT.search(cell) for cell in fractions) else "[5pt]"
    return formulas.bracketed(cells, r"\\" + gap * bool(fractions), environment)


def raised(base: str, power: int) -> str:
    return {0: "", 1: base}.get(power, f"{base}^{{{power}}}")


def _rounded(value: Radical) -> str:
    """Through Decimal, as a long polynomial's coefficients can be past the range of a float."""
    rounded = Context(prec=_DECIMAL_DIGITS).plus(value.decimal).normalize()
    if -5 < rounded.adjusted() < _DECIMAL_DIGITS:
        return f"{rounded:f}"
    return rf"{rounded.scaleb(-rounded.adjusted())}{{\cdot}}10^{{{rounded.adjusted()}}}"


def _sum(terms: Sequence[str]) -> str:
    return "".join(term if term[0] == "-" else "+" + term for term in terms).lstrip("+") or "0"


def _is_sum(text: str) -> bool:
    """Whether a + or − stands between terms, outside all braces and brackets."""
    depth = 0
    for position, character in enumerate(text):
        depth += (character in "{(") - (character in "})")
        if character in "+-" and position and not depth:
            return True
    return False


def _whole_surd(value: Surd) -> str:
    """Whole coefficients, with a positive term first: √5 − 1."""
    return _sum(
        [
            str(q) if k == 1 else {1: "", -1: "-"}.get(int(q), str(q)) + rf"\sqrt{{{k}}}"
            for k, q in sorted(value.terms, key=lambda term: term[1] < 0)
        ]
    )


def _radical(value: Radical) -> str:
    if not value.outside:
        return "0"
    outside, inside = value.outside, value.inside
    if inside.is_rational and content([outside]).numerator % inside.rational_part == 0:
        outside, inside = outside / rational_root(inside.rational_part), ONE  # 3/(2√3) is √3/2
    denominator = content([outside]).denominator
    is_negative = all(q < 0 for _, q in outside.terms)
    top = _whole_surd(outside * Surd.of(-denominator if is_negative else denominator))
    bottom = str(denominator)
    if inside != ONE:
        beside = bottom if value.divides else top
        beside = rf"\left({beside}\right)" if _is_sum(beside) else "" if beside == "1" else beside
        rooted = rf"{beside}\sqrt{{{_whole_surd(inside)}}}"
        top, bottom = (top, rooted) if value.divides else (rooted, bottom)
    if bottom != "1":
        return "-" * is_negative + rf"\frac{{{top}}}{{{bottom}}}"
    return _whole_surd(outside) if inside == ONE else "-" * is_negative + top
