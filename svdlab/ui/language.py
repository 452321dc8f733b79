"""The visitor's language: from the link or the switch, else the browser's."""

import streamlit as st

from svdcore.messages import msg
from svdlab.locale import LANGUAGES, language, translated
from svdlab.ui.components import mount, web_source
from svdlab.ui.visit import Visit

# Spelled as Streamlit spells them, with … for the part that varies.
_STREAMLITS_WORDS = (
    msg("Skip to main content"),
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
)


def language_of(visit: Visit) -> str:
    browsers = (st.context.locale or "").partition("-")[0].lower()
    return next((code for code in (visit.language, browsers) if code in LANGUAGES), "en")


def language_switch(visit: Visit) -> None:
    """One button, which names the other language in that language."""
    other = next(code for code in LANGUAGES if code != language())
    st.button(
        LANGUAGES[other],
        "language",
        on_click=setattr,
        args=(visit, "language", other),
        type="tertiary",
        icon=":material/translate:",
    )


def translate_streamlit() -> None:
    words = [(text, translated(text)) for text in _STREAMLITS_WORDS if translated(text) != text]
    data = {"language": language(), "words": words}
    mount("language", web_source("language.js"), None, data)
