"""Documents as topics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from svdcore.messages import msg
from svdcore.weighting import Weighting
from svdlab import limits
from svdlab.examples.texts import EXAMPLES
from svdlab.files import File
from svdlab.options import TEXT, WHOLE, Flag, choice, option
from svdlab.readers.documents import Corpus, read_documents
from svdlab.stages import Stage, at_once
from svdlab.studies.study import (
    TABLE_OVERRIDES,
    Data,
    DataKind,
    Override,
    Ranks,
    Study,
    StudyOptions,
)
from svdlab.text.index import TextIndex
from svdlab.text.topics import index_corpus, topic_files, usual_topics
from svdlab.text.words import STOP_WORDS


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Corpus]:
    return Data(files[0].name, read_documents([(f.name, f.read()) for f in files], **overrides))


DOCUMENTS = DataKind(
    "text",
    _read,
    EXAMPLES,
    msg("Upload documents"),
    msg("Text files, a table with a text column, or term × document counts."),
    limits.DOCUMENTS,
    (
        *TABLE_OVERRIDES,
        Override("layout", "lines, paragraphs, column or matrix"),
        Override("column", "the column that holds the text"),
    ),
    msg("One document per line"),
    several=True,
)


@dataclass(frozen=True)
class TopicsOptions(StudyOptions):
    weighting: Weighting = option(
        "log-entropy",
        choice("log-entropy", "tf-idf", "counts"),
        Flag("--weighting", "default: log-entropy"),
    )
    min: int = option(1, WHOLE, Flag("--min", "documents a term must occur in", ("N",)))
    stop: str = option(" ".join(sorted(STOP_WORDS)), TEXT)
    q: str = option("", TEXT, Flag("--query", "words to search for"), view=True)
    document: str | None = option(None, TEXT, view=True)
    first: int = option(1, WHOLE, view=True)


@dataclass(frozen=True, eq=False)
class Topics:
    corpus: Corpus
    index: TextIndex


def run(data: Data[Corpus], options: TopicsOptions, stage: Stage = at_once) -> Topics:
    corpus = data.content
    size = sum(map(len, corpus.texts)) + 500 * len(corpus.texts)
    words, least = re.split(r"[\s,、]+", options.stop), min(options.min, len(corpus.texts))
    index = stage(
        msg("Indexing"),
        options.key(),
        size / 1e6,
        lambda: index_corpus(corpus, options.weighting, words, least),
    )
    return Topics(corpus, index)


def record(topics: Topics, options: TopicsOptions, k: int) -> dict[str, Any]:
    corpus, index = topics.corpus, topics.index
    return {"shape": index.counts.shape[::-1], "notes": corpus.notes, "doubts": corpus.doubts}


STUDY = Study(
    "topics",
    DOCUMENTS,
    TopicsOptions,
    run,
    lambda topics: Ranks(1, topics.index.k, usual_topics(topics.index), advised=False),
    lambda topics, options, k: topic_files(topics.corpus, topics.index.truncate(k), options.q),
    record,
    same_for_every_k=("counts.csv",),
)
