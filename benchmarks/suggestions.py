"""Top-ten lists against the most popular items and a tuned EASE, and the cost of making them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse

from benchmarks.measure import peak_bytes, public_file, report
from svdcore import fit_interactions
from svdcore.arrays import Indices
from svdcore.recommenders.comparison import fit_and_test
from svdcore.recommenders.holdout import LENGTH, Holdout
from svdcore.recommenders.pairs import Pairs
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.read import read_log
from svdlab.studies.recommend.catalogue import ItemCatalogue
from svdlab.studies.recommend.recommender import Recommender, as_weights

EASE_PENALTIES = 10, 50, 200, 500, 2000
# Runs the command, then prints its peak memory in kB. getrusage would count the parent's too.
COMMAND = """import re, runpy, sys
try: runpy.run_module("svdlab", run_name="__main__")
finally: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])"""


def best_unseen(known: Pairs, scores: np.ndarray) -> Indices:
    scores[known.users, known.items] = -np.inf
    best = np.argpartition(-scores, LENGTH)[:, :LENGTH]
    return np.take_along_axis(best, np.argsort(-np.take_along_axis(scores, best, 1)), 1)


def most_popular(known: Pairs) -> Indices:
    counts = np.bincount(known.items, minlength=known.shape[1]).astype(np.float32)
    return best_unseen(known, np.tile(counts, (known.shape[0], 1)))


def ease(known: Pairs) -> Callable[[float], Indices]:
    """Steck's closed-form item-to-item model: the lists for any penalty."""
    X = scipy.sparse.csr_array((np.ones(len(known.users)), known[:2]), known.shape)
    gram = (X.T @ X).toarray()

    def lists(penalty: float) -> Indices:
        inverse = np.linalg.inv(gram + penalty * np.eye(len(gram)))
        return best_unseen(known, X @ (np.eye(len(gram)) - inverse / inverse.diagonal()))

    return lists


def tuned_ease(known: Pairs) -> Indices:
    inner, hidden = known.split(seed=0, parts=5)
    lists = ease(inner)
    return ease(known)(max(EASE_PENALTIES, key=lambda one: score(inner, hidden, lists(one))[1]))


def ours(known: Pairs) -> Indices:
    lists = fit_interactions(*known[:3]).top(LENGTH)
    return np.pad(lists, ((0, known.shape[0] - len(lists)), (0, 0)))


def score(known: Pairs, hidden: Pairs, lists: Indices) -> tuple[float, float]:
    """The hit rate and nDCG, over users with a history and something new to find."""
    new = hidden.take(~np.isin(hidden.cells(), known.cells()))
    users = np.intersect1d(new.users, known.users)
    marks = Holdout.of(known, plain(new), len(users)).marks_of(lists[users])
    return float(marks.hits.mean()), float(marks.ndcg.mean())


def plain(pairs: Pairs) -> Pairs:
    return pairs._replace(values=np.ones(len(pairs.values)))


def compare(work: str, marks: dict[str, float], target: float) -> None:
    result = ", ".join(f"{name} {mark:.3f}" for name, mark in marks.items())
    report(work, result, f"≥ {target}" if target else "", marks["ours"] >= target)


def retail(path: Path) -> None:
    """The split is made with pandas, so that it owes nothing to our reader."""
    lines = pd.read_csv(path, dtype={"StockCode": str}).query("Quantity > 0 and CustomerID > 0")
    users, items = (pd.factorize(lines[name])[0] for name in ("CustomerID", "StockCode"))
    bought = Pairs(users, items, lines.Quantity.to_numpy(float), (users.max() + 1, items.max() + 1))
    before = (lines.InvoiceDate < "2011-11-01").to_numpy()
    known, hidden = bought.take(before).summed(), bought.take(~before).summed()
    lists = {"ours": ours(known), "most popular": most_popular(known)}
    start = time.perf_counter()
    lists["EASE"] = tuned_ease(plain(known))
    ease_seconds = time.perf_counter() - start
    marks = {name: score(known, hidden, found)[0] for name, found in lists.items()}
    compare("Online Retail, hit rate at 10", marks, 0.46)

    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        words = [sys.executable, "-c", COMMAND, "recommend", str(path), "--out", out]
        peak = 1024 * int(subprocess.check_output(words).split()[-1])
        seconds = time.perf_counter() - start
    report(
        "Online Retail, from file to every customer's ten",
        f"{seconds:.1f} s and {peak / 1e9:.2f} GB; tuning EASE {ease_seconds:.1f} s",
        "under 1 GB, no slower than EASE",
        peak < 1e9 and seconds <= ease_seconds,
    )
    growth(bought.summed())


def growth(pairs: Pairs) -> None:
    """Copies of the shop, with customers and items of their own."""
    for copies in 1, 10:
        users, items = (
            (indices + size * np.arange(copies)[:, None]).ravel()
            for indices, size in zip(pairs[:2], pairs.shape, strict=True)
        )
        shape = users.max() + 1, items.max() + 1
        start = time.perf_counter()
        peak = peak_bytes(partial(ours, Pairs(users, items, np.ones(len(users)), shape)))
        report(
            f"Tune, fit and list {len(users):,} interactions, {shape[0]:,} × {shape[1]:,}",
            f"{time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB",
        )


def ratings(name: str, path: Path, liked: float, targets: tuple[float, float]) -> None:
    log = read_log(path.read_bytes())
    known, hidden = log.data.split(seed=1, parts=5)
    rivals = {"most popular": most_popular(known)}
    if known.shape[1] < 5000:  # EASE inverts an items × items matrix
        rivals["EASE"] = tuned_ease(plain(known))
    weighted = known._replace(values=as_weights(log, known.values))
    for measure, given, wanted, target in (
        ("any held-out item", plain(known), hidden, targets[0]),
        (
            f"items rated {liked:g} or more",
            weighted,
            hidden.take(hidden.values >= liked),
            targets[1],
        ),
    ):
        lists = {"ours": ours(given), **rivals}
        marks = {method: score(known, wanted, found)[1] for method, found in lists.items()}
        compare(f"{name}, nDCG@10, {measure}", marks, target)
    opposite_raters(name, log)


def opposite_raters(name: str, log: Log) -> None:
    """Of ten well-known items, one newcomer loves five and hates five; the other, the reverse."""
    choices = log.data._replace(values=as_weights(log, log.data.values))
    ranker = fit_and_test(choices, log.times, np.zeros(len(log.items), bool)).ranker
    recommender = Recommender(log, choices, ranker, None, ItemCatalogue.of(log, {}).namesakes)
    rng = np.random.default_rng(0)
    well_known = np.argsort(-np.bincount(choices.items))[:200]
    stars = np.repeat([log.data.values.max(), log.data.values.min()], 5)

    def suggested(items: Indices) -> set[int]:
        picks = dict(zip(items, stars, strict=True))
        return {one.item for one in recommender.for_newcomer(picks, LENGTH)}

    draws = (rng.choice(well_known, len(stars), replace=False) for _ in range(50))
    shared = np.mean([len(suggested(items) & suggested(items[::-1])) for items in draws])
    report(f"{name}, suggestions that opposite raters share", f"{shared:.1f} of {LENGTH}")


def main() -> None:
    if path := public_file("ratings/filmtrust.txt"):
        ratings("FilmTrust", path, 3.5, (0.59, 0.47))
    if path := public_file("ratings/movietweetings.dat"):
        ratings("MovieTweetings", path, 8, (0, 0))
    if path := public_file("ratings/online_retail.csv.gz"):
        retail(path)


if __name__ == "__main__":
    main()
