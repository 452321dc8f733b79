"""Our own browser components, which send one JSON value back."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from svdlab.ui.visit import current_visit


@cache
def web_source(name: str) -> str:
    return (Path(__file__).parent / "web" / name).read_text(encoding="utf-8")


def _said(state: Any) -> dict[str, Any]:
    value = state.get("said") if isinstance(state, dict) else None
    return value if isinstance(value, dict) else {}


def last_said(name: str) -> dict[str, Any]:
    return _said(st.session_state.get(f"svd-{name}"))


def mount(
    name: str,
    js: str,
    css: str | None,
    data: Any,
    hear: Callable[[dict[str, Any]], object] = lambda said: None,
) -> dict[str, Any]:
    """`hear` gets each new `setStateValue("said", …)` before the next run. Returns the last one."""
    # Unisolated, so that components can find each other; every style is prefixed with svd-.
    component = st.components.v2.component(f"svd_{name}", js=js, css=css, isolate_styles=False)
    state = dict(component(key=f"svd-{name}", data=data, on_said_change=lambda: None))
    current_visit().watch(f"svd-{name}", state, lambda changed: hear(_said(changed)))
    return _said(state)
