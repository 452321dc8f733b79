"""The import summary: each decision of the reader, its doubts, and controls to overrule it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import streamlit as st

from svdlab.readers.options import SEPARATORS
from svdlab.ui.elements import literal, say
from svdlab.ui.frame import Page
from svdlab.ui.visit import Source, Workspace
from svdlab.wording import quoted

_AUTOMATIC = "automatic"
_ENCODINGS = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS",
    "euc-jp": "EUC-JP",
    "cp1252": "Windows-1252",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE, no BOM",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "gb18030": "GB18030",
    "big5": "Big5",
    "cp949": "Korean (949)",
    "mac-roman": "Mac Roman",
}


class Controls:
    """Each control offers the same files again, with one override changed."""

    def __init__(self, workspace: Workspace, source: Source) -> None:
        self.workspace, self.source = workspace, source
        self.is_loaded = (
            workspace.current is not None and source.identity == workspace.current.identity
        )

    def _bind(
        self, name: str, convert: Callable[[Any], Any] = lambda value: value
    ) -> dict[str, Any]:
        workspace, source = self.workspace, self.source
        key = f"override.{name}.{source.key}"

        def change() -> None:
            overrides = {**source.overrides, name: convert(st.session_state[key])}
            if name in ("sheet", "separator", "layout"):  # the columns may now be others
                overrides.pop("columns", None)
            chosen = {option: value for option, value in overrides.items() if value is not None}
            workspace.offered = replace(source, overrides=chosen, link=None)

        return {"key": key, "on_change": change}

    def select(self, name: str, label: str, options: Mapping[str, str] | Sequence[str]) -> None:
        titles = dict(options) if isinstance(options, Mapping) else {x: x for x in options}
        keys, chosen = [None, *titles], self.source.overrides.get(name)
        st.selectbox(
            label,
            keys,
            keys.index(chosen) if chosen in keys else 0,
            lambda key: _AUTOMATIC if key is None else titles[key],
            width=170,
            **self._bind(name),
        )

    def _clearable(self, name: str) -> dict[str, Any]:
        """A number box can be emptied only if its default is None, so the value goes by state."""
        binding = self._bind(name)
        st.session_state[binding["key"]] = self.source.overrides.get(name)
        return {"value": None, "width": 170, **binding}

    def count(self, name: str, label: str) -> None:
        st.number_input(label, 0, 100_000, placeholder=_AUTOMATIC, **self._clearable(name))

    def columns(self, names: Sequence[str], used: Sequence[int]) -> None:
        binding = self._bind("columns", lambda chosen: [c + 1 for c in sorted(chosen)] or None)
        if len(names) <= 400:
            st.multiselect(
                "Columns in the matrix", range(len(names)), used, names.__getitem__, **binding
            )
            return
        typed = ", ".join(map(str, self.source.overrides.get("columns", [])))
        binding = self._bind(
            "columns", lambda text: [x.strip() for x in text.split(",") if x.strip()] or None
        )
        st.text_input("Columns in the matrix: names or numbers, with commas", typed, **binding)

    def text_format(self) -> None:
        self.select("encoding", "Encoding", _ENCODINGS)
        self.select("separator", "Separator", list(SEPARATORS))
        self.select("decimal", "Decimal mark", ["point", "comma"])
        self.count("skip_rows", "Lines to skip")
        self.count("header_rows", "Header rows")

    def missing_code(self) -> None:
        st.number_input(
            "Missing code", format="%g", placeholder="none", **self._clearable("missing_code")
        )


@contextmanager
def import_summary(
    here: Page, size: str, notes: Sequence[str], doubts: Sequence[str]
) -> Iterator[Controls | None]:
    """Yields controls for the user's latest file, loaded or refused, while the panel is open."""
    workspace = here.workspace
    source = workspace.refused or workspace.current
    if source is None or source.example:
        yield None
        return
    controls = Controls(workspace, source)
    if workspace.refused:
        here.head.button("Dismiss", on_click=setattr, args=(workspace, "refused", None))
    for doubt in doubts:
        here.head.warning(literal(doubt), icon=":material/help:")
    # The label must not depend on the reading: the panel closes whenever its label changes.
    label = literal(f"Import summary and settings for {quoted(source.name)}")
    panel = here.head.expander(label, key="import-summary", on_change="rerun")
    with panel:
        if controls.is_loaded:
            say(" ".join([f"Read as {size}.", *notes]))
        yield controls if panel.open else None
