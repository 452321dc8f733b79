"""A short table of long texts, which a data grid would cut off."""

from collections.abc import Mapping, Sequence

import streamlit as st

from svdlab.exports.report import table
from svdlab.figures.live import web_source

_STYLE = f"<style>{web_source('wrapping_table.css')}</style>"


def wrapping_table(columns: Mapping[str, Sequence[str]]) -> None:
    """Headings and cells may be messages."""
    shown = table(list(columns), zip(*columns.values(), strict=True)).html
    st.html(f'<div class="svd-wrapping" tabindex="0">{shown}</div>{_STYLE}')
