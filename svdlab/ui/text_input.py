"""The Text page's sidebar and import summary."""

from typing import Any

import streamlit as st

from svdlab.readers.documents import Corpus
from svdlab.ui.elements import records
from svdlab.ui.imports import import_summary
from svdlab.ui.page import Page

_WEIGHTINGS = {"log-entropy": "Log-entropy", "tf-idf": "TF-IDF", "counts": "Counts"}


def text_controls(here: Page[Corpus, Any, Any]) -> None:
    corpus, settings = here.data.content, here.settings
    with st.sidebar:
        settings.choice("weighting", "Weighting", _WEIGHTINGS)
        settings.integer("min", "Documents a term must occur in", 1, len(corpus.texts))
        with st.expander("Stop words"):
            settings.text("stop", "Words to ignore", lines=True, max_chars=20_000)
    size = f"Read as {len(corpus.texts)} documents."
    with import_summary(here, size, corpus.notes, corpus.doubts) as controls:
        if controls:
            layouts = {
                "lines": "One per line",
                "paragraphs": "One per paragraph",
                "column": "A table's column",
                "matrix": "Term counts",
            }
            with st.container(horizontal=True):
                if len(controls.source.files) == 1:
                    controls.select("layout", "Documents", layouts)
                if controls.is_loaded and corpus.columns:
                    controls.select("column", "Text column", corpus.columns)
                controls.text_format()
            if controls.is_loaded:
                records(
                    {
                        "document": corpus.labels[:8],
                        "text": [text[:200] for text in corpus.texts[:8]],
                    }
                )
