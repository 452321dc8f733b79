"""The script that every page runs in the browser, for what Streamlit leaves undone there."""

import streamlit as st

from svdlab import limits
from svdlab.locale import language, tr
from svdlab.ui.runtime import recovery
from svdlab.ui.runtime.components import mount, web_source
from svdlab.ui.runtime.language import borrowed_words
from svdlab.ui.runtime.visit import Visit
from svdlab.ui.runtime.workspace import Workspace

_PARTS = (
    "notice",
    "language",
    "recovery",
    "history",
    "input",
    "keyboard",
    "download_clicks",
    "browser",
)
# Streamlit closes the connection when all widgets' values together pass its limit.
_SHARE_FOR_TEXT = 0.8


def mount_browser_script(visit: Visit, kind: str, opened_by: dict[str, str]) -> None:
    """`kind` is the page's kind of data, and `opened_by` the link that the visit began with."""
    workspace = visit.workspaces[kind]
    data = {
        "language": {
            "code": language(),
            "words": borrowed_words(language()),
            "sidebarName": tr("Pages and data"),
        },
        "recovery": recovery.for_the_tab(visit),
        "input": _input_rules(workspace),
        "downloads": {
            "page": visit.page,
            "inputs": workspace.inputs.id,
            "waiting": tr("Downloading…"),
        },
    }
    script = "\n".join(web_source(f"{part}.js") for part in _PARTS)
    mount("browser", script, None, data, recovery.restorer(visit, kind, opened_by))


def _input_rules(workspace: Workspace) -> dict[str, object]:
    megabytes = int(_SHARE_FOR_TEXT * st.get_option("server.maxWidgetStateSize"))
    too_long = tr(
        "That is over {size} MB of text, too much to paste. Save it as a file and upload that.",
        size=megabytes,
    )
    refusal = workspace.refused and workspace.refused.id
    return {"mostBytes": megabytes * limits.MB, "tooLong": too_long, "refusal": refusal}


def scroll_sideways_on_a_phone(container_key: str, element_key: str, least_width: int) -> None:
    rules = f".st-key-{element_key} {{ min-width: {least_width}px }}"
    rules += f".st-key-{container_key} {{ overflow-x: auto }}"
    st.html(f"<style>@media (max-width: 640px) {{ {rules} }}</style>")
