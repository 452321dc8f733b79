"""A run that fails says why on the page, and leaves the visitor's work in place."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import msg
from svdlab.locale import tr
from svdlab.ui.runtime.workspace import Inputs, Workspace
from svdlab.ui.widgets.elements import literal


def explanation(error: Exception) -> str:
    """What the visitor is told. A fault of ours is also logged."""
    if isinstance(error, InputError):
        return message_of(error)
    log_failure(error)
    return msg(
        "Something went wrong on our side. Your data is still loaded: change an option "
        "or try again."
    )


@contextmanager
def showing_failures(workspace: Workspace) -> Iterator[None]:
    def reset() -> None:
        workspace.current = Inputs(workspace.inputs.source)

    try:
        yield
    except Exception as error:
        st.error(literal(explanation(error)))
        # The control that caused it may be on the part of the page that was not drawn.
        if workspace.current and (workspace.inputs.settings or workspace.inputs.attachments):
            st.button(tr("Reset all options and edits"), "reset", on_click=reset)


def log_failure(error: Exception) -> None:
    """The type and the stack, but not the message, which may quote a visitor's data."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("svdlab").error(
        "Traceback (most recent call last):\n%s%s", stack, type(error).__name__
    )
