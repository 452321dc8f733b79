"""Our own browser components, which send one JSON value back."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from svdlab.ui.runtime.visit import current_visit


@cache
def web_source(name: str) -> str:
    return (Path(__file__).parent / "web" / name).read_text(encoding="utf-8")


def _value(state: Any) -> dict[str, Any]:
    value = state.get("value") if isinstance(state, dict) else None
    return value if isinstance(value, dict) else {}


def component_value(name: str) -> dict[str, Any]:
    return _value(st.session_state.get(f"svd-{name}"))


def show_component(name: str, key: str, js: str, css: str | None, data: Any, **more: Any) -> Any:
    # Unisolated, so that components can find each other; every style is prefixed with svd-.
    component = st.components.v2.component(f"svd_{name}", js=js, css=css, isolate_styles=False)
    return component(key=key, data=data, **more)


def mount(
    name: str,
    js: str,
    css: str | None,
    data: Any,
    receive: Callable[[dict[str, Any]], object] = lambda value: None,
) -> dict[str, Any]:
    """`receive` gets each `setStateValue("value", …)` before the next run. Returns the last."""
    state = dict(show_component(name, f"svd-{name}", js, css, data, on_value_change=lambda: None))
    current_visit().watch(f"svd-{name}", state, lambda changed: receive(_value(changed)))
    return _value(state)
