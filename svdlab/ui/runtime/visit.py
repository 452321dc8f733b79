"""What one visitor has chosen. It lives in the session, and so survives a change of page."""

import secrets
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svdlab.ui.runtime.deliveries import Click, Delivery
from svdlab.ui.runtime.workspace import Workspace

# The settings that the results can follow without the rest of the page.
VIEW_SETTINGS = ("k", "tab")


@dataclass
class _Watch:
    seen: Any
    react: Callable[[Any], object]
    run: int


@dataclass
class Visit:
    link: dict[str, str]
    workspaces: dict[str, Workspace] = field(default_factory=dict)
    language: str | None = None
    page: str = ""
    runs: int = 0
    uploads: int = 0
    # After a reload, a tab claims its earlier visit's work by that visit's secret token.
    token: str = field(default_factory=secrets.token_urlsafe)
    claimed: str | None = None
    lost: list[str] = field(default_factory=list)
    # Downloads: the clicks that are yet to be matched with a button, then their files.
    clicks: list[Click] = field(default_factory=list)
    last_click: int = 0
    deliveries: list[Delivery] = field(default_factory=list)
    # What the page shows.
    rank_on_page: int | None = None
    shown_view: int = 0
    _drawn: dict[Collection[str], Hashable] = field(default_factory=dict)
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

    def apply_changes(self) -> None:
        for key, watch in list(self._watches.items()):
            if (value := st.session_state.get(key, watch.seen)) != watch.seen:
                watch.seen = value
                watch.react(value)

    def start_run(self) -> None:
        self.runs += 1
        self.rank_on_page = None
        self._drawn.clear()
        self.apply_changes()

    def finish_run(self) -> None:
        self._watches = {key: x for key, x in self._watches.items() if x.run == self.runs}
        self.mark_drawn()

    def mark_drawn(self) -> None:
        self._drawn = {ignored: self._state(ignored) for ignored in ((), VIEW_SETTINGS)}

    def has_changed(self, apart_from: Collection[str] = ()) -> bool:
        """Whether the page that was last drawn is out of date."""
        return self._drawn.get(apart_from) != self._state(apart_from)

    def _state(self, ignored: Collection[str]) -> Hashable:
        return self.language, *(one.state(ignored) for one in self.workspaces.values())

    def take(self, click: Click) -> bool:
        """False if a run that overlaps this one has taken it."""
        try:
            self.clicks.remove(click)
        except ValueError:
            return False
        return True


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        # The address is read once. After that it only mirrors the visit.
        link = st.query_params.to_dict()
        st.session_state["visit"] = Visit(link, language=link.pop("lang", None))
    visit: Visit = st.session_state["visit"]
    return visit
