"""Widgets whose values survive a change of page and stand in the address.

Values are kept as the text that a link carries, and checked each time they are used.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdlab.ui.elements import literal
from svdlab.ui.visit import Workspace
from svdlab.wording import quoted

T = TypeVar("T")
_MOST_OPTIONS = 5000


class Settings:
    def __init__(self, scope: str, workspace: Workspace, alerts: DeltaGenerator) -> None:
        self.scope, self.workspace, self.alerts = scope, workspace, alerts
        self.defaults: Mapping[str, str] = {}

    def value(self, name: str, default: str, parse: Callable[[str], T]) -> T:
        """The stored value, else the example's default, else `default`."""
        if (stored := self.workspace.settings.get(name)) is not None:
            with suppress(ValueError, KeyError):
                return parse(stored)
            del self.workspace.settings[name]
            self.alerts.warning(
                literal(f"{quoted(stored)} does not fit as {name} here, so the default is used.")
            )
        return parse(self.defaults.get(name, default))

    def _bind(self, name: str, value: Any, as_text: Callable[[Any], str] = str) -> dict[str, Any]:
        key, stored = f"{self.scope}.{name}", self.workspace.settings
        if key in st.session_state and st.session_state[key] != value:
            st.session_state[key] = value

        def store() -> None:
            stored[name] = as_text(st.session_state[key])

        return {"key": key, "on_change": store}

    def choice(
        self,
        name: str,
        label: str,
        options: Mapping[str, str],
        *,
        radio: bool = False,
        horizontal: bool = False,
        default: str | None = None,
        alias: Mapping[str, str] | None = None,
    ) -> str:
        """`options` maps link values to what is shown. `alias` maps values not on offer here."""
        known = {key: key for key in options} | dict(alias or {})
        keys = list(options)
        value = self.value(name, default or keys[0], known.__getitem__)
        shared = {
            "index": keys.index(value),
            "format_func": dict(options).get,
            **self._bind(name, value),
        }
        if radio:
            st.radio(label, keys, horizontal=horizontal, **shared)
        else:
            st.selectbox(label, keys, **shared)
        return value

    def pick(self, name: str, label: str, labels: Sequence[str]) -> int:
        """The index of one of the user's own labels. Too long a list is searched by typing."""
        if len(labels) <= _MOST_OPTIONS:
            return labels.index(self.choice(name, label, dict(zip(labels, labels, strict=True))))
        typed = self.text(name, label, labels[0]).casefold()
        folded = [text.casefold() for text in labels]
        partial = (index for index, text in enumerate(folded) if typed in text)
        found = folded.index(typed) if typed in folded else next(partial, None)
        prefix = "Nothing matches, so this is" if found is None else "Showing"
        st.caption(literal(f"{prefix} {quoted(labels[found or 0])}."))
        return found or 0

    def flag(self, name: str, label: str, default: bool = False) -> bool:
        value = self.value(name, str(int(default)), {"0": False, "1": True}.__getitem__)
        st.toggle(label, value, **self._bind(name, value, lambda on: str(int(on))))
        return value

    def integer(self, name: str, label: str, least: int, most: int, default: int) -> int:
        value = min(max(self.value(name, str(default), int), least), most)
        st.number_input(label, least, most, value, **self._bind(name, value))
        return value

    def number(self, name: str, label: str, default: float) -> float:
        value = self.value(name, str(default), _moderate)
        st.number_input(label, -1e6, 1e6, value, 0.5, "%g", **self._bind(name, value))
        return value

    def text(self, name: str, label: str, default: str = "", *, lines: bool = False) -> str:
        value = self.value(name, default, str)
        widget = st.text_area if lines else st.text_input
        widget(label, value, max_chars=20_000 if lines else None, **self._bind(name, value))
        return value


def _moderate(text: str) -> float:
    if not math.fabs(value := float(text)) <= 1e6:
        raise ValueError
    return value
