"""The Text page: groups of documents, their topics, and search."""

from functools import partial

import streamlit as st

from svdcore.messages import msg, plural
from svdlab.figures.points import signed_bars
from svdlab.figures.spectrum import sigma_bars
from svdlab.locale import tr
from svdlab.studies.topics.groups import MOST_GROUPS
from svdlab.studies.topics.result import Topics
from svdlab.studies.topics.saved import saved
from svdlab.studies.topics.study import STUDY
from svdlab.ui.frame import show
from svdlab.ui.panels.text_groups import groups, new_documents
from svdlab.ui.panels.text_input import Here, text_controls
from svdlab.ui.panels.text_map import document_map, first_topic
from svdlab.ui.panels.text_search import search_box, search_results, similar_documents
from svdlab.ui.runtime.downloads import download, download_all
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.advice import show_advice
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, labelled_table, say
from svdlab.ui.widgets.rank import rank_control
from svdlab.wording import percent

# Links to this tab open the word counts among the topics.
_COUNTS_TAB = "matrix"


def topic_terms(here: Here, topics: Topics) -> None:
    index = topics.index
    say(
        msg(
            "A topic is a pattern of words that come together, and the groups are built from "
            "topics. Documents with the orange words score high on it, and those with the blue "
            "words low."
        )
    )
    first = first_topic(here, index, 4)
    for column, topic in zip(st.columns(4), range(first, index.k), strict=False):
        with column:
            st.caption(tr("Topic {n}", n=topic + 1))
            chart(signed_bars(index.svd.U[:, topic], index.terms), f"terms-of-topic-{topic + 1}")
    counts = st.expander(tr("Word counts"), here.options.tab == _COUNTS_TAB, on_change="rerun")
    if counts.open:
        with counts:
            word_counts(topics)


def word_counts(topics: Topics) -> None:
    whole, labels, k = topics.whole_index, topics.corpus.labels, topics.index.k
    meaning = plural(
        "Each bar is the strength of a topic. {count} topic accounts for {share} of the words' "
        "use.",
        "Each bar is the strength of a topic. {count} topics account for {share} of the words' "
        "use.",
        k,
        share=percent(whole.svd.energy(k)),
    )
    chart(sigma_bars(whole.svd, k), "singular-values", meaning)
    labelled_table(whole.counts[:200, :30].toarray(), whole.terms, labels)
    aside(
        msg(
            "Counts of {terms:,} terms in {documents:,} documents, up to the first 200×30.",
            terms=len(whole.terms),
            documents=len(labels),
        )
    )


def downloads(here: Here, topics: Topics) -> None:
    k, seconds = topics.index.k, len(topics.corpus.texts) / 2e4
    new_columns = topics.placement.corpus.other_columns if topics.placement else []
    if names := [*here.data.content.other_columns, *new_columns, *here.options.leave_out]:
        label = msg("Columns to leave out of every file")
        here.settings.several("leave_out", label, {name: name for name in names}, width=510)
    build = partial(saved, here.data, topics, here.options, k)
    download(here, msg("Save the analysis"), "themes.svdlab", build, k=None, seconds=seconds)
    aside(
        msg(
            "The file holds every document in full, with the columns that are not left out, and "
            "your phrases, groups and names. New documents join their groups in it. Upload it to "
            "go on."
        )
    )
    download_all(here, k, "text.zip", k * max(topics.index.counts.shape))
    aside(
        msg(
            "report.html shows the groups with their typical documents, and opens offline. "
            "documents.csv has each document with its group. To put a chart on a slide, point at "
            "it and click SVG or PNG."
        )
    )


def draw(here: Here) -> None:
    for name in "by", "colour":
        if getattr(here.options, name) in here.options.leave_out:
            here.settings.set(name, None)
            st.rerun()
    text_controls(here)
    redrawn_alone(here, results)


def results(here: Here) -> None:
    topics = here.run()
    with st.container():
        show_advice(here, topics.doubts[len(topics.corpus.remarks.doubts) :])
    if here.options.by not in (None, *topics.comparable):
        here.settings.reject("by")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        most, found = min(MOST_GROUPS, len(topics.corpus.texts)), len(topics.grouping.given_names)
        here.settings.integer("groups", msg("Number of groups"), 1, most, found, width=170)
        search_box(here)
    with st.sidebar.expander(tr("Fine-tune")):
        aside(msg("k is the number of topics. Fewer give broader groups and a looser search."))
        rank_control(here, STUDY.ranks(topics), label=msg("Topics"))
    search_results(here, topics.index)
    topics_tab = _COUNTS_TAB if here.options.tab == _COUNTS_TAB else "topics"
    here.settings.tabs(
        {
            "groups": (msg("Groups"), lambda: groups(here, topics)),
            "map": (msg("Map"), lambda: document_map(here, topics)),
            "new": (msg("New documents"), lambda: new_documents(here, topics)),
            "similar": (msg("Similar documents"), lambda: similar_documents(here, topics.index)),
            topics_tab: (msg("Topics"), lambda: topic_terms(here, topics)),
            "download": (msg("Download"), lambda: downloads(here, topics)),
        },
    )


show(STUDY, draw)
