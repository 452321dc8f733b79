"""Sharing the loaded matrix: as a link, or as one file."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from svdcore.messages import listed, msg
from svdlab import sharing
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.studies.matrices import to_share
from svdlab.ui.downloads import download
from svdlab.ui.elements import aside
from svdlab.ui.page import Page
from svdlab.wording import quoted


def share_panel(here: Page[Matrix, Any, Any], k: int, **shown: str) -> None:
    """`shown` spells the options that the page has filled in by itself."""
    panel = st.sidebar.expander(tr("Share"), key="share", on_change="rerun")
    if not panel.open:
        return
    settings = here.workspace.desk.settings | shown | {"k": str(k)}
    data, cells = replace(here.data, settings=settings), here.data.content.values.size
    key = tuple(sorted((settings | {"k": ""}).items()))
    saved, columns = here.work(
        msg("Choosing what to send"), key, cells / 1e8, lambda: to_share(data)
    )
    saved = replace(saved, settings={**saved.settings, "k": str(k)})
    with panel:
        _link(here, settings, saved)
        aside(msg("Columns sent: {names}.", names=listed(map(quoted, columns), 12)))
        build = partial(sharing.to_file, saved)
        download(here, msg("Save the analysis"), "analysis.svdlab", build, k=k, seconds=cells / 4e6)
        aside(msg("To open a saved analysis, upload it like any other file."))


def _link(here: Page[Matrix, Any, Any], settings: Mapping[str, str], saved: sharing.Saved) -> None:
    declared, desk = here.options.declared(), here.workspace.desk
    own = {name: text for name, text in settings.items() if name in declared}
    is_untouched = not desk.attachments and not any(declared[name].private for name in own)
    if desk.source.example and is_untouched:
        parameters = {"example": desk.source.example} | own
        meaning = msg("This link opens the same view.")
    elif data := sharing.to_link(saved):
        parameters = {"data": data}
        meaning = msg(
            "This link contains your data and labels: anyone who has it can read them. Making it "
            "stores nothing on the server."
        )
    else:
        aside(msg("This matrix is too large for a link. Send it as a file."))
        return
    st.code(f"{st.context.url or ''}?{urlencode(parameters)}", language=None)
    aside(meaning)
