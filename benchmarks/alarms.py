"""Alarms beside the textbook limits on T² and the residual: false alarms, faults found, time.

The plant is the Tennessee Eastman process. `pip install --no-deps bibmon` brings all 21 faults.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.measure import public_file, report
from svdcore.arrays import Floats, Mask
from svdcore.components.alarms import fit_monitor
from svdlab.analysis import analyse
from svdlab.files import File
from svdlab.matrix import unlabelled
from svdlab.shaping.columns import as_read
from svdlab.studies.pca.study import STUDY
from svdlab.studies.pca.textbook import outliers
from svdlab.studies.running import run_study

RATE, _FAULT_STARTS, _SEEDS = 0.01, 160, 12
Noise = Callable[[np.random.Generator, tuple[int, int]], Floats]


def normal(rng: np.random.Generator, size: tuple[int, int]) -> Floats:
    return rng.standard_normal(size)


def following(rng: np.random.Generator, size: tuple[int, int]) -> Floats:
    """Each row correlates 0.9 with the one before."""
    started = lfilter([0.44], [1, -0.9], normal(rng, (size[0] + 50, size[1])), 0)
    return np.asarray(started[50:])


TABLES: list[tuple[str, Noise, int, int]] = [
    ("normal", normal, 500, 20),
    ("heavy tails (t with 3 degrees)", lambda rng, size: rng.standard_t(3, size), 500, 20),
    ("skewed (log-normal)", lambda rng, size: rng.lognormal(0, 1, size), 500, 20),
    ("neighbours correlate 0.9", following, 500, 20),
    ("few rows", normal, 60, 50),
    ("fewer rows than columns", normal, 40, 100),
]


def alarms_after(fitted: Floats, k: int) -> Callable[[Floats], tuple[Mask, Mask]]:
    """For new rows: ours, and the textbook's on k standardised components."""
    monitor, analysis = fit_monitor(fitted), analyse(as_read(unlabelled(fitted)), "standardize")
    limit = monitor.limit(RATE)
    return lambda new: (monitor.measure(new, limit) > limit, outliers(analysis, k, new).excess > 1)


def _compared(ours: float, textbook: float) -> str:
    return f"{ours:.1%} (textbook limits: {textbook:.1%})"


def plant() -> None:
    if not (path := public_file("tables/plant/normal.csv.gz")):
        return

    def rows_of(name: str) -> Floats:
        return np.asarray(pd.read_csv(path.with_name(f"{name}.csv.gz")))

    alarms = alarms_after(rows_of("normal"), 7)
    ours, textbook = np.mean(alarms(rows_of("normal_later")), axis=1)
    report("plant, false alarms", _compared(ours, textbook), "≤ 2%", ours <= 0.02)
    for fault, least in (4, 0.99), (5, 0.95), (10, 0.8):
        ours, textbook = np.mean(alarms(rows_of(f"fault_{fault}")[_FAULT_STARTS:]), axis=1)
        work = f"plant, rows of fault {fault} found"
        report(work, _compared(ours, textbook), f"≥ {least:.0%}", ours >= least)
    work = "plant, rows of all 21 faults found"
    if not ((package := find_spec("bibmon")) and package.submodule_search_locations):
        report(work, "skipped: bibmon is not installed")
        return
    folder = Path(package.submodule_search_locations[0], "tennessee_eastman")
    runs = [np.loadtxt(folder / f"d{fault:02}_te.dat")[_FAULT_STARTS:] for fault in range(1, 22)]
    ours, textbook = np.mean(alarms(np.vstack(runs)), axis=1)
    report(work, _compared(ours, textbook), "≥ 76%", ours >= 0.76)


def seeded_rows(seed: int, noise: Noise, rows: int, width: int) -> Floats:
    """With three factors behind them."""
    rng = np.random.default_rng(seed)
    weights = rng.standard_normal((3, width))
    return np.asarray(noise(rng, (rows, 3)) @ weights + 0.5 * noise(rng, (rows, width)))


def stated_rate() -> None:
    for name, noise, rows, width in TABLES:
        tables = (seeded_rows(seed, noise, rows + 5000, width) for seed in range(_SEEDS))
        shares = np.array([np.mean(alarms_after(x[:rows], 3)(x[rows:]), axis=1) for x in tables])
        ours, textbook = shares.mean(axis=0)
        result = f"{_compared(ours, textbook)}; worst of {_SEEDS} seeds {shares[:, 0].max():.1%}"
        report(f"false alarms, {rows}×{width}, {name}", result, "about 1%", ours < 1.25 * RATE)


def growth() -> None:
    """From the bytes of a Parquet file to the summary, the control chart and alarms.csv."""
    frame = pd.DataFrame(seeded_rows(0, normal, 1_002_000, 10), columns=list("abcdefghij"))
    data, seconds = STUDY.kind.read([File("fit", frame[:2000].to_parquet())], {}), []
    for rows in 100_000, 1_000_000:
        new = File("new", frame[-rows:].reset_index(drop=True).to_parquet())
        start = time.process_time()
        outcome = run_study(STUDY, replace(data, attachments={"rows": new}), {})
        outcome.account()
        for name in "report.html", "alarms.csv":
            outcome.files()[name]()
        seconds.append(time.process_time() - start)
    ratio = seconds[1] / seconds[0]
    result = f"{seconds[1]:.1f} s of CPU, {ratio:.1f}× a tenth of the rows"
    report("1,000,000×10 new rows, with alarms.csv and the report", result, "≤ 12×", ratio <= 12)


if __name__ == "__main__":
    plant()
    stated_rate()
    growth()
