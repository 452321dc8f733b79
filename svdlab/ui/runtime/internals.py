"""All that reaches past Streamlit's public interface."""

from collections.abc import Iterable

from streamlit import config, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile


def limit_uploads(megabytes: int) -> None:
    """The uploader checks its own limit only in the browser; this one the server enforces."""
    config.set_option("server.maxUploadSize", megabytes)


def forget_uploads(files: Iterable[UploadedFile]) -> None:
    """Streamlit would keep the bytes until the session ends, even after a change of page."""
    context = get_script_run_ctx()
    for file in files:
        if context:
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        file.close()


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def is_partial_run() -> bool:
    """Whether fragments are running without the rest of the page."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)
