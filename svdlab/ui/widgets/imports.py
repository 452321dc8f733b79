"""The import summary: each decision of the reader, its doubts, and controls to overrule it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.locale import language, tr, translated
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.workspace import Inputs
from svdlab.ui.widgets.advice import show_advice
from svdlab.ui.widgets.elements import literal, say
from svdlab.wording import quoted

_ENCODINGS = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS",
    "euc-jp": "EUC-JP",
    "cp1252": "Windows-1252",
    "utf-16": "UTF-16",
    "utf-16-le": msg("UTF-16 LE, no BOM"),
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "gb18030": "GB18030",
    "big5": "Big5",
    "cp949": msg("Korean (949)"),
    "mac-roman": "Mac Roman",
}
_SEPARATORS = {
    "comma": msg("comma"),
    "semicolon": msg("semicolon"),
    "tab": msg("tab"),
    "pipe": msg("pipe"),
    "space": msg("space"),
    "::": "::",
}


class Controls:
    """Each control offers the same files again, with one override changed."""

    def __init__(self, here: AnyPage, inputs: Inputs) -> None:
        # Not `here` itself: the widgets outlive a visit, and must not hold on to its data.
        self._visit, self._workspace = here.visit, here.workspace
        self._sheet = ""
        self._inputs, self.source = inputs, inputs.source
        self.is_loaded = inputs.source.identity == here.workspace.inputs.source.identity

    def bind(self, name: str) -> str:
        """The key for a widget that holds the override `name`, or None for automatic."""
        key = f"override.{name}.{self.source.key}.{language()}"
        value = self.source.overrides.get(name)
        self._visit.bind(key, value, lambda chosen: self._offer(name, chosen))
        # A number box can be emptied only if its default is None, so the value goes by state.
        st.session_state[key] = value
        return key

    def _offer(self, name: str, value: Any) -> None:
        workspace = self._workspace
        overrides = {**self.source.overrides, name: value}
        if (
            name == "sheet" and value != self._sheet
        ):  # how one sheet is read says nothing of another
            overrides = {name: value}
        source = replace(
            self.source, overrides={n: x for n, x in overrides.items() if x is not None}
        )
        if name == "sheet" and not self._sheet:
            workspace.offer(source)
        else:
            workspace.offered = self._inputs.copy(source=source)

    def sheet(self, sheets: Sequence[str], shown: str) -> None:
        self._sheet = shown
        self.select("sheet", msg("Sheet"), sheets)

    def select(self, name: str, label: str, options: Mapping[str, str] | Sequence[str]) -> None:
        titles = options if isinstance(options, Mapping) else {x: x for x in options}
        shown: dict[str | None, str] = {None: tr("automatic")}
        shown |= {key: translated(text) for key, text in titles.items()}
        st.selectbox(
            translated(label),
            list(shown),
            format_func=shown.__getitem__,
            key=self.bind(name),
            placeholder=shown[None],
            width=170,
        )

    def count(self, name: str, label: str) -> None:
        hint, key = tr("automatic"), self.bind(name)
        st.number_input(translated(label), 0, 100_000, None, key=key, placeholder=hint, width=170)

    def text_format(self) -> None:
        self.select("encoding", msg("Encoding"), _ENCODINGS)
        self.select("separator", msg("Separator"), _SEPARATORS)
        self.select("decimal", msg("Decimal mark"), {"point": msg("point"), "comma": msg("comma")})
        self.count("skip_rows", msg("Lines to skip"))
        self.count("header_rows", msg("Header rows"))

    def missing_code(self) -> None:
        st.number_input(
            tr("Missing code"),
            value=None,
            format="%g",
            key=self.bind("missing_code"),
            placeholder=tr("none"),
            width=170,
        )


@contextmanager
def import_summary(
    here: AnyPage, size: str, notes: Sequence[str], doubts: Sequence[str]
) -> Iterator[Controls | None]:
    """Yields controls for the user's latest file, loaded or refused, while the panel is open.

    `size` is a whole sentence that says what was read.
    """
    loaded, refusal = here.workspace.inputs, here.workspace.refused
    latest = refusal.inputs if refusal and refusal.inputs.source is not loaded.source else loaded
    if latest.source.example:
        yield None
        return
    controls = Controls(here, latest)
    with here.head:
        show_advice(here, filter(None, [loaded.dropped, *doubts]) if loaded.source.files else ())
    if loaded.source.files and not controls.is_loaded:
        still = msg("Still showing {name}.", name=quoted(translated(loaded.source.name)))
        here.head.caption(literal(still))
    # The label must not depend on the reading: the panel closes whenever its label changes.
    name = quoted(translated(latest.source.name))
    label = literal(msg("Import summary and settings for {name}", name=name))
    panel = here.head.expander(label, key="import-summary", on_change="rerun")
    with panel:
        if controls.is_loaded:
            say(sentences(size, *notes))
        yield controls if panel.open else None
