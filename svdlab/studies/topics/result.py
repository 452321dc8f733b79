"""From a collection and its options to its topics and groups."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.arrays import Indices
from svdcore.messages import listed, msg, plural
from svdlab import sharing
from svdlab.advice import Advice
from svdlab.files import File
from svdlab.readers.documents import Corpus, read_documents
from svdlab.readers.options import find_column
from svdlab.stages import Stage, at_once
from svdlab.studies.study import Data, Ranks
from svdlab.studies.topics.crosstab import (
    Crosstab,
    comparable_columns,
    holds_amounts,
    holds_numbers,
    tabulate,
)
from svdlab.studies.topics.groups import Grouping, describe_groups, find_clusters
from svdlab.studies.topics.index import (
    MAX_TERMS,
    TextIndex,
    index_counts,
    index_texts,
    usual_topics,
)
from svdlab.studies.topics.naming import named_clusters
from svdlab.studies.topics.options import WORD_OPTIONS, TopicsOptions, word_rules
from svdlab.studies.topics.placing import Placement, place
from svdlab.studies.topics.words.cutter import WordRules
from svdlab.wording import quoted

NEW_DOCUMENTS = "new-documents"
_MOST_TOPICS = 100


@dataclass(frozen=True, eq=False)
class SavedCorpus(Corpus):
    """`clusters` stand for as long as the `settings` that made them do."""

    clusters: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    settings: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Topics:
    """`index` is `whole_index` cut to k topics.

    `comparable` names the columns that can be set against the groups, and `amounts` those whose
    numbers are averaged. `named_clusters` has the cluster of each of the user's names, or -1.
    """

    name: str
    corpus: Corpus
    whole_index: TextIndex
    index: TextIndex
    grouping: Grouping
    named_clusters: list[int]
    comparable: list[str]
    amounts: set[str]
    placement: Placement | None
    notes: list[str]
    doubts: list[str]

    def crosstab(self, name: str) -> Crosstab:
        column = self.corpus.column(name)
        return tabulate(name, column, self.grouping, as_amounts=name in self.amounts)

    def compared_column(self, wanted: str | None) -> str | None:
        """By its name or number, or else the first that can be compared."""
        if wanted is None or not self.corpus.columns:
            return next(iter(self.comparable), None)
        names = list(self.corpus.columns)
        return names[find_column(wanted, names)]


def run(data: Data[Corpus], options: TopicsOptions, stage: Stage = at_once) -> Topics:
    new = None
    if file := data.attachments.get(NEW_DOCUMENTS):
        reading = partial(_read_new, file, data.content)
        new = stage(msg("Reading the new documents"), file.digest, file.seconds_to_read, reading)
    left_out = _left_out(options.leave_out, data.content, new)
    corpus = stage(msg("Reading the columns"), left_out, 0, partial(data.content.without, left_out))
    rules, words = word_rules(options), tuple(getattr(options, name) for name in WORD_OPTIONS)
    indexing = partial(_index, corpus, rules, options)
    whole = stage(msg("Indexing"), words, _seconds_to_cut(corpus), indexing)
    index = whole.truncate(topic_ranks(whole).clamp(options.k))
    key, cells = (words, index.k, options.groups), len(corpus.texts) * index.k
    changes = _changes_since_saved(corpus, options)
    if isinstance(corpus, SavedCorpus) and not changes:
        clusters = corpus.clusters
    else:
        seconds = cells * (options.groups or 20) / 1e7
        clusters = stage(
            msg("Grouping"), key, seconds, lambda: find_clusters(index, options.groups)
        )
    naming = partial(_named_groups, corpus, index, clusters, options)
    grouping, named = stage(msg("Naming the groups"), (key, options.names), cells / 1e7, naming)
    comparable, amounts = stage(
        msg("Reading the columns"),
        (options.leave_out, options.categories, options.amounts),
        len(corpus.texts) * len(corpus.columns) / 1e6,
        partial(_columns, corpus, options),
    )
    placement, doubts = None, [*corpus.remarks.doubts, *_doubts(options, changes, grouping)]
    if file and new:
        placing = partial(place, corpus, index, clusters, new.without(left_out))
        new_key = key, file.digest, left_out
        placement = stage(msg("Placing them"), new_key, _seconds_to_cut(new), placing)
        doubts += new.remarks.doubts
    notes = [*corpus.remarks.notes, *limits_met(index, grouping, options)]
    return Topics(
        data.name,
        corpus,
        whole,
        index,
        grouping,
        named,
        comparable,
        amounts,
        placement,
        notes,
        doubts,
    )


def topic_ranks(whole_index: TextIndex) -> Ranks:
    return Ranks(1, whole_index.k, usual_topics(whole_index), advised=False)


def _left_out(wanted: Sequence[str], old: Corpus, new: Corpus | None) -> tuple[str, ...]:
    """A saved analysis has lost them already, and remembers their names for new documents."""
    if isinstance(old, SavedCorpus):
        return tuple(wanted)
    names = list({**old.columns, **(new.columns if new else {})})
    return tuple(names[find_column(name, names)] for name in wanted)


def _seconds_to_cut(corpus: Corpus) -> float:
    return (sum(map(len, corpus.texts)) + 500 * len(corpus.texts)) / 1e6


def _index(corpus: Corpus, rules: WordRules, options: TopicsOptions) -> TextIndex:
    how = rules, _MOST_TOPICS, options.weighting, min(options.min, len(corpus.texts))
    if corpus.counts is None:
        return index_texts(corpus.texts, *how)
    return index_counts(corpus.terms, corpus.counts, *how)


def _changes_since_saved(corpus: Corpus, options: TopicsOptions) -> dict[str, Any]:
    """The saved values of the options that make the groups, where they are now different."""
    if not isinstance(corpus, SavedCorpus):
        return {}
    then, _ = TopicsOptions.parse(corpus.settings)
    values = {name: getattr(then, name) for name in ("groups", "k", *WORD_OPTIONS)}
    return {name: value for name, value in values.items() if getattr(options, name) != value}


def _named_groups(
    corpus: Corpus, index: TextIndex, clusters: Indices, options: TopicsOptions
) -> tuple[Grouping, list[int]]:
    named = named_clusters(options.names, corpus.texts, clusters)
    given = {cluster: one.name for cluster, one in zip(named, options.names, strict=True)}
    names = [given.get(cluster, "") for cluster in range(clusters.max() + 1)]
    return describe_groups(index, clusters, names), named


def _columns(corpus: Corpus, options: TopicsOptions) -> tuple[list[str], set[str]]:
    """Those that can be set against the groups, and those that hold amounts."""
    amounts = {
        name
        for name in set(corpus.other_columns) - set(options.categories)
        if holds_numbers(column := corpus.column(name))
        if name in options.amounts or holds_amounts(name, column)
    }
    return comparable_columns(corpus), amounts


def _read_new(file: File, old: Corpus) -> Corpus:
    if file.start.startswith(sharing.MAGIC):
        raise InputError(msg("Open a saved analysis by itself, and then add the new documents."))
    read = partial(read_documents, [(file.name, file.read())], fewest=1)
    try:
        new = read(column=old.text_column)
    except InputError:  # the file has no such column
        new = read()
    if old.counts is not None or new.counts is not None:
        raise InputError(msg("New documents can be placed only as texts, and not as term counts."))
    return new


def _doubts(
    options: TopicsOptions, changes: Mapping[str, Any], grouping: Grouping
) -> Iterator[Advice]:
    if changes:
        regrouped = msg("The settings have changed, so these are no longer the saved groups.")
        yield Advice(
            "regrouped", regrouped, action=msg("Back to the saved groups"), changes=changes
        )
    lost = {one.name for one in options.names} - set(grouping.given_names)
    if lost:
        unused = msg(
            "No group is now close to those named {names}. The names return with their groups.",
            names=listed(map(quoted, sorted(lost))),
        )
        yield Advice("names-unused", unused)


def limits_met(index: TextIndex, grouping: Grouping, options: TopicsOptions) -> Iterator[str]:
    if len(index.terms) == MAX_TERMS:
        yield msg("Only the {most:,} most widespread terms are kept.", most=MAX_TERMS)
    if len(grouping.given_names) < (options.groups or 0):
        yield msg("The documents differ too little for more groups. Raise k under Fine-tune.")
    if outside := int(np.count_nonzero(grouping.labels < 0)):
        yield plural(
            "{count:,} document is in no group: it shares too few words with the others.",
            "{count:,} documents are in no group: they share too few words with the others.",
            outside,
        )
