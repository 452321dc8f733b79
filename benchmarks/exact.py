"""The slowest exact solution among seeded random matrices, steps and sympy's factors included."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np

from benchmarks.measure import report
from svdcore import InputError
from svdlab.exact.decomposition import decompose_exactly
from svdlab.exact.least_squares import solve_exactly
from svdlab.exact.notation import Notation
from svdlab.exact.symbolic import exact_svd
from svdlab.readers.answers import read_entries
from svdlab.studies.derivation.worked_solution import worked_solution

NARROW = [shape for n in range(1, 7) for shape in ((1, n), (n, 1), (2, n), (n, 2))]
LARGER = [(m, n) for m in range(3, 7) for n in range(3, 7)]
SEEDED = random.Random(0)


def whole(largest: int) -> str:
    return str(SEEDED.randint(-largest, largest))


def fraction() -> str:
    return f"{whole(99)}/{SEEDED.randint(1, 99)}"


def matrices(shapes: list[tuple[int, int]], entry: Callable[[], str]) -> Iterator[str]:
    for m, n in shapes * 3:
        yield "[" + "; ".join(" ".join(entry() for _ in range(n)) for _ in range(m)) + "]"


def splitting(count: int) -> Iterator[str]:
    """Three 2×2 blocks give quadratic factors, and a rational reflection hides the blocks."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        blocks = np.kron(np.eye(3, dtype=int), np.ones((2, 2), int)) * rng.integers(-9, 10, (6, 6))
        w = rng.integers(1, 4, 6)
        mirror = w @ w * np.eye(6, dtype=int) - 2 * np.outer(w, w)
        yield str((mirror[::-1] @ blocks @ mirror).tolist())


def measure(work: str, texts: Iterator[str]) -> None:
    seconds, answered = [], 0
    for text in texts:
        start = time.perf_counter()
        with suppress(InputError):
            worked_solution(decompose_exactly(read_entries(text)), Notation())
            exact_svd(text)
            answered += 1
        seconds.append(time.perf_counter() - start)
    result = f"{answered} of {len(seconds)} exact; slowest {max(seconds):.2f} s"
    report(f"exact SVD, {work}", result, "< 2 s", max(seconds) < 2)


def main() -> None:
    measure("the first, which imports sympy", iter(["[3 0; 4 5]"]))
    measure("one or two rows or columns, −9 to 9", matrices(NARROW, partial(whole, 9)))
    measure("the same, two-digit fractions", matrices(NARROW, fraction))
    measure("the same, 39-digit entries", matrices(NARROW, partial(whole, 10**39)))
    measure("3×3 to 6×6, −2 to 2", matrices(LARGER, partial(whole, 2)))
    measure("the same, 39-digit entries", matrices(LARGER, partial(whole, 10**39)))
    measure("dense 6×6 with three quadratic factors", splitting(20))

    rng = np.random.default_rng(0)
    A = rng.integers(-999, 1000, (8, 30)) / rng.integers(1, 80, (8, 30))
    start = time.perf_counter()
    solve_exactly(A, np.ones(8))
    seconds = time.perf_counter() - start
    report("exact least squares, 8×30 fractions", f"{seconds:.2f} s", "< 2 s", seconds < 2)


if __name__ == "__main__":
    main()
