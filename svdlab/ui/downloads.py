"""Download buttons whose files are built on click."""

import mimetypes
import weakref
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

import streamlit as st

from svdlab.exports.tables import Builders, zipped
from svdlab.ui.compute import HEAVY_SECONDS, visitor_store
from svdlab.ui.frame import log_failure
from svdlab.ui.process import work_queue


def download(label: str, name: str, build: Callable[[], bytes], seconds: float = 0.0) -> None:
    # Streamlit keeps the callable after the visitor has left, so it must not own their data.
    store = visitor_store()
    store.downloads[name] = build
    reference = weakref.ref(store)

    def data() -> bytes:
        try:
            if alive := reference():
                with work_queue().slot() if seconds >= HEAVY_SECONDS else nullcontext():
                    return alive.downloads[name]()
        except Exception as error:
            log_failure(error)
        raise RuntimeError("The file could not be built. Change an option, then try again.")

    kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
    st.download_button(
        label, data, name, kind, f"download.{name}", on_click="ignore", icon=":material/download:"
    )


def download_all(files: Builders, archive: str, cells: int) -> None:
    """A button for each file, and one for the zip of them all. `cells` is the largest's size."""
    with st.container(horizontal=True):
        download("Everything as zip", archive, partial(zipped, files), len(files) * cells / 1e6)
        for name, build in files.items():
            download(name, name, build, cells / 1e6)
