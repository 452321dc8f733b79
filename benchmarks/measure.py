"""Timing, test matrices and the result rows that every benchmark prints."""

import os
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from svdcore.arrays import Floats


def best_times(*jobs: Callable[[], object], repeats: int = 5) -> list[float]:
    """The best time of each job, interleaved so that a busy spell hits all alike."""
    best = [np.inf] * len(jobs)
    for _ in range(repeats):
        for index, job in enumerate(jobs):
            # numpy and scipy each have a BLAS whose threads spin for a moment after a call.
            time.sleep(0.15)
            start = time.perf_counter()
            job()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def peak_bytes(job: Callable[[], object]) -> int:
    """The peak of what Python and numpy allocate while `job` runs."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def planted(m: int, n: int, spectrum: Floats | None = None, seed: int = 0) -> Floats:
    """A matrix with random singular vectors; σᵢ = 1/i unless a spectrum is given."""
    rng, r = np.random.default_rng(seed), min(m, n)
    U, V = (np.linalg.qr(rng.standard_normal((size, r)))[0] for size in (m, n))
    return np.asarray((U * (1 / np.arange(1, r + 1) if spectrum is None else spectrum)) @ V.T)


def zipf_counts(m: int, n: int, draws: int, groups: int = 12, seed: int = 0) -> Any:
    """Sparse counts. Three draws in ten follow the order of popularity of the row's own group."""
    import scipy.sparse

    rng, odds = np.random.default_rng(seed), 1 / np.arange(1, n + 1)
    ranks = rng.choice(n, (m, draws), p=odds / odds.sum())
    orders = np.array([rng.permutation(n) for _ in range(groups)])
    own = orders[rng.integers(groups, size=(m, 1)), ranks]
    columns = np.where(rng.random((m, draws)) < 0.3, own, ranks).ravel().astype(np.int32)
    rows = np.repeat(np.arange(m, dtype=np.int32), draws)
    return scipy.sparse.coo_array((np.ones(m * draws), (rows, columns)), (m, n)).tocsr()


def report(work: str, result: str, target: str = "", met: bool = True) -> None:
    print(f"| {work} | {result} | {target}{'' if met else ' **MISSED**'} |", flush=True)


def public_file(name: str) -> Path | None:
    """A data set that may not be redistributed, from the folder in SVDLAB_PUBLIC_DATA."""
    path = Path(os.environ.get("SVDLAB_PUBLIC_DATA", "../shared")) / name
    if not path.is_file():
        report(name, "skipped: not in SVDLAB_PUBLIC_DATA")
    return path if path.is_file() else None
