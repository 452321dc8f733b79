"""Practice problems whose answers are tidy enough to find by hand."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from svdcore.arrays import Floats, Mask

SIZES = {"2x2": (2, 2), "3x2": (3, 2), "2x3": (2, 3), "3x3": (3, 3)}
LARGEST_SEED = 999_999
_BATCH = 2000


class Level(NamedTuple):
    """Entries go up to `largest`, and each v is a whole vector of squared length up to `longest`.

    In a `degenerate` problem, a σ repeats, or with only two σ one may be zero.
    """

    largest: int
    longest: int
    degenerate: bool


LEVELS = {"easy": Level(3, 6, False), "medium": Level(5, 30, False), "hard": Level(4, 30, True)}


def practice_problem(size: str, level: str, seed: int) -> Floats:
    """A matrix of small whole numbers whose λ are whole, and whose AᵀA is not already diagonal.

    Links hold only the seed, so a change here changes the problems that teachers have sent.
    """
    wanted = LEVELS[level]
    # RandomState's stream is frozen, unlike that of numpy's newer generators.
    random = np.random.RandomState([seed, wanted.largest, *SIZES[size]])
    while True:
        batch = random.randint(-wanted.largest, wanted.largest + 1, (_BATCH, *SIZES[size]))
        for A in batch[_is_whole(np.linalg.eigvalsh(batch.transpose(0, 2, 1) @ batch))]:
            if _suits(A, wanted):
                return np.array(A, dtype=float)


def _is_whole(rows: NDArray[Any]) -> Mask:
    return np.asarray((np.abs(rows - np.round(rows)) < 1e-7).all(axis=-1))


def _suits(A: Floats, level: Level) -> bool:
    gram = A.T @ A
    values, vectors = np.linalg.eigh(gram)
    values = np.round(values)
    squares = values[-min(A.shape) :]
    has_zero, has_tie = squares[0] == 0, len(set(squares)) < len(squares)
    is_degenerate = has_tie or (has_zero and len(squares) == 2)
    # Any basis will do for a repeated λ, so only the others' vectors are judged.
    single = vectors.T[(values == values[:, None]).sum(axis=0) == 1]
    lengths = np.sqrt(np.arange(1, level.longest + 1))
    return bool(
        (is_degenerate if level.degenerate else not (has_zero or has_tie))
        and np.triu(gram, 1).any()
        and A.any(axis=0).all()
        and A.any(axis=1).all()
        and np.abs(A).max() >= level.largest - 1
        and all(_is_whole(np.outer(lengths, v)).any() for v in single)
    )
