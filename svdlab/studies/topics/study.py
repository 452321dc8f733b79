"""The study of a collection of documents, as the page, the command and Python meet it."""

from collections.abc import Mapping, Sequence
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg, plural
from svdlab import limits, sharing
from svdlab.files import File
from svdlab.options import Flag
from svdlab.readers.documents import Corpus, read_documents
from svdlab.studies.study import TABLE_OVERRIDES, Attachment, Data, DataKind, Override, Study
from svdlab.studies.topics.examples import EXAMPLES
from svdlab.studies.topics.files import files
from svdlab.studies.topics.index import topic_words
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.placing import placement_finding
from svdlab.studies.topics.result import NEW_DOCUMENTS, Topics, run, topic_ranks
from svdlab.studies.topics.saved import corpus_from_file, saved
from svdlab.studies.topics.search import find
from svdlab.wording import quoted

_PRINTED = 10


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Corpus]:
    if not any(file.start.startswith(sharing.MAGIC) for file in files):
        named = [(file.name, file.read()) for file in files]
        return Data(files[0].name, read_documents(named, **overrides))
    if len(files) > 1:
        raise InputError(msg("Open a saved analysis by itself, and then add the new documents."))
    return corpus_from_file(files[0])


DOCUMENTS = DataKind(
    "text",
    _read,
    EXAMPLES,
    msg("Upload documents"),
    msg("Text or Word files, a zip of them, a table with a text column, or term counts."),
    limits.DOCUMENTS,
    (
        *TABLE_OVERRIDES,
        Override("layout", "lines, paragraphs, column or matrix"),
        Override("column", "the column that holds the text"),
        Override("blanks", "keep: do not fill down a value that stands once for a block of rows"),
    ),
    msg("One document per line"),
    several=True,
)


def record(topics: Topics, options: TopicsOptions, k: int) -> dict[str, Any]:
    corpus, index = topics.corpus, topics.index
    hits = find(index, options.q, options.method)
    return {
        "shape": list(index.counts.shape[::-1]),
        "notes": topics.notes,
        "doubts": topics.doubts,
        "k": index.k,
        "singular_values": index.svd.s.tolist(),
        "topics": topic_words(index),
        "groups": [
            {
                "number": group.number,
                "name": group.name,
                "size": len(group.members),
                "words": [index.terms[term] for term in group.terms],
                "typical": [corpus.labels[row] for row in group.members[:3]],
            }
            for group in topics.grouping.groups
        ],
        "hits": [
            {"document": corpus.labels[row], "score": float(hits.scores[row])}
            for row in hits.ranking[hits.places[:_PRINTED]]
        ],
    }


def summary(topics: Topics, options: TopicsOptions, k: int) -> list[str]:
    corpus, index, grouping = topics.corpus, topics.index, topics.grouping
    terms, documents = index.counts.shape
    lines: list[str] = [
        msg(
            "{documents:,} documents × {terms:,} terms, k = {k}",
            documents=documents,
            terms=terms,
            k=index.k,
        )
    ]
    for n, words in enumerate(topic_words(index)[:_PRINTED], 1):
        lines.append(msg("Topic {n}: {words}", n=n, words=listed(words, len(words))))
    for group in grouping.groups:
        is_named = group.name in grouping.given_names
        lines.append(
            plural(
                "Group {n}, {count:,} document: {words}",
                "Group {n}, {count:,} documents: {words}",
                len(group.members),
                n=f"{group.number} {quoted(group.name)}" if is_named else group.number,
                words=listed((index.terms[term] for term in group.terms), len(group.terms)),
            )
        )
    if name := topics.compared_column(options.by):
        lines += topics.crosstab(name).findings
    if topics.placement:
        lines.append(placement_finding(grouping, topics.placement))
    if options.q.strip():
        hits = find(index, options.q, options.method)
        lines.append(hits.finding)
        for at in hits.places[:_PRINTED]:
            text = quoted(corpus.texts[hits.ranking[at]], 100)
            lines.append(msg("Hit {n}: {text}", n=at + 1, text=text))
    return lines


STUDY = Study(
    "topics",
    DOCUMENTS,
    TopicsOptions,
    run,
    lambda topics: topic_ranks(topics.whole_index),
    files,
    record,
    summary,
    ("counts.csv",),
    [Attachment(NEW_DOCUMENTS, Flag("--new-documents", "documents to place in the groups"))],
    saved=saved,
)
