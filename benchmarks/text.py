"""Search and groups beside BM25 and scikit-learn's LSA, and what 20,000 documents cost."""

import gzip
import json
import re
import resource
import sys
import tarfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.measure import public_file, report
from svdcore.arrays import Floats, Indices
from svdlab import TextIndex, index_documents
from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import Remarks
from svdlab.studies.topics.groups import find_clusters
from svdlab.studies.topics.placing import place
from svdlab.studies.topics.search import find
from svdlab.studies.topics.words.cutter import Cutter, WordRules, is_japanese

Search = Callable[[str], Floats]


def interpolated_precision(scores: Floats, relevant: list[int]) -> float:
    """Averaged over recall 0.1 to 0.9, as in Deerwester et al. (1990)."""
    hits = np.cumsum(np.isin(np.argsort(-scores, kind="stable"), relevant))
    precision, recall = hits / np.arange(1, len(hits) + 1), hits / len(relevant)
    return float(np.mean([precision[recall >= level / 10].max() for level in range(1, 10)]))


def reciprocal_rank(scores: Floats, relevant: list[int]) -> float:
    """Ties count against the right answer."""
    return 1 / int(np.count_nonzero(scores >= scores[relevant].max()))


def reference_lsa(documents: list[str]) -> tuple[Floats, Search]:
    """scikit-learn's recipe on the same words: the documents' points, and a search among them."""
    from sklearn.decomposition import TruncatedSVD
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import Normalizer

    cutter = Cutter(WordRules(), is_japanese(documents))

    def keys(text: str) -> list[str]:
        return [word.key for word in cutter.words(text) if cutter.keeps(word)]

    weights = TfidfVectorizer(analyzer=keys, sublinear_tf=True)
    model = make_pipeline(weights, TruncatedSVD(100, random_state=0), Normalizer())
    points = model.fit_transform(documents)
    return points, lambda query: points @ model.transform([query])[0]


def compare_searches(
    work: str,
    index: TextIndex,
    reference: Search,
    queries: list[tuple[str, list[int]]],
    measure: Callable[[Floats, list[int]], float],
    target: float,
) -> None:
    def mean(search: Search) -> float:
        return float(np.mean([measure(search(query), relevant) for query, relevant in queries]))

    blended, bm25 = mean(index.search), mean(lambda query: find(index, query, "keywords").scores)
    result = (
        f"{blended:.3f} (topics alone {mean(index.similarities):.3f}, BM25 {bm25:.3f}, "
        f"scikit-learn's LSA {mean(reference):.3f})"
    )
    report(work, result, f"≥ {target:.3f}", round(blended, 3) >= target)


def med(path: Path) -> list[str]:
    """Returns the abstracts' titles."""
    with tarfile.open(path) as archive:
        parts = {m.name: f.read().decode() for m in archive if (f := archive.extractfile(m))}
    documents, texts = (re.split(r"\.I \d+\s+\.W", parts[n])[1:] for n in ("MED.ALL", "MED.QRY"))
    judged = np.array(parts["MED.REL"].split(), dtype=int).reshape(-1, 4)
    queries = [(text, list(judged[judged[:, 0] == n + 1, 2] - 1)) for n, text in enumerate(texts)]
    index, (_, reference) = index_documents(documents), reference_lsa(documents)
    work = "MED, mean interpolated precision"
    compare_searches(work, index, reference, queries, interpolated_precision, 0.716)
    return [" ".join(document.split()).partition(". ")[0] for document in documents]


def jsquad_paragraphs(path: Path) -> list[dict[str, Any]]:
    articles = json.loads(gzip.decompress(path.read_bytes()))["data"]
    return [
        {
            "article": number,
            "text": paragraph["context"].partition("[SEP]")[2],
            "question": paragraph["qas"][0]["question"],
        }
        for number, article in enumerate(articles)
        for paragraph in article["paragraphs"]
    ]


