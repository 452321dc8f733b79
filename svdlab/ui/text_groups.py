"""The Text page's groups, and the map that they colour."""

from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab import TextIndex
from svdlab.figures.documents import document_map, group_cards, group_names
from svdlab.figures.points import sampling_note
from svdlab.locale import language, tr, translated
from svdlab.matrix import distinct
from svdlab.studies.topics import Topics
from svdlab.text.crosstab import tabulate
from svdlab.text.groups import MOST_GROUPS, Grouping, group_documents
from svdlab.ui.charts import chart
from svdlab.ui.elements import records, say
from svdlab.ui.text_input import Here

_MOST_MEMBERS = 1000


def _grouping(here: Here, index: TextIndex) -> Grouping:
    count = here.options.groups
    seconds = index.counts.shape[1] * index.k * (count or 20) / 1e7
    job = partial(group_documents, index, count)
    return here.work(msg("Grouping"), (index.k, count), seconds, job)


def groups(here: Here, topics: Topics, index: TextIndex) -> None:
    corpus, grouping = topics.corpus, _grouping(here, index)
    most, count = min(MOST_GROUPS, len(corpus.texts)), max(len(grouping.groups), 1)
    here.settings.integer("groups", msg("Number of groups"), 1, most, count, width=170)
    key = index.k, here.options.groups, language()
    st.html(
        here.work(
            msg("Describing the groups"), key, 0.0, partial(group_cards, corpus, index, grouping)
        )
    )
    meaning = msg(
        "Each group shows its distinctive words, with how many of its documents use each, and its "
        "most typical documents."
    )
    suggested = msg("The number of groups is a suggestion: change it until you can name each.")
    say(sentences(meaning, None if here.options.groups else suggested, *grouping.notes))
    if topics.comparable:
        _crosstab(here, topics, index, grouping)
    reading = st.expander(tr("Read a whole group"), key="read-group", on_change="rerun")
    if reading.open and grouping.groups:
        with reading:
            _members(here, grouping)


def _crosstab(here: Here, topics: Topics, index: TextIndex, grouping: Grouping) -> None:
    columns = {name: name for name in topics.comparable}
    name = here.settings.choice("by", msg("Tabulate against"), columns, width=340)
    table = tabulate(name, topics.corpus.column(name), grouping)
    headings = [tr("group"), *(translated(value or msg("(blank)")) for value in table.values)]
    cells: list[Any] = [group_names(index, grouping), *table.counts.T]
    if table.means is not None:
        headings.insert(1, tr("mean"))
        cells.insert(1, table.means)
    records(dict(zip(distinct(headings), cells, strict=True)))
    say(table.finding)


def _members(here: Here, grouping: Grouping) -> None:
    corpus = here.data.content
    n = here.settings.integer("group", msg("Group"), 1, len(grouping.groups), width=170)
    rows = grouping.groups[n - 1].members[:_MOST_MEMBERS]
    records(
        {
            msg("document"): [corpus.labels[row] for row in rows],
            msg("typicality"): grouping.typicality[rows].round(2),
            msg("text"): [corpus.texts[row][:2000] for row in rows],
        },
        "members",
    )
    say(
        msg(
            "Up to {most:,} documents, by their cosine with the group's centre. Double-click a "
            "text to read it.",
            most=_MOST_MEMBERS,
        )
    )


def topic_map(here: Here, topics: Topics, index: TextIndex) -> None:
    if index.k < 2:
        say(msg("A map needs two topics. Raise k."))
        return
    with st.container(horizontal=True):
        first = first_topic(here, index, 2)
        colours = {"": msg("Group")} | {name: name for name in topics.comparable}
        column = topics.comparable and here.settings.choice(
            "colour", msg("Colour by"), colours, width=340
        )
    figure = document_map(topics.corpus, index, first, column or _grouping(here, index))
    meaning = msg(
        "Documents and terms in the same direction from the origin belong together. Groups are "
        "found on all {k} topics, so they may overlap on these two.",
        k=index.k,
    )
    note = sampling_note(len(topics.corpus.texts))
    chart(figure, "map-of-documents-and-terms", sentences(meaning, note))


def first_topic(here: Here, index: TextIndex, shown: int) -> int:
    """Where a run of `shown` topics starts, counted from 0."""
    if index.k <= shown:
        return 0
    return here.settings.integer("first", msg("From topic"), 1, index.k - 1, width=170) - 1
