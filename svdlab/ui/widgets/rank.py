"""The rank control and the live view, as Streamlit components."""

import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from svdlab.figures import live
from svdlab.figures.rank_control import CONTROL_CSS, CONTROL_JS, control_data
from svdlab.studies.study import Ranks
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.components import mount, show_component

_SECONDS_TO_DRAW_A_BYTE, _MOST_SECONDS_TO_DRAW = 1e-7, 0.3  # as measured without a GPU


def rank_control(
    here: AnyPage, ranks: Ranks, look: Mapping[str, Any] | None = None, label: str = ""
) -> int:
    """k, from the slider. The page's live view follows every step, and is drawn as `look` says."""
    workspace, k = here.workspace, ranks.clamp(here.options.k)
    token, here.visit.rank_on_page = workspace.inputs.id, k

    def receive(choice: dict[str, Any]) -> bool:
        """A choice made for other data must not be applied to this."""
        if choice.get("token") != token or choice.get("at") == workspace.rank_chosen_at:
            return False
        workspace.rank_chosen_at = choice.get("at")
        for inputs in workspace.all_inputs:
            if inputs.id == token:
                inputs.settings["k"] = str(choice.get("k"))
        return True

    suggested = ranks.usual if ranks.advised else None
    data = control_data(k, ranks.least, ranks.most, suggested, token=token, look=look, label=label)
    if receive(
        mount(
            "rank", CONTROL_JS, CONTROL_CSS, data | {"received": workspace.rank_chosen_at}, receive
        )
    ):
        st.rerun()  # chosen while the connection was down
    return k


def live_view(here: AnyPage, payload: bytes) -> None:
    # k is no part of this element, so Streamlit sends it once and refers to it by hash after.
    show_component("view", "svd-view", live.VIEW_JS, live.VIEW_CSS, payload)
    if here.visit.shown_view != hash(payload):
        # What is sent right behind a new view would take the browser's thread before it draws.
        here.visit.shown_view = hash(payload)
        time.sleep(min(len(payload) * _SECONDS_TO_DRAW_A_BYTE, _MOST_SECONDS_TO_DRAW))
