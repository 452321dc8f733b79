"""Exact linear algebra by the methods of a first course, keeping the steps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from svdcore.arrays import Floats
from svdcore.signs import leading_signs
from svdlab.exact.surds import ONE, ZERO, Surd, content

Vector = tuple[Surd, ...]
Rows = tuple[Vector, ...]


def dot(left: Vector, right: Vector) -> Surd:
    return sum((a * b for a, b in zip(left, right, strict=True) if a and b), ZERO)


def scaled(vector: Vector, factor: Surd) -> Vector:
    return tuple(entry * factor for entry in vector)


def plus(left: Vector, right: Vector) -> Vector:
    return tuple(a + b for a, b in zip(left, right, strict=True))


def minus(left: Vector, right: Vector) -> Vector:
    return tuple(a - b for a, b in zip(left, right, strict=True))


def transposed(rows: Iterable[Vector]) -> Rows:
    return tuple(zip(*rows, strict=True))


def applied(rows: Rows, vector: Vector) -> Vector:
    return tuple(dot(row, vector) for row in rows)


def product(left: Rows, right: Rows) -> Rows:
    columns = transposed(right)
    return tuple(applied(columns, row) for row in left)


def shifted(rows: Rows, value: Surd) -> Rows:
    """The matrix minus value·I."""
    return tuple((*row[:i], row[i] - value, *row[i + 1 :]) for i, row in enumerate(rows))


def direction_of(vector: Vector) -> Floats:
    """The vector in floats, with its largest entry ±1, so that none overflows."""
    entries = [entry.approximation for entry in vector]
    largest = max(map(abs, entries))
    return np.array([float(entry / largest) for entry in entries])


def whole(vector: Vector) -> Vector:
    """The positive multiple with the smallest whole coefficients."""
    return scaled(vector, Surd.of(1 / content(vector)))


def tidied(vector: Vector) -> Vector:
    """The multiple with the smallest whole coefficients that keeps to the sign rule of `svd`."""
    return scaled(whole(vector), Surd.of(int(leading_signs(direction_of(vector)[None])[0])))


@dataclass(frozen=True)
class Pivoting:
    """Row `source` moves up to `row` and is divided by `pivot`; the rest lose `multiples`."""

    row: int
    source: int
    pivot: Surd
    multiples: dict[int, Surd]
    outcome: Rows


@dataclass(frozen=True)
class Reduction:
    """Gauss–Jordan elimination. `pivots` are columns; `steps` omits those that change nothing."""

    start: Rows
    steps: tuple[Pivoting, ...]
    pivots: tuple[int, ...]

    @property
    def reduced(self) -> Rows:
        return self.steps[-1].outcome if self.steps else self.start

    @property
    def null_space(self) -> Rows:
        """One vector for each free variable, tidied."""
        width, leading = len(self.start[0]), dict(zip(self.pivots, self.reduced, strict=False))
        return tuple(
            tidied(
                tuple(
                    -leading[j][free] if j in leading else ONE if j == free else ZERO
                    for j in range(width)
                )
            )
            for free in range(width)
            if free not in leading
        )


def row_reduce(start: Rows) -> Reduction:
    rows, steps, pivots = start, [], list[int]()
    for column in range(len(start[0])):
        candidates = [i for i in range(len(pivots), len(rows)) if rows[i][column]]
        if not candidates:
            continue
        # As by hand, prefer a row that the division leaves without fractions.
        denominators = [
            content(scaled(rows[i], ONE / rows[i][column])).denominator for i in candidates
        ]
        source = candidates[denominators.index(min(denominators))]
        step = _pivoting(rows, len(pivots), source, column)
        if step.outcome != rows:
            steps.append(step)
        rows = step.outcome
        pivots.append(column)
    return Reduction(start, tuple(steps), tuple(pivots))


def _pivoting(before: Rows, row: int, source: int, column: int) -> Pivoting:
    rows, pivot = list(before), before[source][column]
    rows[source], rows[row] = before[row], scaled(before[source], ONE / pivot)
    multiples = {i: other[column] for i, other in enumerate(rows) if i != row and other[column]}
    for i, multiple in multiples.items():
        rows[i] = minus(rows[i], scaled(rows[row], multiple))
    return Pivoting(row, source, pivot, multiples, tuple(rows))


@dataclass(frozen=True)
class Orthogonalised:
    """`given` less its `shares` of the earlier directions leaves `remainder`, along `direction`."""

    given: Vector
    shares: Vector
    remainder: Vector
    direction: Vector


def gram_schmidt(vectors: Sequence[Vector]) -> tuple[Orthogonalised, ...]:
    done: list[Orthogonalised] = []
    for given in vectors:
        earlier = [step.direction for step in done]
        shares = tuple(dot(given, other) / dot(other, other) for other in earlier)
        remainder = minus(given, applied(transposed(earlier), shares)) if earlier else given
        done.append(Orthogonalised(given, shares, remainder, tidied(remainder)))
    return tuple(done)
