"""Sparse products shared among threads, since scipy's own use one core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import iadd
from typing import Any, NamedTuple, TypeVar

import numpy as np

from svdcore.arrays import Floats

# On fewer stored entries than this, a thread costs more to start than it saves.
_ENTRIES_PER_THREAD = 1_000_000

_Part = TypeVar("_Part")
_share: int | None = None


def set_share(threads: int | None) -> None:
    """The most threads that one product may use. None: as many as BLAS starts with."""
    global _share
    _share = threads


def share() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = (os.environ.get(name, "") for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"))
    return _share or min([cores or 1, *(int(n) or 1 for n in asked if n.isdecimal())])


def each(job: Callable[[_Part], Floats], parts: Sequence[_Part]) -> list[Floats]:
    """One thread for each part. The calling thread takes the first."""
    with ThreadPoolExecutor(len(parts)) as pool:
        others = pool.map(job, parts[1:])
        return [job(parts[0]), *others]


class _Band(NamedTuple):
    rows: slice
    matrix: Any
    transposed: Any


@dataclass(frozen=True, eq=False)
class _Banded:
    """A CSR matrix, or its transpose, cut into runs of rows: one for each thread."""

    shape: tuple[int, ...]
    bands: list[_Band]
    is_transposed: bool = False

    @property
    def T(self) -> "_Banded":
        return _Banded(self.shape[::-1], self.bands, not self.is_transposed)

    def __matmul__(self, other: Floats) -> Floats:
        if self.is_transposed:
            return reduce(iadd, each(lambda band: band.transposed @ other[band.rows], self.bands))
        return np.concatenate(each(lambda band: band.matrix @ other, self.bands))


def threaded(A: Any) -> Any:
    """A large scipy matrix as an operator whose products use threads; anything else as it is."""
    count = min(share(), getattr(A, "nnz", 0) // _ENTRIES_PER_THREAD)
    if count < 2 or not hasattr(A, "tocsr"):
        return A
    if A.format == "csc":
        return threaded(A.T).T
    A = A.tocsr()
    cuts = np.searchsorted(A.indptr, np.arange(1, count) * (A.nnz // count)).tolist()
    edges = sorted({0, *cuts, A.shape[0]})
    return _Banded(A.shape, [_band(A, slice(*run)) for run in pairwise(edges)])


def _band(A: Any, rows: slice) -> _Band:
    # Slicing, transposing and the constructor would each copy the entries; this shares them.
    empty = type(A)((rows.stop - rows.start, A.shape[1]), dtype=A.dtype)
    band = _Band(rows, empty, empty.T)
    starts = A.indptr[rows.start : rows.stop + 1]
    entries = slice(starts[0], starts[-1])
    for view in band.matrix, band.transposed:
        view.data, view.indices, view.indptr = (
            A.data[entries],
            A.indices[entries],
            starts - starts[0],
        )
    return band