def jsquad(paragraphs: list[dict[str, Any]]) -> None:
    documents, articles = ([p[key] for p in paragraphs] for key in ("text", "article"))
    index, (points, reference) = index_documents(documents), reference_lsa(documents)
    queries = [(paragraph["question"], [row]) for row, paragraph in enumerate(paragraphs)]
    work = "JSQuAD, mean reciprocal rank"
    compare_searches(work, index, reference, queries, reciprocal_rank, 0.9)
    compare_groups("JSQuAD, {} groups against its articles", index, points, articles)


def compare_groups(work: str, index: TextIndex, reference: Floats, truth: list[Any]) -> None:
    from sklearn.cluster import KMeans
    from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

    count = len(set(truth))
    ours = find_clusters(index, count)
    theirs = [KMeans(count, n_init=10, random_state=n).fit_predict(reference) for n in range(3)]
    measures = {"NMI": normalized_mutual_info_score, "adjusted Rand index": adjusted_rand_score}
    for name, measure in measures.items():
        found, best = measure(truth, ours), max(measure(truth, run) for run in theirs)
        result = f"{found:.3f} (scikit-learn's LSA and k-means, best of 3 seeds: {best:.3f})"
        report(f"{work.format(count)}, {name}", result, "no worse", found >= best)


def banking(path: Path, foreign: list[str]) -> None:
    tickets = pd.read_csv(path).sample(frac=1, random_state=0)
    texts, categories = tickets.text.tolist(), tickets.category.tolist()
    work = "Banking77, {} groups against its categories"
    compare_groups(work, index_documents(texts), reference_lsa(texts)[0], categories)

    old, index = texts[:2800], index_documents(texts[:2800])
    clusters = find_clusters(index, 12)

    def placed(new: list[str]) -> Indices:
        corpora = [Corpus(some, some, Remarks()) for some in (old, new)]
        return place(corpora[0], index, clusters, corpora[1]).clusters

    # An exact copy is looked up, so each is changed in a way that alters no word.
    again = np.mean(placed([f"{text}!" for text in old]) == clusters)
    work = "Banking77, 2,800 tickets in 12 groups"
    report(f"{work}: retyped, and placed with the original", f"{again:.1%}", "≥ 95%", again >= 0.95)
    later, other = (np.mean(placed(new) < 0) for new in (texts[2800:], foreign))
    result = f"{later:.1%} of 280 later tickets, {other:.1%} of {len(foreign):,} MED titles"
    report(f"{work}: said to fit no group", result)


def japanese_at_scale(paragraphs: list[dict[str, Any]]) -> None:
    from sudachipy import Dictionary

    text = "".join(paragraph["text"] for paragraph in paragraphs)
    starts = np.random.default_rng(0).integers(len(text) - 50, size=(20_000, 4))
    documents = ["".join(text[start : start + 50] for start in row) for row in starts]
    tokenizer, start = Dictionary(dict="small").tokenizer(), time.perf_counter()
    for document in documents:
        tokenizer.tokenize(document)
    own, start = time.perf_counter() - start, time.perf_counter()
    index_documents(documents)
    seconds, work = time.perf_counter() - start, "index 20,000 Japanese documents of 200 characters"
    result = f"{seconds / own:.1f}× Sudachi's own {own:.1f} s"
    report(f"{work}, time", result, "≤ 3×", seconds <= 3 * own)
    unit = 2**20 if sys.platform == "darwin" else 2**10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    report(f"{work}, memory", f"{peak:.0f} MB for the whole process", "< 1 GB", peak < 1000)


def main() -> None:
    if path := public_file("text/jsquad_valid.json.gz"):
        paragraphs = jsquad_paragraphs(path)
        japanese_at_scale(paragraphs)  # first, since the peak is the whole process's
        jsquad(paragraphs)
    if path := public_file("text/med.tar.gz"):
        titles = med(path)
        if path := public_file("text/banking77_test.csv.gz"):
            banking(path, titles)


if __name__ == "__main__":
    main()
