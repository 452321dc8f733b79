"""What is made to be pasted elsewhere, each with a button that copies it."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from svdlab.exports.report import Block
from svdlab.locale import tr
from svdlab.ui.runtime.components import show_component, web_source


def paper_table(table: Block, key: str) -> None:
    """As a paper prints it, for a word processor."""
    words = {"copy": tr("Copy the table"), "copied": tr("Copied: paste it into your document")}
    js = web_source("clipboard.js") + web_source("paper_table.js")
    css = web_source("clipboard.css") + web_source("paper_table.css")
    show_component("table", f"svd-table_{key}", js, css, {"html": table.html, "words": words})


def link_to_page(parameters: Mapping[str, Any], key: str) -> None:
    """`st.code` has lost its own button to the setting `disableDataExport`."""
    link = f"{st.context.url or ''}?{urlencode(parameters)}"
    st.code(link, language=None)
    data = {"link": link, "words": {"copy": tr("Copy the link"), "copied": tr("Copied")}}
    js = web_source("clipboard.js") + web_source("link.js")
    show_component("link", f"svd-link_{key}", js, web_source("clipboard.css"), data)
