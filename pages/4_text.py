"""The Text page: latent semantic analysis."""

import streamlit as st

from svdcore.messages import msg, plural, sentences
from svdlab import TextIndex
from svdlab.figures.points import signed_bars
from svdlab.figures.spectrum import sigma_bars
from svdlab.locale import tr
from svdlab.studies.topics import STUDY, Topics
from svdlab.ui.charts import chart
from svdlab.ui.components import web_source
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, labelled_table, say
from svdlab.ui.frame import show
from svdlab.ui.rank import rank_control
from svdlab.ui.text_groups import first_topic, groups, topic_map
from svdlab.ui.text_input import Here, text_controls
from svdlab.ui.text_search import search, similar_documents
from svdlab.wording import percent


def topic_terms(here: Here, index: TextIndex) -> None:
    first = first_topic(here, index, 4)
    for column, topic in zip(st.columns(4), range(first, index.k), strict=False):
        with column:
            title = tr("Topic {n}", n=topic + 1)
            st.markdown(f"**{title}** · σ = {index.svd.s[topic]:.3g}")
            chart(signed_bars(index.svd.U[:, topic], index.terms), f"terms-of-topic-{topic + 1}")
    say(
        msg(
            "The strongest terms of each topic: orange ones raise a document's score on it, and "
            "blue ones lower it."
        )
    )


def matrix(topics: Topics, k: int) -> None:
    whole, labels = topics.index, topics.corpus.labels
    meaning = plural(
        "{count} topic: {share} of the energy of the weighted matrix.",
        "{count} topics: {share} of the energy of the weighted matrix.",
        k,
        share=percent(whole.svd.energy(k)),
    )
    chart(sigma_bars(whole.svd, k), "singular-values", meaning)
    labelled_table(whole.counts[:200, :30].toarray(), whole.terms, labels)
    size = msg(
        "Counts of {terms:,} terms in {documents:,} documents, up to the first 200×30.",
        terms=len(whole.terms),
        documents=len(labels),
    )
    aside(sentences(size, topics.cap))


def downloads(here: Here, index: TextIndex) -> None:
    download_all(here, index.k, "text.zip", index.k * max(index.counts.shape))
    aside(
        msg(
            "documents.csv has each document with its own columns, its group and its topic "
            "scores. After a search, search.csv ranks them all."
        )
    )


def draw(here: Here) -> None:
    st.html(f"<style>{web_source('documents.css')}</style>")
    text_controls(here)
    topics = here.run()
    if here.options.by not in (None, *topics.comparable):
        here.settings.reject("by")
    index = topics.index.truncate(rank_control(here, STUDY.ranks(topics)))
    search(here, index)
    here.settings.tabs(
        {
            "groups": (msg("Groups"), lambda: groups(here, topics, index)),
            "topics": (msg("Topics"), lambda: topic_terms(here, index)),
            "map": (msg("Map"), lambda: topic_map(here, topics, index)),
            "similar": (msg("Similar documents"), lambda: similar_documents(here, index)),
            "matrix": (msg("Matrix and σ"), lambda: matrix(topics, index.k)),
            "download": (msg("Download"), lambda: downloads(here, index)),
        },
    )


show(STUDY, draw)
