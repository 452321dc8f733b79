"""The rank control and the live view, as Streamlit components."""

import time

import streamlit as st

from svdlab.figures import live
from svdlab.ui.frame import Page


def rank_control(
    here: Page,
    most: int,
    suggested: int,
    *,
    least: int = 1,
    view: bytes | None = None,
    advised: bool = True,
) -> int:
    """k, from the slider. With a `view`, that is drawn below it and follows every step."""
    workspace, suggested = here.workspace, min(max(suggested, least), most)
    k = min(max(here.settings.value("k", str(suggested), int), least), most)
    key = f"rank-{here.title}"
    # A choice made for other data, or another range, must not be applied to this one.
    token = f"{here.title}:{workspace.loads}:{most}:{suggested}"

    def store() -> None:
        choice = st.session_state[key].get("choice")
        if isinstance(choice, dict) and choice.get("token") == token:
            workspace.settings["k"] = str(choice.get("k"))

    data = {"k": k, "least": least, "most": most, "token": token, "live": view is not None}
    # Unisolated, so that the view can find the slider; every style is prefixed with svd-.
    control = st.components.v2.component(
        "svd_rank", js=live.CONTROL_JS, css=live.CONTROL_CSS, isolate_styles=False
    )
    control(
        key=key, data=data | {"suggested": suggested if advised else None}, on_choice_change=store
    )
    if view is not None:
        # k is no part of this element, so Streamlit sends it once and refers to it by hash after.
        mount = st.components.v2.component(
            "svd_view", js=live.VIEW_JS, css=live.VIEW_CSS, isolate_styles=False
        )
        mount(key=f"view.{here.title}", data=view)
        if here.visit.shown_view != hash(view):
            # Charts sent right behind a new view would take the browser's thread before it draws.
            here.visit.shown_view = hash(view)
            time.sleep(min(len(view) * 1e-7, 0.3))
    return k
