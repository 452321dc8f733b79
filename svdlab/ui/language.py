"""The visitor's language: from the link or the switch, else the browser's."""

import streamlit as st

from svdlab.locale import LANGUAGES, language
from svdlab.ui.visit import Visit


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
