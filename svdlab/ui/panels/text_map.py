"""The Text page's map."""

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab import TextIndex
from svdlab.figures.points import sampling_note
from svdlab.studies.topics.maps import ISLANDS_MEANING, Colouring, island_map, topic_map
from svdlab.studies.topics.result import Topics
from svdlab.ui.panels.text_input import Here
from svdlab.ui.widgets.charts import chart


def document_map(here: Here, topics: Topics) -> None:
    corpus, index, grouping = topics.corpus, topics.index, topics.grouping
    with st.container(horizontal=True, vertical_alignment="bottom"):
        colouring = _colouring(here, topics)
        label, has_topic = msg("Place by two topics"), here.options.first is not None
        is_plane = index.k > 1 and here.settings.flag("plane", label, has_topic)
        first = first_topic(here, index, 2) if is_plane else 0
    if is_plane or not grouping.groups:
        figure = topic_map(corpus, index, grouping, first, colouring)
        meaning = msg(
            "Each document lies by its scores on two topics, towards the words that it uses. "
            "Groups are found on all {k} topics, so they may overlap here.",
            k=index.k,
        )
    else:
        figure, meaning = island_map(corpus, index, grouping, colouring), ISLANDS_MEANING
    chart(figure, "map-of-documents", sentences(meaning, sampling_note(len(corpus.texts))))


def _colouring(here: Here, topics: Topics) -> Colouring | None:
    titles = {"": msg("Group")} | {name: name for name in topics.comparable}
    if not topics.comparable:
        return None
    if not (name := here.settings.choice("colour", msg("Colour by"), titles, width=340)):
        return None
    column = topics.corpus.column(name)
    return Colouring(name, column, name in topics.amounts and len(set(column.texts)) > 2)


def first_topic(here: Here, index: TextIndex, shown: int) -> int:
    """Where a run of `shown` topics starts, counted from 0."""
    if index.k <= shown:
        return 0
    return here.settings.integer("first", msg("From topic"), 1, index.k - 1, width=170) - 1
