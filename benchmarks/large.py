"""`svdlab pca --scheduler` on 2.4 GB: accuracy, memory and time against Dask's own SVD."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.measure import report
from svdcore.arrays import Floats

ROWS, COLUMNS, TOP = 2_000_000, 150, 10
_STEP = 50_000
_DASK_SVD = f"""
import sys, dask, dask.array as da, numpy as np, threadpoolctl
threadpoolctl.threadpool_limits(1)
A = da.from_array(np.load(sys.argv[1], mmap_mode="r"), chunks=({_STEP}, -1), name=False)
U, s, Vt = da.linalg.svd(A - A.mean(axis=0).compute())
dask.compute(U[:, :{TOP}], s, Vt)
print("{{}}")
"""


class Run(NamedTuple):
    seconds: float
    megabytes: float
    record: dict[str, Any]


def write_matrix(path: Path, rows: int) -> Floats:
    """Each column's mean is 1e5 times the largest spread. Returns σ of the centred matrix."""
    rng = np.random.default_rng(0)
    mixing = np.linalg.qr(rng.standard_normal((COLUMNS, COLUMNS)))[0]
    mixing /= np.arange(1, COLUMNS + 1)[:, None]
    mean = 1e5 * np.linalg.norm(mixing, axis=0).max()
    header = {"descr": "<f8", "fortran_order": False, "shape": (rows, COLUMNS)}
    gram, sums = np.zeros((COLUMNS, COLUMNS)), np.zeros(COLUMNS)
    with path.open("wb") as file:
        np.lib.format.write_array_header_1_0(file, header)
        for _ in range(rows // _STEP):
            # The reference sees these before the mean is added, so it has nothing to cancel.
            deviations = rng.uniform(-(3**0.5), 3**0.5, (_STEP, COLUMNS)) @ mixing
            gram, sums = gram + deviations.T @ deviations, sums + deviations.sum(axis=0)
            (deviations + mean).tofile(file)
    squares = np.linalg.eigvalsh(gram - np.outer(sums, sums) / rows)
    return np.asarray(np.sqrt(squares[: -TOP - 1 : -1]))


def measured(*words: object) -> Run:
    """A fresh Python, start-up included. Its memory is summed over all its processes."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, *map(str, words)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
        return Run(time.perf_counter() - start, peak / 1e6, json.load(process.stdout))


def ours(path: Path, *flags: object) -> Run:
    return measured("-m", "svdlab", "pca", path, f"-k{TOP}", "--scheduler=local", "--json", *flags)


def main() -> None:
    with TemporaryDirectory() as folder:
        path, out = Path(folder) / "A.npy", f"--out={Path(folder) / 'out'}"
        for rows in ROWS // 4, ROWS // 2, ROWS:
            exact, run = write_matrix(path, rows), ours(path, out)
            error = np.abs(run.record["singular_values"][:TOP] / exact - 1).max()
            report(
                f"centred top {TOP} of {rows:,}×{COLUMNS}, with scores.csv",
                f"{run.seconds:.1f} s, {run.megabytes:.0f} MB, σ error {error:.0e}",
                "≤ 1200 MB, σ to 1e-7",
                run.megabytes <= 1200 and error <= 1e-7,
            )
        alone, rival = ours(path), measured("-c", _DASK_SVD, path)
    report("the same without files", f"{alone.seconds:.1f} s, {alone.megabytes:.0f} MB")
    gain = rival.seconds / run.seconds
    report(
        f"against `dask.array.linalg.svd`, which keeps {TOP} columns of U in memory",
        f"{gain:.1f}× ({rival.seconds:.1f} s, {rival.megabytes:.0f} MB)",
        "≥ 3×",
        gain >= 3,
    )


if __name__ == "__main__":
    main()
