"""Both error rates of Check my answer, on seeded answers that are right or have one slip."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.measure import report
from svdcore.arrays import Floats
from svdlab.studies.derivation.study import mark

ANSWERS = 3000


class Answer(NamedTuple):
    A: Floats
    U: Floats
    S: Floats
    Vt: Floats
    places: int

    def typed(self) -> list[str]:
        return [
            "\n".join(" ".join(f"{x:.{self.places}f}" for x in row) for row in factor)
            for factor in (self.U, self.S, self.Vt)
        ]


def right_answers(count: int, seed: int = 0) -> Iterator[Answer]:
    """Turning the matrix first makes LAPACK pick other signs, and other bases for tied σ."""
    rng = np.random.default_rng(seed)
    while count:
        largest = rng.choice([1, 3, 9])
        A = rng.integers(-largest, largest + 1, rng.integers(2, 5, 2)).astype(float)
        if A.any():
            P, Q = (np.linalg.qr(rng.standard_normal((side, side)))[0] for side in A.shape)
            U, s, Vt = np.linalg.svd(P @ A @ Q, full_matrices=bool(rng.integers(2)))
            S = np.zeros((U.shape[1], len(Vt)))
            np.fill_diagonal(S, s)
            yield Answer(A, P.T @ U, S, Vt @ Q.T, int(rng.choice([2, 3, 4, 12])))
            count -= 1


def _flip_one_u(answer: Answer) -> Answer:
    signs = np.ones(answer.U.shape[1])
    signs[np.linalg.matrix_rank(answer.A) - 1] = -1  # the smallest σ hides it best
    return answer._replace(U=answer.U * signs)


def _flip_one_entry(answer: Answer) -> Answer:
    Vt = answer.Vt.copy()
    Vt[0, np.abs(Vt[0]).argmax()] *= -1
    return answer._replace(Vt=Vt)


def _mistype(factor: str) -> Callable[[Answer], Answer]:
    def slip(answer: Answer) -> Answer:
        values = getattr(answer, factor).copy()
        values[0, 0] += 2 * 10.0 ** -min(answer.places, 4)
        return answer._replace(**{factor: values})

    return slip


SLIPS: dict[str, Callable[[Answer], Answer]] = {
    "one u flipped": _flip_one_u,
    "one sign in v": _flip_one_entry,
    "σ₁ two off in its last place": _mistype("S"),
    "u₁ two off in a last place": _mistype("U"),
    "Σ too large": lambda answer: answer._replace(S=np.pad(answer.S, (0, 1))),
    "u₁ twice as long": lambda answer: answer._replace(
        U=answer.U * np.r_[2, np.ones(answer.U.shape[1] - 1)]
    ),
}


def is_passed(answer: Answer) -> bool:
    return mark(answer.A, *answer.typed()).correct


def main() -> None:
    refused = sum(not is_passed(answer) for answer in right_answers(ANSWERS))
    report("right answers refused", f"{refused} of {ANSWERS:,}")
    each = ANSWERS // len(SLIPS)
    for seed, (name, slip) in enumerate(SLIPS.items(), 1):
        passed = sum(is_passed(slip(answer)) for answer in right_answers(each, seed))
        report(f"passed with {name}", f"{passed} of {each}")


if __name__ == "__main__":
    main()
