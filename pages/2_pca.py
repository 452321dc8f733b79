"""The PCA page: the loaded table in fewer dimensions."""

from dataclasses import replace

import streamlit as st

from svdcore.errors import message_of
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.studies.pca.advisers import advise
from svdlab.studies.pca.study import STUDY, NewRowsError
from svdlab.ui.frame import show
from svdlab.ui.panels import pca_controls, pca_plot, pca_tabs
from svdlab.ui.panels.pca_plot import Here
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.advice import show_advice
from svdlab.ui.widgets.elements import literal
from svdlab.ui.widgets.matrix_input import matrix_controls, offer_more, say_how_shaped
from svdlab.ui.widgets.share import share_panel


def draw(here: Here) -> None:
    matrix_controls(here, for_pca=True)
    try:
        found = here.run()
    except NewRowsError as error:  # they suited the fit as it was before an option changed
        here.head.warning(literal(message_of(error)))
        others = {key: file for key, file in here.data.attachments.items() if key != NEW_ROWS}
        here = replace(here, data=replace(here.data, attachments=others))
        found = here.run()
    say_how_shaped(here, found.space.table, found.method.notes)
    if found.analysis:
        offer_more(here, found.analysis)
    redrawn_alone(here, results)


def results(here: Here) -> None:
    found = here.run()
    k = pca_controls.controls(here, found)
    # Other doubts may come and go with k, and so stand below its control.
    said_above = {*advise(here.data, here.options, here.stage), *found.space.table.doubts}
    with st.container():
        show_advice(here, (doubt for doubt in found.doubts if doubt not in said_above))
    view = pca_plot.current_view(here, found)
    pca_tabs.tabs(here, found, view)
    share_panel(
        here, k, needs=found.columns_told, **({"colour": view.colour.name} if view.colour else {})
    )


show(STUDY, draw)
