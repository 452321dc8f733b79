"""The Text page's sidebar and import summary."""

import streamlit as st

from svdcore.messages import msg, plural, sentences
from svdlab.locale import tr
from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import SheetError
from svdlab.readers.tables.grid import spread
from svdlab.studies.topics import Topics, TopicsOptions
from svdlab.text.cutter import is_japanese
from svdlab.ui.elements import literal, records
from svdlab.ui.imports import Controls, import_summary
from svdlab.ui.page import Page
from svdlab.wording import quoted

Here = Page[Corpus, TopicsOptions, Topics]

_WEIGHTINGS = {"log-entropy": msg("Log-entropy"), "tf-idf": "TF-IDF", "counts": msg("Counts")}
_PARTS = {"noun": msg("Nouns"), "verb": msg("Verbs"), "adjective": msg("Adjectives")}
_LAYOUTS = {
    "lines": msg("One per line"),
    "paragraphs": msg("One per paragraph"),
    "column": msg("A table's column"),
    "matrix": msg("Term counts"),
}


def text_controls(here: Here) -> None:
    corpus = here.data.content
    with st.sidebar:
        _word_controls(here, corpus)
    size = plural("Read as {count:,} document.", "Read as {count:,} documents.", len(corpus.texts))
    with import_summary(here, size, corpus.remarks.notes, corpus.remarks.doubts) as controls:
        if controls:
            _import_controls(here, corpus, controls)
    if here.workspace.desk.source.files and not (controls or here.workspace.refused):
        column = corpus.text_column
        origin = column and msg("The text is from column {name}.", name=quoted(column))
        here.head.caption(literal(sentences(size, origin)))


def _word_controls(here: Here, corpus: Corpus) -> None:
    settings = here.settings
    if corpus.counts is None:
        if is_japanese([text[:1000] for text in spread(corpus.texts, 2000)]):
            settings.several("parts", msg("Japanese words to keep"), _PARTS)
        hint = tr("New York, credit card")
        settings.text("phrases", msg("Phrases to keep whole"), placeholder=hint, max_chars=5000)
    settings.text("ignore", msg("More stop words"), placeholder=tr("hotel, stay"), max_chars=5000)
    with st.expander(tr("Weighting and built-in stop words")):
        settings.choice("weighting", msg("Weighting"), _WEIGHTINGS)
        settings.integer("min", msg("Documents a term must occur in"), 1, len(corpus.texts))
        settings.text("stop", msg("Words to ignore"), lines=True, max_chars=20_000)


def _import_controls(here: Here, corpus: Corpus, controls: Controls) -> None:
    problem = here.workspace.refused and here.workspace.refused.problem
    own_sheets = corpus.remarks.sheets * controls.is_loaded
    with st.container(horizontal=True):
        if len(sheets := problem.sheets if isinstance(problem, SheetError) else own_sheets) > 1:
            controls.select("sheet", msg("Sheet"), sheets)
        if len(controls.source.files) == 1:
            controls.select("layout", msg("Layout"), _LAYOUTS)
        if controls.is_loaded and corpus.text_column:
            controls.select("column", msg("Text column"), list(corpus.columns))
        controls.text_format()
        controls.count("skip_footer", msg("Footer rows"))
    if controls.is_loaded:
        texts = [text[:200] for text in corpus.texts[:8]]
        records({msg("document"): corpus.labels[:8], msg("text"): texts})
