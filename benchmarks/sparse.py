"""The top k of sparse counts: `svdcore.svd` against the faster of ARPACK and PROPACK."""

import re
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse
from scipy.sparse.linalg import svds
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.measure import best_times, public_file, report, zipf_counts
from svdcore import svd
from svdlab.analysis import analyse
from svdlab.matrix import unlabelled
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import shape

# rows, columns, draws a row, k
SHAPES = [(20_000, 20_000, 500, 30), (20_000, 30_000, 80, 100), (100_000, 2000, 100, 30)]


def med_counts(path: Path) -> Any:
    with tarfile.open(path) as archive:
        text = next(f for m in archive if m.name == "MED.ALL" and (f := archive.extractfile(m)))
        documents = re.split(r"\.I \d+\s+\.W", text.read().decode())[1:]
    return CountVectorizer().fit_transform(documents).T


def retail_counts(path: Path) -> Any:
    lines = pd.read_csv(path).dropna(subset="CustomerID").query("Quantity > 0")
    places = tuple(pd.factorize(lines[name])[0] for name in ("CustomerID", "StockCode"))
    return scipy.sparse.coo_array((np.ones(len(lines)), places))


def cases() -> Iterator[tuple[str, Any, int]]:
    for m, n, draws, k in SHAPES:
        yield f"Zipf counts, {draws} draws a row", zipf_counts(m, n, draws), k
    if path := public_file("text/med.tar.gz"):
        yield "MED", med_counts(path), 100
    if path := public_file("ratings/online_retail.csv.gz"):
        yield "Online Retail", retail_counts(path), 50


def compare(name: str, A: Any, k: int) -> float:
    rivals = {
        "ARPACK": partial(svds, A, k, solver="arpack", rng=0),
        "PROPACK": partial(svds, A, k, solver="propack", rng=0, maxiter=20 * k),
    }
    repeats = 2 if A.nnz > 1e6 else 7
    ours, *others = best_times(partial(svd, A, k), *rivals.values(), repeats=repeats)
    best, rival = min(zip(others, rivals, strict=True))
    error = np.abs(svd(A, k).s / np.sort(rivals[rival]()[1])[::-1] - 1).max()
    report(
        f"top {k} of {name}, {A.shape[0]}×{A.shape[1]}",
        f"{best / ours:.2f}× {rival} ({ours * 1e3:.0f} ms; σ differ by {error:.0e})",
        "≥ 1×, σ to 1e-8",
        best >= ours and error <= 1e-8,
    )
    return best / ours


def standardising() -> None:
    table = shape(unlabelled(zipf_counts(100_000, 30_000, 124)), ShapingOptions())
    found = []
    centred, standardised = best_times(
        lambda: analyse(table, "center"),
        lambda: found.append(analyse(table, "standardize")),
        repeats=1,
    )
    report(
        "standardising 100,000×30,000",
        f"{standardised / centred:.1f}× centring it ({standardised:.1f} s; "
        f"{len(found[0].result.s)} components)",
        "≤ 2×",
        standardised <= 2 * centred,
    )


def main() -> None:
    gains = [compare(name, scipy.sparse.csr_array(A).log1p(), k) for name, A, k in cases()]
    mean = float(np.exp(np.mean(np.log(gains))))
    report("geometric mean", f"{mean:.2f}×", "≥ 1.3×", mean >= 1.3)
    standardising()


if __name__ == "__main__":
    main()
