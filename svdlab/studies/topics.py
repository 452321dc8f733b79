"""Documents as topics."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, get_args

from svdcore import InputError
from svdcore.arrays import check_k
from svdcore.messages import listed, msg, plural
from svdcore.weighting import Weighting
from svdlab import limits
from svdlab.examples.texts import EXAMPLES
from svdlab.exports import topics as exports
from svdlab.exports.tables import Builders, matrix_csv
from svdlab.files import File
from svdlab.options import SWITCH, TEXT, TEXTS, WHOLE, Flag, Spelling, choice, option
from svdlab.readers.documents import Corpus, read_documents
from svdlab.readers.options import find_column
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
from svdlab.text.crosstab import Crosstab, comparable_columns, tabulate
from svdlab.text.cutter import WordRules
from svdlab.text.groups import MOST_GROUPS, Grouping, group_documents
from svdlab.text.index import MAX_TERMS, TextIndex, index_counts, index_texts
from svdlab.text.search import Method, find
from svdlab.text.topics import topic_words, usual_topics
from svdlab.text.words import PARTS_OF_SPEECH, STOP_WORDS
from svdlab.wording import quoted

_MOST_TOPICS = 100
# Every phrase costs a pass over the text.
_MOST_PHRASES = 300
_PRINTED = 10


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Corpus]:
    return Data(files[0].name, read_documents([(f.name, f.read()) for f in files], **overrides))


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
    ignore: str = option("", TEXT, Flag("--ignore", "more stop words, between commas", ("WORDS",)))
    phrases: str = option("", TEXT, Flag("--phrases", "phrases to keep whole, between commas"))
    parts: tuple[str, ...] = option(
        PARTS_OF_SPEECH,
        TEXTS,
        Flag("--parts", "the Japanese words to keep: noun, verb, adjective", ("PART", "...")),
    )
    q: str = option("", TEXT, Flag("--query", "words to search for", ("WORDS",)), view=True)
    method: Method = option(
        "blend",
        choice(*get_args(Method)),
        Flag("--method", "of search (default: blend)"),
        view=True,
    )
    hits: int = option(6, WHOLE, view=True)
    wordless: bool = option(False, SWITCH, view=True)
    groups: int | None = option(
        None,
        Spelling(lambda text: check_k(int(text), 1, MOST_GROUPS)),
        Flag("--groups", f"how many, up to {MOST_GROUPS} (default: the clearest)", ("N",)),
        view=True,
    )
    by: str | None = option(
        None, TEXT, Flag("--by", "a column to set against the groups", ("COLUMN",)), view=True
    )
    group: int = option(1, WHOLE, view=True)
    colour: str = option("", TEXT, view=True)
    document: str | None = option(None, TEXT, view=True)
    first: int = option(1, WHOLE, view=True)


@dataclass(frozen=True, eq=False)
class Topics:
    """`comparable` names the file's columns that can be set against the groups."""

    corpus: Corpus
    index: TextIndex
    comparable: list[str]

    @property
    def cap(self) -> str:
        note = msg("Only the {most:,} most widespread terms are kept.", most=MAX_TERMS)
        return note if len(self.index.terms) == MAX_TERMS else ""


def run(data: Data[Corpus], options: TopicsOptions, stage: Stage = at_once) -> Topics:
    corpus, rules = data.content, _word_rules(options)
    size = sum(map(len, corpus.texts)) + 500 * len(corpus.texts)
    index = stage(
        msg("Indexing"), options.key(), size / 1e6, partial(_index, corpus, rules, options)
    )
    cells = len(corpus.texts) * len(corpus.columns)
    comparable = stage(
        msg("Reading the columns"), (), cells / 1e6, partial(comparable_columns, corpus)
    )
    return Topics(corpus, index, comparable)


def _word_rules(options: TopicsOptions) -> WordRules:
    stop_words = re.split(r"[\s,，、]+", f"{options.stop} {options.ignore}")
    phrases = tuple(filter(None, map(str.strip, re.split(r"[\n,，、]", options.phrases))))
    if len(phrases) > _MOST_PHRASES:
        raise InputError(msg("List at most {most} phrases to keep whole.", most=_MOST_PHRASES))
    if unknown := sorted(set(options.parts) - set(PARTS_OF_SPEECH)):
        raise InputError(
            msg(
                "There is no part of speech {name}. Use one of: {known}.",
                name=quoted(unknown[0]),
                known=listed(PARTS_OF_SPEECH),
            )
        )
    parts = tuple(part for part in PARTS_OF_SPEECH if part in options.parts)
    return WordRules(frozenset(filter(None, stop_words)), phrases, parts)


