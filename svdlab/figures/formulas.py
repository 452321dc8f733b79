"""Matrices and numbers as LaTeX. Only numbers go in, never users' text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats
from svdlab.wording import number

CORNER = 8


@dataclass(frozen=True)
class Formulas:
    """Pieces that follow a `label`, and may wrap. `detail` is their longer version."""

    pieces: Sequence[str]
    detail: Sequence[str] = ()
    label: str = ""


Parts = Iterator[str | Formulas]


@dataclass(frozen=True)
class Step:
    """What both a page and a LaTeX document can set.

    Its messages hold all their maths, Greek letters included, as LaTeX between dollar signs.
    """

    title: str
    parts: list[str | Formulas]


def scalar(value: float, noise: float = 0.0, digits: int = 4) -> str:
    mantissa, _, exponent = number(value, digits, noise).partition("e")
    return (
        rf"{mantissa}{{\cdot}}10^{{{exponent}}}" if exponent else mantissa.replace("∞", r"\infty")
    )


def matrix(values: Floats) -> str:
    """A vector is set as a column. Of a large matrix, only the top left corner is shown."""
    values = values.reshape(len(values), -1)
    m, n = (size if size <= CORNER else 5 for size in values.shape)
    noise = 1e-13 * float(np.abs(values[:50, :50]).max())
    rows = [[scalar(value, noise) for value in row] for row in values[:m, :n]]
    if m < len(values):
        rows.append([r"\vdots"] * n)
    if n < values.shape[1]:
        rows = [[*row, r"\cdots" if index < m else r"\ddots"] for index, row in enumerate(rows)]
    return bracketed(rows)


def bracketed(cells: list[list[str]], row_end: str = r"\\", environment: str = "bmatrix") -> str:
    rows = row_end.join("&".join(row) for row in cells)
    return rf"\begin{{{environment}}}{rows}\end{{{environment}}}"


def with_commas(formulas: list[str]) -> list[str]:
    return [formula + "," for formula in formulas[:-1]] + formulas[-1:]


def sequence(values: Floats, noise: float = 0.0, most: int = 10) -> str:
    items = [scalar(value, noise, 6) for value in values[:most]]
    return r",\ ".join(items + [r"\ldots"] * (len(values) > most))


def shaped(name: str, rows: int, columns: int) -> str:
    return rf"\,\underset{{{rows}\times{columns}}}{{{name}\vphantom{{_k}}}}\,"


def sigma_matrix(s: Floats, shape: tuple[int, int]) -> str:
    """Σ as m×n, of which no more than the visible corner is ever built."""
    corner = np.zeros((min(shape[0], CORNER + 1), min(shape[1], CORNER + 1)))
    np.fill_diagonal(corner, s[: min(corner.shape)])
    return matrix(corner)
