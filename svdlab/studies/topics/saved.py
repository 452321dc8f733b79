"""A saved analysis: the documents with their columns, the settings, and each one's cluster."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdlab import limits, sharing
from svdlab.files import File
from svdlab.matrix import distinct
from svdlab.readers.documents import Corpus
from svdlab.readers.documents.stacking import stack
from svdlab.readers.remarks import Remarks
from svdlab.studies.study import Data
from svdlab.studies.topics.groups import MOST_GROUPS
from svdlab.studies.topics.naming import name_cluster
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.result import NEW_DOCUMENTS, SavedCorpus, Topics

_KIND, _COUNTS = "documents", "counts"


def saved(data: Data[Corpus], topics: Topics, options: TopicsOptions, k: int) -> bytes:
    """New documents join the collection in the groups where they were placed."""
    corpus, grouping = topics.corpus, topics.grouping
    clusters = grouping.clusters
    if (placement := topics.placement) and placement.added.any():
        new, new_name = placement.corpus.take(placement.added), data.attachments[NEW_DOCUMENTS].name
        corpus = stack(dict(zip(distinct([data.name, new_name]), [corpus, new], strict=True)))
        clusters = np.append(clusters, placement.clusters[placement.added])
        limits.DOCUMENTS.check(len(clusters))
    names = tuple(
        name_cluster(name, corpus.texts, clusters, cluster)
        for cluster, name in enumerate(grouping.given_names)
        if name
    )
    count = len(grouping.given_names) or None
    kept = replace(options, k=topics.index.k, groups=count, names=names, tab="", document=None)
    return _to_file(data.name, corpus, clusters, kept.settings())


def _to_file(name: str, corpus: Corpus, clusters: Indices, settings: Mapping[str, str]) -> bytes:
    columns: dict[str, list[str] | None] = dict(corpus.columns)
    if corpus.text_column and columns[corpus.text_column] == corpus.texts:
        columns[corpus.text_column] = None
    content = {
        "labels": corpus.labels,
        "texts": corpus.texts,
        "columns": columns,
        "text_column": corpus.text_column,
        "decimal": corpus.decimal,
        "terms": corpus.terms,
        "clusters": clusters.tolist(),
    }
    files = {}
    if corpus.counts is not None:
        files[_COUNTS] = File(_COUNTS, corpus.counts.astype("<f8").tobytes())
    return sharing.package_to_file(sharing.Package(_KIND, name, settings, content, files))


def corpus_from_file(file: File) -> Data[Corpus]:
    package = sharing.package_from_file(file.read(), _KIND)
    content = package.content
    with sharing.undamaged():
        texts, terms = map(sharing.checked_texts, (content["texts"], content["terms"]))
        limits.DOCUMENTS.check(len(texts))
        columns = {
            name: texts if cells is None else sharing.checked_texts(cells, len(texts))
            for name, cells in content["columns"].items()
        }
        if content["text_column"] not in (None, *columns) or content["decimal"] not in (".", ","):
            raise ValueError
        counts = package.attachments.get(_COUNTS)
        corpus = SavedCorpus(
            sharing.checked_texts(content["labels"], len(texts)),
            texts,
            Remarks([msg("Format: saved analysis.")]),
            columns,
            content["text_column"],
            content["decimal"],
            terms,
            _counts(counts, len(terms), len(texts)) if counts else None,
            _clusters(content["clusters"], len(texts)),
            package.settings,
        )
    return Data(package.name, corpus, settings=package.settings, is_saved=True)


def _counts(file: File, terms: int, documents: int) -> Floats:
    counts = np.frombuffer(file.read(), "<f8").astype(float).reshape(terms, documents)
    if not (np.isfinite(counts).all() and (counts >= 0).all()):
        raise ValueError
    return counts


def _clusters(parsed_json: Any, documents: int) -> Indices:
    clusters = np.array(parsed_json, np.intp).reshape(documents)
    used = np.unique(clusters[clusters != -1])
    if documents < 2 or len(used) > MOST_GROUPS or (used != np.arange(len(used))).any():
        raise ValueError
    return clusters
