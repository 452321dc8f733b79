"""The rank control and the live view, as Streamlit components."""

import time
from collections.abc import Mapping
from typing import Any

import streamlit as st

from svdlab.figures import live
from svdlab.figures.rank_control import CONTROL_CSS, CONTROL_JS, control_data
from svdlab.studies.study import Ranks
from svdlab.ui.components import mount
from svdlab.ui.page import AnyPage


def rank_control(
    here: AnyPage, ranks: Ranks, view: bytes | None = None, look: Mapping[str, Any] | None = None
) -> int:
    """k, from the slider. A `view` is drawn below it as `look` says, and follows every step."""
    workspace, k = here.workspace, ranks.clamp(here.options.k)
    token = workspace.desk.id

    def hear(choice: dict[str, Any]) -> bool:
        """A choice made for other data must not be applied to this."""
        if choice.get("token") != token or choice.get("at") == workspace.heard:
            return False
        workspace.heard = choice.get("at")
        for desk in workspace.desks:
            if desk.id == token:
                desk.settings["k"] = str(choice.get("k"))
        return True

    suggested = ranks.usual if ranks.advised else None
    look = look or ({} if view else None)
    data = control_data(k, ranks.least, ranks.most, suggested, token=token, look=look)
    if hear(mount("rank", CONTROL_JS, CONTROL_CSS, data | {"heard": workspace.heard}, hear)):
        st.rerun()  # chosen while the connection was down
    if view is not None:
        # k is no part of this element, so Streamlit sends it once and refers to it by hash after.
        st.components.v2.component(
            "svd_view", js=live.VIEW_JS, css=live.VIEW_CSS, isolate_styles=False
        )(key="svd-view", data=view)
        if here.visit.shown_view != hash(view):
            # Charts sent right behind a new view would take the browser's thread before it draws.
            here.visit.shown_view = hash(view)
            time.sleep(min(len(view) * 1e-7, 0.3))
    return k
