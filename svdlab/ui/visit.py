"""What one visitor has chosen. It lives in the session, and so survives a change of page."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svdlab.files import File
from svdlab.ui.workspace import Workspace


@dataclass
class _Watch:
    seen: Any
    react: Callable[[Any], object]
    run: int


@dataclass
class Delivery:
    """A download on its way to the browser, of which `received` bytes have arrived."""

    file: File
    received: int = 0
    id: str = field(default_factory=lambda: secrets.token_hex(6))


@dataclass
class Visit:
    """`token` is the secret by which the same tab gets this work back after a reload."""

    link: dict[str, str]
    workspaces: dict[str, Workspace] = field(default_factory=dict)
    language: str | None = None
    token: str = field(default_factory=secrets.token_urlsafe)
    claimed: str | None = None
    lost: list[str] = field(default_factory=list)
    wanted: set[str] = field(default_factory=set)
    deliveries: list[Delivery] = field(default_factory=list)
    page: str = ""
    uploads: int = 0
    shown_view: int = 0
    runs: int = 0
    _watches: dict[str, _Watch] = field(default_factory=dict)

    def watch(self, key: str, value: Any, react: Callable[[Any], object]) -> str:
        """Have `react` called when the widget `key` no longer holds `value`.

        Streamlit forgets a callback whose run is cut short by the next click. A comparison
        at the start of every run cannot miss a change. `react` must not call Streamlit.
        """
        self._watches[key] = _Watch(value, react, self.runs)
        return key

    def bind(self, key: str, value: Any, react: Callable[[Any], object]) -> str:
        """As `watch`, for a widget that must show `value` even if the user did not enter it."""
        if key in st.session_state and st.session_state[key] != value:
            st.session_state[key] = value
        return self.watch(key, value, react)

    def start_run(self) -> None:
        self.runs += 1
        for key, watch in list(self._watches.items()):
            if (value := st.session_state.get(key, watch.seen)) != watch.seen:
                watch.seen = value
                watch.react(value)

    def finish_run(self) -> None:
        self._watches = {key: x for key, x in self._watches.items() if x.run == self.runs}
        self.wanted.clear()


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        # The address is read once. After that it only mirrors the visit.
        link = st.query_params.to_dict()
        st.session_state["visit"] = Visit(link, language=link.pop("lang", None))
    visit: Visit = st.session_state["visit"]
    return visit