def _index(corpus: Corpus, rules: WordRules, options: TopicsOptions) -> TextIndex:
    how = rules, _MOST_TOPICS, options.weighting, min(options.min, len(corpus.texts))
    if corpus.counts is None:
        return index_texts(corpus.texts, *how)
    return index_counts(corpus.terms, corpus.counts, *how)


def compared_column(topics: Topics, options: TopicsOptions) -> str | None:
    if options.by is None or not topics.corpus.columns:
        return next(iter(topics.comparable), None)
    names = list(topics.corpus.columns)
    return names[find_column(options.by, names)]


def _crosstab(topics: Topics, name: str, grouping: Grouping) -> Crosstab:
    return tabulate(name, topics.corpus.column(name), grouping)


def files(topics: Topics, options: TopicsOptions, k: int) -> Builders:
    corpus, index = topics.corpus, topics.index.truncate(k)
    names, grouping = (
        exports.topic_names(index),
        cache(partial(group_documents, index, options.groups)),
    )
    builders = {
        "documents.csv": lambda: exports.documents_csv(corpus, index, grouping()),
        "groups.csv": lambda: exports.groups_csv(corpus, index, grouping()),
        "topics.csv": lambda: exports.topics_csv(index),
        "terms.csv": lambda: matrix_csv(index.svd.U, index.terms, names),
        "S.csv": lambda: matrix_csv(index.svd.s[:, None], names, ["sigma"]),
        "counts.csv": lambda: exports.counts_csv(corpus, index),
    }
    if name := compared_column(topics, options):
        builders["crosstab.csv"] = lambda: exports.crosstab_csv(_crosstab(topics, name, grouping()))
    if options.q.strip():
        hits = partial(find, index, options.q, options.method)
        builders["search.csv"] = lambda: exports.search_csv(corpus, hits())
    return builders


def record(topics: Topics, options: TopicsOptions, k: int) -> dict[str, Any]:
    corpus, index = topics.corpus, topics.index.truncate(k)
    grouping, hits = group_documents(index, options.groups), find(index, options.q, options.method)
    return {
        "shape": list(index.counts.shape[::-1]),
        "notes": list(filter(None, [*corpus.remarks.notes, topics.cap, *grouping.notes])),
        "doubts": corpus.remarks.doubts,
        "k": k,
        "singular_values": index.svd.s.tolist(),
        "topics": topic_words(index),
        "groups": [
            {
                "size": len(group.members),
                "words": [index.terms[term] for term in group.terms],
                "typical": [corpus.labels[row] for row in group.members[:3]],
            }
            for group in grouping.groups
        ],
        "hits": [
            {"document": corpus.labels[row], "score": float(hits.scores[row])}
            for row in hits.ranking[hits.places[:_PRINTED]]
        ],
    }


def summary(topics: Topics, options: TopicsOptions, k: int) -> list[str]:
    corpus, index = topics.corpus, topics.index.truncate(k)
    grouping, hits = group_documents(index, options.groups), find(index, options.q, options.method)
    terms, documents = index.counts.shape
    lines: list[str] = [
        msg(
            "{documents:,} documents × {terms:,} terms, k = {k}",
            documents=documents,
            terms=terms,
            k=k,
        )
    ]
    for n, words in enumerate(topic_words(index)[:_PRINTED], 1):
        lines.append(msg("Topic {n}: {words}", n=n, words=listed(words, len(words))))
    for n, group in enumerate(grouping.groups, 1):
        lines.append(
            plural(
                "Group {n}, {count:,} document: {words}",
                "Group {n}, {count:,} documents: {words}",
                len(group.members),
                n=n,
                words=listed((index.terms[term] for term in group.terms), len(group.terms)),
            )
        )
    lines += grouping.notes
    if name := compared_column(topics, options):
        lines.append(_crosstab(topics, name, grouping).finding)
    if options.q.strip():
        lines.append(hits.finding)
    for place in hits.places[:_PRINTED]:
        text = quoted(corpus.texts[hits.ranking[place]], 100)
        lines.append(msg("Hit {n}: {text}", n=place + 1, text=text))
    return lines


def ranks(topics: Topics) -> Ranks:
    return Ranks(1, topics.index.k, usual_topics(topics.index), advised=False)


STUDY = Study(
    "topics", DOCUMENTS, TopicsOptions, run, ranks, files, record, summary, ("counts.csv",)
)
