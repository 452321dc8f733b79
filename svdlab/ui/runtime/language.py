"""The visitor's language: from the link or the switch, else the browser's."""

from functools import cache

import streamlit as st

from svdcore.messages import msg
from svdlab.locale import SOURCE_LANGUAGE, language, language_name, languages, speaking, translated
from svdlab.ui.runtime.visit import Visit

# Spelled as Streamlit and Plotly spell them, with … for the part that varies.
BORROWED_WORDS = (
    msg("Skip to main content"),
    msg("Expand sidebar"),
    msg("Collapse sidebar"),
    msg("Main menu"),
    msg("Scroll tabs left"),
    msg("Scroll tabs right"),
    msg("Help for {label}", label="…"),
    msg("Open"),
    msg("Clear all"),
    msg("Increment"),
    msg("Decrement"),
    msg("Upload"),
    msg("{size} per file", size="…"),
    msg("Drag and drop a file here"),
    msg("Drag and drop files here"),
    msg("File must be {size} or smaller.", size="…"),
    msg("Press Enter to apply"),
    msg("Press {key}+Enter to apply", key="…"),
    msg("Press Enter to submit form"),
    msg("Press {key}+Enter to submit form", key="…"),
    msg("No results"),
    msg("Select all"),
    msg("Select {number} matches", number="…"),
    msg("Fullscreen"),
    msg("Close fullscreen"),
    msg("Search"),
    msg("Show/hide columns"),
    msg("Copy to clipboard"),
    msg("Copied"),
    msg("Stop"),
    msg("Connecting"),
    msg("Connection error"),
    msg("Streamlit server is not responding. Are you connected to the internet?"),
    msg("System"),
    msg("Light"),
    msg("Dark"),
    msg("Print"),
    msg("Record screen"),
    msg("Download plot as a PNG"),
    msg("Zoom"),
    msg("Pan"),
    msg("Zoom in"),
    msg("Zoom out"),
    msg("Autoscale"),
    msg("Reset axes"),
    msg("Box Select"),
    msg("Lasso Select"),
    msg("Orbital rotation"),
    msg("Turntable rotation"),
    msg("Reset camera to default"),
    msg("Reset camera to last save"),
    msg("Double-click on legend to isolate one trace"),
    msg("Double-click to zoom back out"),
)


def language_of(visit: Visit) -> str:
    regional = (st.context.locale or "").replace("-", "_")
    wishes = visit.language, regional, regional.partition("_")[0].lower()
    return next((code for code in wishes if code in languages()), SOURCE_LANGUAGE)


def language_switch(visit: Visit) -> None:
    """A button for each other language, named in that language."""
    others = [code for code in languages() if code != language()]
    for place, code in enumerate(others):
        st.button(
            language_name(code, spoken_in=code),
            f"language.{place}",  # by place, so that the focus stays on it
            on_click=setattr,
            args=(visit, "language", code),
            type="tertiary",
            icon=":material/translate:",
        )


@cache
def borrowed_words(code: str) -> list[tuple[str, str]]:
    """Each with its translation, for the browser to put in its place."""
    with speaking(code):
        return [(text, translated(text)) for text in BORROWED_WORDS if translated(text) != text]
