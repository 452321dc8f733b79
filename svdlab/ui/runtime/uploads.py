"""An uploader that hands its files over and forgets them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from svdlab import limits
from svdlab.files import File
from svdlab.locale import tr, translated
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.internals import forget_uploads
from svdlab.ui.widgets.elements import aside, literal
from svdlab.wording import quoted


def uploader(
    here: AnyPage,
    key: str,
    label: str,
    receive: Callable[[tuple[File, ...]], None],
    *,
    several: bool = False,
    formats: str = "",
) -> None:
    visit, count = here.visit, here.visit.uploads

    def take(picked: Any) -> None:
        files = picked if isinstance(picked, list) else [picked] if picked else []
        # Until a run has finished, the used uploader stays on the page, with its files deleted.
        if files and visit.uploads == count:
            receive(tuple(File(file.name, file.getvalue()) for file in files))
            visit.uploads += 1
            forget_uploads(files)

    st.file_uploader(
        translated(label),
        accept_multiple_files=several,
        help=literal(formats) or None,
        key=visit.watch(f"upload.{key}.{count}", [] if several else None, take),
        max_upload_size=limits.UPLOAD.value,
    )


def attachment(here: AnyPage, key: str, label: str) -> File | None:
    """A second file for the study. One that the study refuses leaves the earlier one in place."""
    workspace = here.workspace
    uploader(here, key, label, lambda files: workspace.offer_attachment(key, files[0]))
    if file := here.data.attachments.get(key):
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(quoted(file.name))
            remove = partial(workspace.inputs.attachments.pop, key, None)
            st.button(tr("Remove"), f"remove.{key}", on_click=remove)  # type: ignore[arg-type]
    return file
