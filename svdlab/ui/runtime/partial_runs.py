"""Redrawing only the results, when nothing but k or the tab has changed."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from svdlab.locale import speaking
from svdlab.studies.study import Chosen, Content, Result
from svdlab.ui.page import Page
from svdlab.ui.runtime.address import mirror_in_address
from svdlab.ui.runtime.compute import Progress, while_connected
from svdlab.ui.runtime.failures import showing_failures
from svdlab.ui.runtime.internals import is_partial_run
from svdlab.ui.runtime.language import language_of
from svdlab.ui.runtime.turns import REDRAWS
from svdlab.ui.runtime.visit import VIEW_SETTINGS, Visit


def redrawn_alone(
    here: Page[Content, Chosen, Result], draw: Callable[[Page[Content, Chosen, Result]], None]
) -> None:
    """Calls `draw`, and calls it again without the rest of the page when k or the tab changes.

    It must be a page's last call, and hold all that depends on k or the tab. `draw` must take
    the options from its argument. A change to any other setting runs the whole page.
    """

    def draw_with_current_view() -> None:
        # A partial run may write only where the whole run has kept it a place.
        here.head.empty()
        st.sidebar.empty()
        stage = replace(here.stage, progress=Progress(st.container(), st.empty()))
        settings = here.settings.reread(VIEW_SETTINGS) if is_partial_run() else here.settings
        without_data = here.study.tabs_without_data
        if (settings.options.tab in without_data) != (here.options.tab in without_data):
            st.rerun()  # the head of the page describes the data, or must stop doing so
        with showing_failures(here.workspace):
            draw(replace(here, stage=stage, settings=settings))
        if is_partial_run():
            mirror_in_address(here.study, here.visit, here.workspace)

    # Streamlit would keep a fragment's arguments, and so the results, after the visitor has left.
    while_connected("redraw").clear()
    while_connected("redraw")[here.visit.page] = draw_with_current_view
    _results(here.visit)


@st.fragment
def _results(visit: Visit) -> None:
    draw = while_connected("redraw").get(visit.page)
    if not is_partial_run():
        assert draw is not None
        draw()
        return
    visit.apply_changes()
    if draw is None or visit.clicks or visit.has_changed(apart_from=VIEW_SETTINGS):
        st.rerun()
    with REDRAWS.turn(), speaking(language_of(visit)):
        draw()
    visit.mark_drawn()
