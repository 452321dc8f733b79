"""The data picker: an example, an upload or pasted text, the same on every page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import streamlit as st

from svdcore import InputError
from svdlab import limits
from svdlab.examples import Example
from svdlab.ui.compute import Work
from svdlab.ui.elements import aside, literal
from svdlab.ui.frame import Page, log_failure
from svdlab.ui.uploads import uploader
from svdlab.ui.visit import Source, Upload, Workspace
from svdlab.wording import quoted

T = TypeVar("T")
PASTED = "pasted text"
# Choices about method, not about one data set, which stay when other data is loaded.
_LASTING = ("prep", "missing", "transpose", "weighting", "stop")


@dataclass(frozen=True)
class DataKind(Generic[T]):
    """`parameters` are the settings that a link may carry; `saved_settings` those in a file."""

    noun: str
    examples: Mapping[str, Example[T]]
    read: Callable[[Source], T]
    formats: str
    limit: limits.Limit
    parameters: Sequence[str]
    paste_hint: str = ""
    several: bool = False
    open_link: Callable[[str], Source] | None = None
    saved_settings: Callable[[T], Mapping[str, str]] = lambda data: {}


def pick_data(here: Page, kind: DataKind[T], landing: str | None = None) -> tuple[T, Work]:
    """The current data, and the work that depends on it. Bad input leaves the data as it was."""
    workspace = here.workspace
    if workspace.current is None:
        _open(here, kind, landing or next(iter(kind.examples)))
    if workspace.offered is not None:
        _try_offer(here, kind, workspace.offered)
    source = workspace.current
    assert source is not None
    with st.sidebar:
        _inputs(here, kind, source)
    if source.example:
        example = kind.examples[source.example]
        here.settings.defaults = example.defaults
        here.head.caption(literal(f"{example.title}. {example.hint}"))
    if workspace.refused and workspace.problem:
        here.head.error(
            literal(f"Could not load {quoted(workspace.refused.name)}. {workspace.problem}")
        )
    return _load(here, kind, source), _work(here, source).given(seconds=0)


def offer(workspace: Workspace, name: str, data: bytes) -> None:
    workspace.offered = Source(files=(Upload(name, data),))


def _open(here: Page, kind: DataKind[T], landing: str) -> None:
    """Start from the visitor's link, if this is the page that it led to."""
    link, here.visit.link, workspace = here.visit.link, {}, here.workspace
    workspace.current = Source(landing)
    workspace.settings.update({name: link[name] for name in kind.parameters if name in link})
    try:
        if "data" in link and kind.open_link:
            workspace.current = kind.open_link(link["data"])
        elif link.get("example", landing) not in kind.examples:
            raise InputError(
                f"There is no example {quoted(link['example'])}. Pick one from the list."
            )
        else:
            workspace.current = Source(link.get("example", landing))
    except InputError as error:
        workspace.settings.clear()
        here.head.error(literal(str(error)))


def _work(here: Page, source: Source) -> Work:
    # Workbooks, pictures and saved analyses are compressed, so their bytes count for more.
    size = sum(
        file.size
        * (1 if file.start.isascii() and file.start[:2] not in (b"PK", b"SV", b"RI") else 30)
        for file in source.files
    )
    return Work(here.status, (here.settings.scope, *source.key), bool(source.example), size / 2e7)


def _load(here: Page, kind: DataKind[T], source: Source) -> T:
    def read() -> T:
        if source.example:
            return kind.examples[source.example].load()
        limits.UPLOAD.check(sum(file.size for file in source.files) / limits.MB)
        return kind.read(source)

    return _work(here, source).run(f"Reading {kind.noun}", read)


def _try_offer(here: Page, kind: DataKind[T], source: Source) -> None:
    workspace = here.workspace
    try:
        data = _load(here, kind, source)
    except InputError as error:
        # Its traceback would keep the whole half-read file in memory.
        error.__context__ = None
        workspace.refused, workspace.problem = source, error.with_traceback(None)
    except Exception as error:
        log_failure(error)
        workspace.refused = source
        workspace.problem = InputError("Something went wrong in reading it. Try saving it again.")
    else:
        if (
            workspace.current is None
            or workspace.current.identity != source.identity
            or kind.saved_settings(data)
        ):
            lasting = {n: x for n, x in workspace.settings.items() if n in _LASTING}
            saved = {n: x for n, x in kind.saved_settings(data).items() if n in kind.parameters}
            workspace.settings.clear()
            workspace.settings.update(lasting | saved)
            workspace.extras.clear()
        workspace.current, workspace.refused, workspace.problem = source, None, None
        workspace.loads += 1
    if workspace.offered is source:
        workspace.offered = None
    if workspace.current is source:
        _work(here, source).forget_others()


def _inputs(here: Page, kind: DataKind[T], source: Source) -> None:
    workspace, key = here.workspace, f"{here.settings.scope}.example"
    titles = {name: example.title for name, example in kind.examples.items()}

    def choose_example() -> None:
        if st.session_state[key]:
            workspace.offered = Source(st.session_state[key])

    def receive(files: tuple[Upload, ...]) -> None:
        workspace.offered = Source(files=files)

    st.session_state[key] = source.example
    st.selectbox(
        "Example",
        list(titles),
        None,
        titles.__getitem__,
        key,
        on_change=choose_example,
        placeholder="Pick an example",
    )
    uploader(here, f"Upload {kind.noun}", receive, several=kind.several)
    aside(f"{kind.formats}; up to {kind.limit.stated}.")
    if kind.paste_hint:
        paste_key = f"{here.settings.scope}.paste"
        with st.expander("Paste or type"), st.form(f"{paste_key}.form", border=False):
            st.text_area(
                f"Paste {kind.noun}",
                key=paste_key,
                placeholder=kind.paste_hint,
                height=130,
                label_visibility="collapsed",
                persist_state="session",
            )
            st.form_submit_button(
                "Use this text",
                on_click=lambda: offer(
                    workspace, PASTED, st.session_state[paste_key].encode(errors="replace")
                ),
            )
