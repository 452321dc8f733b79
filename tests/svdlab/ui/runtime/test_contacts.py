"""All that we take from Streamlit beyond its public interface. An upgrade fails here by name."""

import dataclasses
import importlib
import re
from functools import cache
from pathlib import Path

import pytest
import streamlit as st

from svdlab.ui import runtime
from svdlab.ui.runtime.language import BORROWED_WORDS

RUNTIME = Path(runtime.__file__).parent
ROOT = RUNTIME.parents[2]
# Test ids, state attributes, classes made from keys, and Streamlit's own classes.
IN_THE_PAGE = re.compile(r'(?<=data-testid=")\w+|data-test-[\w-]+|st-key-|(?<=\.)st[A-Z]\w+')
INNER_MODULE = re.compile(r"(from|import) streamlit\.(?!delta_generator)|from streamlit import")
# Parts of the page that have neither a test id nor a key.
OTHER_NAMES = ["data-collapsed", "notRunning", "CONNECTED", "modebar-btn", "plotly-notifier"]
OTHER_NAMES += ["updatemenu-button"]
# Plotly's own, which a chart's save buttons use in offline reports too.
OTHER_NAMES += ["js-plotly-plot", "window.Plotly"]


def sources(*folders):
    paths = (path for folder in folders for path in (folder, *folder.rglob("*")))
    kinds = ".py", ".js", ".css", ".html"
    return {path: path.read_text(encoding="utf-8") for path in paths if path.suffix in kinds}


@cache
def frontend():
    scripts = (Path(st.__file__).parent / "static").rglob("*.js")
    return "\n".join(path.read_text(encoding="utf-8") for path in scripts)


NAMES = {name for text in sources(RUNTIME).values() for name in IN_THE_PAGE.findall(text)}


@pytest.mark.parametrize("name", sorted(NAMES) + OTHER_NAMES)
def test_the_page_still_has(name):
    is_found = re.search(re.escape(name) + ("" if name.endswith("-") else r"\b"), frontend())
    assert is_found, f"Streamlit's page no longer has {name}"


@pytest.mark.parametrize("text", BORROWED_WORDS, ids=str)
def test_the_page_still_says(text):
    parts = re.split("…|(?<=Enter to )", text)  # the page adds what Enter does
    assert [part for part in parts if part not in frontend()] == []


@pytest.mark.parametrize(
    "name",
    [
        "config:set_option",
        "runtime:exists",
        "runtime:get_instance",
        "runtime:Runtime.is_active_session",
        "runtime.scriptrunner:get_script_run_ctx",
        "runtime.scriptrunner:ScriptRunContext.session_id",
        "runtime.scriptrunner:ScriptRunContext.uploaded_file_mgr",
        "runtime.scriptrunner:ScriptRunContext.fragment_ids_this_run",
        "runtime.memory_uploaded_file_manager:MemoryUploadedFileManager.remove_file",
    ],
)
def test_the_server_still_has(name):
    module, _, path = name.partition(":")
    owner_name, _, member = path.rpartition(".")
    owner = importlib.import_module(f"streamlit.{module}")
    owner = getattr(owner, owner_name) if owner_name else owner
    fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
    assert member in [*dir(owner), *(field.name for field in fields)]


@pytest.mark.parametrize("option", ["server.maxUploadSize", "server.maxWidgetStateSize"])
def test_the_limit_is_still_an_option(option):
    assert st.get_option(option) > 0


def test_no_contact_stands_outside_the_runtime():
    found = {
        (path.name, match[0])
        for path, text in sources(ROOT / "svdlab", ROOT / "pages", ROOT / "app.py").items()
        if not path.is_relative_to(RUNTIME)
        for pattern in (IN_THE_PAGE, INNER_MODULE)
        for match in pattern.finditer(text)
    }
    assert found == set()
