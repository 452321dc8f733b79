"""Widgets for a study's options. Their values survive a change of page and stand in the address.

Labels are messages. A widget's `default` is shown while its option is None.
"""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, Generic

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore.messages import msg
from svdlab.locale import language, translated
from svdlab.studies.study import Chosen
from svdlab.ui.runtime.visit import Visit
from svdlab.ui.runtime.workspace import Workspace
from svdlab.ui.widgets.elements import aside, literal
from svdlab.wording import quoted

_MOST_OPTIONS = 5000


class Settings(Generic[Chosen]):
    def __init__(
        self, kind: type[Chosen], visit: Visit, workspace: Workspace, alerts: DeltaGenerator
    ) -> None:
        self._visit, self._workspace, self._alerts = visit, workspace, alerts
        self.options, unfit = kind.parse(workspace.inputs.settings)
        for name in unfit:
            self.reject(name)

    def reread(self, names: Sequence[str]) -> "Settings[Chosen]":
        """A copy in which these options have their latest values."""
        latest, _ = self.options.parse(self._workspace.inputs.settings)
        changed = copy(self)
        changed.options = replace(self.options, **{name: getattr(latest, name) for name in names})
        return changed

    def set(self, name: str, value: Any) -> None:
        """For the next run: use it in a button's `on_click`. None unsets the option."""
        spelling = self.options.declared()[name].spelling
        self._workspace.set(name, None if value is None else spelling.spell(value))

    def reject(self, name: str) -> None:
        """Go back to the default, for a value that does not fit this data."""
        unfit = msg(
            "{value} does not fit as {name} here, so the default is used.",
            value=quoted(self._workspace.inputs.settings.pop(name, "")),
            name=name,
        )
        self._alerts.warning(literal(unfit))
        self.options = replace(self.options, **{name: getattr(type(self.options), name)})

    def bind(self, name: str, shown: Any, convert: Callable[[Any], Any] = lambda x: x) -> str:
        """The key for any widget that now holds `shown`, and whose changes set this option."""
        key = f"{name}.{self._workspace.inputs.id}.{language()}"
        return self._visit.bind(key, shown, lambda value: self.set(name, convert(value)))

    def _value(self, name: str, default: Any) -> Any:
        return default if (value := getattr(self.options, name)) is None else value

    def choice(
        self,
        name: str,
        label: str,
        titles: Mapping[str, str],
        *,
        radio: bool = False,
        default: str | None = None,
        alias: Mapping[str, str] | None = None,
        **more: Any,
    ) -> str:
        """`titles` maps link values to what is shown. `alias` maps values not on offer here."""
        known, keys = {key: key for key in titles} | dict(alias or {}), list(titles)
        if self._value(name, default or keys[0]) not in known:
            self.reject(name)
        value = known[self._value(name, default or keys[0])]
        shown = {key: translated(title) for key, title in titles.items()}
        widget: Any = st.radio if radio else st.selectbox
        key = self.bind(name, value)
        widget(translated(label), keys, keys.index(value), shown.get, key, **more)
        return value

    def several(self, name: str, label: str, titles: Mapping[str, str], **more: Any) -> list[str]:
        """For a `TEXTS` option."""
        values = [key for key in dict.fromkeys(self._value(name, ())) if key in titles]
        shown = {key: translated(title) for key, title in titles.items()}
        more.setdefault("placeholder", translated(msg("Choose")))
        key = self.bind(name, values, tuple)
        st.multiselect(translated(label), list(titles), values, shown.__getitem__, key, **more)
        return values

    def pick(self, name: str, label: str, labels: Sequence[str]) -> int:
        """The index of one of the user's own labels. Too long a list is searched by typing."""
        if len(labels) <= _MOST_OPTIONS:
            return labels.index(self.choice(name, label, dict(zip(labels, labels, strict=True))))
        typed = self.text(name, label, labels[0]).strip().casefold()
        folded = [text.casefold() for text in labels]
        partial = (index for index, text in enumerate(folded) if typed in text)
        found = folded.index(typed) if typed in folded else next(partial, None)
        if found is None:
            aside(msg("Nothing matches, so this is {label}.", label=quoted(labels[0])))
        else:
            aside(msg("Showing {label}.", label=quoted(labels[found])))
        return found or 0

    def flag(self, name: str, label: str, default: bool = False, **more: Any) -> bool:
        value = bool(self._value(name, default))
        st.toggle(translated(label), value, self.bind(name, value), **more)
        return value

    def integer(
        self, name: str, label: str, least: int, most: int, default: int = 1, **more: Any
    ) -> int:
        value: int = min(max(self._value(name, default), least), most)
        st.number_input(translated(label), least, most, value, key=self.bind(name, value), **more)
        return value

    def number(self, name: str, label: str, default: float = 0.0, **more: Any) -> float:
        value = min(max(float(self._value(name, default)), -1e6), 1e6)
        key = self.bind(name, value)
        st.number_input(translated(label), -1e6, 1e6, value, 0.5, "%g", key, **more)
        return value

    def text(
        self, name: str, label: str, default: str = "", *, lines: bool = False, **more: Any
    ) -> str:
        value: str = self._value(name, default)
        widget: Callable[..., Any] = st.text_area if lines else st.text_input
        widget(translated(label), value, key=self.bind(name, value), **more)
        return value

    def tabs(self, panels: Mapping[str, tuple[str, Callable[[], None]]]) -> None:
        """Each link value with its label and content. Only the open tab is computed and sent."""
        labels = {name: translated(label) for name, (label, _) in panels.items()}
        # Pages share their settings, so the tab may be one of another page.
        opened = self.options.tab if self.options.tab in panels else next(iter(panels))
        key = self.bind("tab", labels[opened], {text: name for name, text in labels.items()}.get)
        # Tabs with another `default` would be another widget, and lose the keyboard's focus.
        st.session_state[key] = labels[opened]
        tabs = st.tabs(list(labels.values()), key=key, on_change="rerun")
        with tabs[list(panels).index(opened)]:
            panels[opened][1]()
