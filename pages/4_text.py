"""The Text page: latent semantic analysis."""

import streamlit as st

from svdcore.arrays import Floats
from svdcore.messages import msg
from svdcore.neighbours import nearest
from svdlab import TextIndex
from svdlab.figures.points import Cloud, sampling_note, scatter, signed_bars
from svdlab.figures.spectrum import sigma_bars
from svdlab.figures.style import ORANGE
from svdlab.readers.documents import Corpus
from svdlab.studies.topics import STUDY, Topics, TopicsOptions
from svdlab.text import topics
from svdlab.text.index import MAX_TERMS, document_points, keyword_scores, query_rows
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, labelled_table, records, say
from svdlab.ui.frame import show
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.ui.text_input import text_controls
from svdlab.wording import counted, percent, shortened

Here = Page[Corpus, TopicsOptions, Topics]


def matches(corpus: Corpus, found: list[tuple[int, float]]) -> None:
    records(
        {
            "cosine": [round(score, 2) for _, score in found],
            "document": [corpus.labels[row] for row, _ in found],
            "text": [shortened(corpus.texts[row], 300) for row, _ in found],
        }
    )


def search(here: Here, corpus: Corpus, index: TextIndex) -> str:
    query = here.settings.text("q", "Search")
    if not query.strip():
        aside("Type a few words to compare search by topic with search by keyword.")
    elif not query_rows(index, query):
        st.info("None of these words is in the index. Try others, or check the stop words.")
    else:
        ways: dict[str, Floats] = {
            f"By topic, k = {index.k}": index.similarities(query),
            "By keyword": keyword_scores(index, query),
        }
        for column, (title, scores) in zip(st.columns(2), ways.items(), strict=True):
            with column:
                st.markdown(f"**{title}**")
                if found := [
                    (int(row), float(scores[row])) for row in topics.best_matches(scores, 6)
                ]:
                    matches(corpus, found)
                else:
                    say("Nothing matches: these words lie outside the first k topics. Raise k.")
    return query


def first_topic(here: Here, index: TextIndex, shown: int) -> int:
    if index.k <= shown:
        return 0
    with st.container(width=170):
        return here.settings.integer("first", "From topic", 1, index.k - 1, 1) - 1


def topic_terms(here: Here, index: TextIndex) -> None:
    first = first_topic(here, index, 4)
    for column, topic in zip(st.columns(4), range(first, index.k), strict=False):
        with column:
            st.markdown(f"**Topic {topic + 1}** · σ = {index.svd.s[topic]:.3g}")
            chart(signed_bars(index.svd.U[:, topic], index.terms), f"terms-of-topic-{topic + 1}")
    say(
        "The strongest terms of each topic: orange ones raise a document's score on it, and "
        "blue ones lower it."
    )


def topic_map(here: Here, corpus: Corpus, index: TextIndex) -> None:
    if index.k < 2:
        say("A map needs two topics. Raise k.")
        return
    first = first_topic(here, index, 2)
    documents, terms, rows = topics.map_points(index, first)
    labels = [
        f"{label}: {text[:70]}" for label, text in zip(corpus.labels, corpus.texts, strict=True)
    ]
    clouds = [
        Cloud("documents", documents, labels, named=False),
        Cloud("terms", terms, [index.terms[row] for row in rows], colour=ORANGE, symbol="diamond"),
    ]
    meaning = "Documents and terms in the same direction from the origin belong together."
    chart(
        scatter(clouds, [f"topic {first + 1}", f"topic {first + 2}"]),
        "map-of-documents-and-terms",
        meaning + sampling_note(len(documents)),
    )


def similar_documents(here: Here, corpus: Corpus, index: TextIndex) -> None:
    row = here.settings.pick("document", "Documents like", corpus.labels)
    st.text(shortened(corpus.texts[row], 600))
    matches(corpus, nearest(document_points(index), row, 6))


def matrix(corpus: Corpus, whole: TextIndex, k: int) -> None:
    meaning = (
        f"{counted(k, 'topic')}: {percent(whole.svd.energy(k))} of the energy of the weighted "
        f"matrix."
    )
    chart(sigma_bars(whole.svd, k), "singular-values", meaning)
    labelled_table(whole.counts[:200, :30].toarray(), whole.terms, corpus.labels)
    capped = f" Only the {MAX_TERMS:,} most widespread terms are kept." * (
        len(whole.terms) == MAX_TERMS
    )
    aside(
        f"Counts of {len(whole.terms):,} terms in {len(corpus.labels):,} documents, up to the "
        f"first 200×30.{capped}"
    )


def draw(here: Here) -> None:
    text_controls(here)
    found = here.run()
    corpus, whole = found.corpus, found.index
    k = rank_control(here, STUDY.ranks(found))
    index = whole.truncate(k)
    search(here, corpus, index)
    here.settings.tabs(
        {
            "topics": (msg("Topics"), lambda: topic_terms(here, index)),
            "map": (msg("Map"), lambda: topic_map(here, corpus, index)),
            "similar": (msg("Similar documents"), lambda: similar_documents(here, corpus, index)),
            "matrix": (msg("Matrix and σ"), lambda: matrix(corpus, whole, k)),
            "download": (
                msg("Download"),
                lambda: download_all(
                    here,
                    k,
                    "text.zip",
                    k * max(index.counts.shape),
                ),
            ),
        },
    )


show(STUDY, draw)
