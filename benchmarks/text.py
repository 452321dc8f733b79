"""Retrieval quality on MED, and the memory that 20,000 documents take."""

import re
import resource
import sys
import tarfile
import time
from pathlib import Path

import numpy as np

from benchmarks.measure import public_file, report
from svdcore.arrays import Floats
from svdlab import index_documents
from svdlab.text.index import keyword_scores


def interpolated_precision(scores: Floats, relevant: list[int]) -> float:
    """Averaged over recall 0.1 to 0.9, as in Deerwester et al. (1990)."""
    hits = np.cumsum(np.isin(np.argsort(-scores, kind="stable"), relevant))
    precision, recall = hits / np.arange(1, len(hits) + 1), hits / len(relevant)
    return float(np.mean([precision[recall >= level / 10].max() for level in range(1, 10)]))


def med(path: Path) -> None:
    with tarfile.open(path) as archive:
        parts = {m.name: f.read().decode() for m in archive if (f := archive.extractfile(m))}
    documents, queries = (re.split(r"\.I \d+\s+\.W", parts[n])[1:] for n in ("MED.ALL", "MED.QRY"))
    judged = np.array(parts["MED.REL"].split(), dtype=int).reshape(-1, 4)
    index = index_documents(documents)
    relevant = [list(judged[judged[:, 0] == n + 1, 2] - 1) for n in range(len(queries))]
    latent = np.mean(list(map(interpolated_precision, map(index.similarities, queries), relevant)))
    plain = np.mean(
        list(map(interpolated_precision, (keyword_scores(index, q) for q in queries), relevant))
    )
    result = f"{latent:.3f} (keywords alone: {plain:.3f})"
    report("MED, mean interpolated precision at k = 100", result, "≥ 0.70", bool(latent >= 0.7))


def main() -> None:
    if path := public_file("text/med.tar.gz"):
        med(path)
    rng, odds = np.random.default_rng(0), 1 / np.arange(1, 100_001)
    words = rng.choice(len(odds), (20_000, 100), p=odds / odds.sum())
    documents = [" ".join(f"w{word}" for word in row) for row in words]
    start = time.perf_counter()
    index_documents(documents)
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )
    result = f"{peak:.0f} MB for the whole process, {seconds:.0f} s"
    report("index 20,000 documents of 100 Zipf words", result, "≤ 1 GB", peak <= 1000)


if __name__ == "__main__":
    main()
