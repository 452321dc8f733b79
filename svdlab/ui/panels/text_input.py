"""The Text page's sidebar and import summary."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore.messages import msg, plural, sentences
from svdlab.locale import tr
from svdlab.readers.documents import Corpus
from svdlab.readers.remarks import SheetError
from svdlab.readers.tables.grid import spread
from svdlab.studies.topics.index import phrases_on_offer
from svdlab.studies.topics.options import WORD_OPTIONS, TopicsOptions
from svdlab.studies.topics.result import NEW_DOCUMENTS, SavedCorpus, Topics
from svdlab.studies.topics.words.cutter import is_japanese
from svdlab.ui.page import Page
from svdlab.ui.widgets.carry_over import carry_over, earlier_inputs, lost_settings, offer_ways
from svdlab.ui.widgets.elements import literal, records
from svdlab.ui.widgets.imports import Controls, import_summary
from svdlab.wording import quoted

Here = Page[Corpus, TopicsOptions, Topics]

_WEIGHTINGS = {"log-entropy": msg("Log-entropy"), "tf-idf": "TF-IDF", "counts": msg("Counts")}
_PARTS = {"noun": msg("Nouns"), "verb": msg("Verbs"), "adjective": msg("Adjectives")}
_COLUMN_OPTIONS = "leave_out", "categories", "amounts"
_LAYOUTS = {
    "lines": msg("One per line"),
    "paragraphs": msg("One per paragraph"),
    "column": msg("A table's column"),
    "matrix": msg("Term counts"),
}


def text_controls(here: Here) -> None:
    """The sidebar and the import summary."""
    corpus = here.data.content
    with st.sidebar:
        phrases = _word_controls(here, corpus)
    size = plural("Read as {count:,} document.", "Read as {count:,} documents.", len(corpus.texts))
    with import_summary(here, size, corpus.remarks.notes, corpus.remarks.doubts) as controls:
        if controls and not (controls.is_loaded and isinstance(corpus, SavedCorpus)):
            _import_controls(here, corpus, controls)
    if here.workspace.inputs.source.files and not (controls or here.workspace.refused):
        column = corpus.text_column
        origin = column and msg("The text is from column {name}.", name=quoted(column))
        here.head.caption(literal(sentences(size, origin)))
    _offer_earlier_work(here)
    if corpus.counts is None:
        topics = here.run()
        with phrases:
            _offer_phrases(here, topics)


def _word_controls(here: Here, corpus: Corpus) -> DeltaGenerator:
    """Returns the place for phrases on offer."""
    settings = here.settings
    with st.expander(tr("Words and phrases")):
        if corpus.counts is None:
            hint = tr("New York, credit card")
            settings.text("phrases", msg("Phrases to keep whole"), placeholder=hint, max_chars=5000)
        phrases = st.container()
        hint = tr("hotel, stay")
        settings.text("ignore", msg("More words to ignore"), placeholder=hint, max_chars=5000)
        if corpus.counts is None and is_japanese([x[:1000] for x in spread(corpus.texts, 2000)]):
            settings.several("parts", msg("Japanese words to keep"), _PARTS)
        settings.choice("weighting", msg("Weighting"), _WEIGHTINGS)
        settings.integer("min", msg("Documents a term must occur in"), 1, len(corpus.texts))
        settings.text("stop", msg("Words to ignore"), lines=True, max_chars=20_000)
    return phrases


def _offer_phrases(here: Here, topics: Topics) -> None:
    job = partial(phrases_on_offer, topics.index, topics.corpus.texts)
    if not (phrases := here.work(msg("Finding phrases"), (), 0.0, job)):
        return
    settings, kept = here.settings, here.options.phrases.strip(" ,")

    def add(phrase: str | None) -> None:
        settings.set("phrases", ", ".join(filter(None, [kept, phrase])))

    key = here.visit.watch(f"phrase.{here.workspace.inputs.id}.{hash(kept)}", None, add)
    st.session_state[key] = None
    st.selectbox(tr("Add a frequent phrase"), phrases, None, key=key, placeholder=tr("Choose"))


def _offer_earlier_work(here: Here) -> None:
    earlier, files = earlier_inputs(here), here.workspace.inputs.source.files
    if not earlier or isinstance(here.data.content, SavedCorpus):
        return
    ways: dict[str, Callable[[], object]] = {}
    settings = lost_settings(here, earlier, (*WORD_OPTIONS, "groups", "names", *_COLUMN_OPTIONS))
    if not set(TopicsOptions.parse(settings)[0].leave_out) <= here.data.content.columns.keys():
        del settings["leave_out"]
    if (old := earlier.source.files) and len(files) == 1:
        headings = {file.read(0, 1000).partition(b"\n")[0] for file in (old[0], files[0])}
        if settings or len(headings) == 1:
            with_new = earlier.copy(
                attachments={NEW_DOCUMENTS: files[0]}, settings=earlier.settings | {"tab": "new"}
            )
            place = partial(setattr, here.workspace, "offered", with_new)
            ways[msg("Place it in my earlier groups")] = place
    if settings:
        ways[msg("Keep my phrases and settings")] = partial(
            carry_over, here.workspace, settings, {}
        )
    offer_ways(here, ways)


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
            controls.select("blanks", msg("Blank cells"), {"keep": msg("Never fill down")})
        controls.text_format()
        controls.count("skip_footer", msg("Footer rows"))
    if controls.is_loaded:
        texts = [text[:200] for text in corpus.texts[:8]]
        records({msg("document"): corpus.labels[:8], msg("text"): texts})
