"""Sharing the loaded matrix: as a link, or as one file."""

from functools import partial
from urllib.parse import urlencode

import streamlit as st

from svdlab import sharing
from svdlab.ui.downloads import download
from svdlab.ui.frame import Page
from svdlab.ui.matrix_input import Loaded


def share_panel(here: Page, loaded: Loaded, k: int) -> None:
    panel = st.sidebar.expander("Share", key="share", on_change="rerun")
    if not panel.open:
        return
    settings = here.workspace.settings | loaded.options | {"k": str(k)}
    example = here.address().get("example")
    data = None if example else sharing.to_link(sharing.Saved(loaded.matrix, loaded.name))
    with panel:
        if example or data:
            parameters = ({"example": example} if example else {"data": data}) | settings
            st.code(f"{st.context.url or ''}?{urlencode(parameters)}", language=None)
            st.caption(
                "This link opens the same view."
                if example
                else "This link contains your data and labels: anyone who has it can read them. "
                "Nothing is stored on the server."
            )
        else:
            st.caption("This matrix is too large for a link. Send it as a file.")
        saved = sharing.Saved(loaded.matrix, loaded.name, settings)
        download(
            "Save the analysis",
            "analysis.svdlab",
            partial(sharing.to_file, saved),
            loaded.matrix.values.size / 4e6,
        )
        st.caption("To open a saved analysis, upload it like any other file.")
