"""An uploader that hands its files over and forgets them."""

from collections.abc import Callable

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from svdlab import limits
from svdlab.ui.frame import Page
from svdlab.ui.visit import Upload


def uploader(
    here: Page, label: str, receive: Callable[[tuple[Upload, ...]], None], *, several: bool = False
) -> None:
    visit = here.visit
    key = f"upload.{label}.{visit.uploads}"

    def take() -> None:
        picked = st.session_state[key]
        files = picked if isinstance(picked, list) else [picked] if picked else []
        if not files:
            return
        receive(tuple(Upload(file.name, file.getvalue()) for file in files))
        # Streamlit would keep the bytes until the session ends, even after a change of page.
        visit.uploads += 1
        if context := get_script_run_ctx():
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        for file in files:
            file.close()

    st.file_uploader(
        label,
        accept_multiple_files=several,
        key=key,
        on_change=take,
        max_upload_size=limits.UPLOAD.value,
    )


def extra_file(here: Page, name: str, label: str) -> Upload | None:
    """A second file that goes with the loaded data, and is dropped with it."""
    extras = here.workspace.extras
    uploader(here, label, lambda files: extras.update({name: files[0]}))
    if name in extras and st.button("Remove this file", key=f"remove.{name}"):
        del extras[name]
        st.rerun()
    return extras.get(name)
