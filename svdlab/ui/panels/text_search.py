"""The Text page's search, and documents like a chosen one."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
import streamlit as st

from svdcore.arrays import Indices
from svdcore.components.neighbours import nearest
from svdcore.messages import msg
from svdlab import TextIndex
from svdlab.locale import language, tr
from svdlab.studies.topics.figures import ListedDocument, document_list
from svdlab.studies.topics.index import document_points
from svdlab.studies.topics.search import Hits, find
from svdlab.ui.panels.text_input import Here
from svdlab.ui.widgets.elements import aside, literal, say

_METHODS = {
    "blend": msg("Topics and keywords"),
    "topics": msg("Topics alone"),
    "keywords": msg("Keywords alone"),
}
_MOST_HITS, _SIMILAR = 500, 10


def search_box(here: Here) -> None:
    if here.settings.text("q", msg("Search"), max_chars=2000).strip():
        here.settings.choice("method", msg("Rank by"), _METHODS, width=210)


def search_results(here: Here, index: TextIndex) -> None:
    with st.container():  # one element, so that the tabs below keep their place
        if here.options.q.strip():
            _results(here, index, find(index, here.options.q, here.options.method))


def _results(here: Here, index: TextIndex, hits: Hits) -> None:
    if not len(hits.places):
        st.info(literal(hits.finding))
        return
    places = hits.places
    with st.container(horizontal=True, vertical_alignment="center"):
        say(hits.finding)
        label = msg("Only hits without the query's words")
        if len(hits.by_topic_alone) and here.settings.flag("wordless", label):
            places = hits.by_topic_alone
    shown = min(max(here.options.hits, 1), _MOST_HITS)
    _show(here, index, _entries(hits, places[:shown]), hits.terms)
    _more_or_fewer(here, shown, len(places))


def _entries(hits: Hits, places: Indices) -> list[ListedDocument]:
    return [
        ListedDocument(
            place + 1, row, hits.scores[row], "" if hits.keywords[row] else msg("no query word")
        )
        for place, row in zip(places.tolist(), hits.ranking[places].tolist(), strict=True)
    ]


def _more_or_fewer(here: Here, shown: int, found: int) -> None:
    usual, show = type(here.options).hits, partial(here.settings.set, "hits")
    with st.container(horizontal=True, vertical_alignment="center"):
        if shown < min(found, _MOST_HITS):
            st.button(tr("Show more hits"), on_click=show, args=(max(2 * shown, 20),))
        if min(shown, found) > usual:
            st.button(tr("Show fewer"), on_click=show, args=(None,))
        if found > shown == _MOST_HITS:
            aside(msg("The rest is in the downloads."))


def similar_documents(here: Here, index: TextIndex) -> None:
    corpus = here.data.content
    row = here.settings.pick("document", msg("Documents like"), corpus.labels)
    near = [pair for pair in nearest(document_points(index), row, _SIMILAR) if pair[1] > 0.005]
    entries = [ListedDocument(rank, other, cosine) for rank, (other, cosine) in enumerate(near, 1)]
    terms = np.flatnonzero(index.counts[:, [row]].toarray()).tolist()
    _show(here, index, [ListedDocument(0, row, 1.0, msg("chosen")), *entries], terms)
    say(msg("The documents that are closest in topic, with the shared words marked."))


def _show(
    here: Here, index: TextIndex, entries: Sequence[ListedDocument], terms: Iterable[int]
) -> None:
    corpus, marks = here.data.content, tuple(terms)
    seconds = sum(len(corpus.texts[entry.row]) for entry in entries) / 3e5
    job = partial(document_list, corpus, index, entries, marks)
    st.html(here.work(msg("Marking the words"), (*entries, marks, language()), seconds, job))
