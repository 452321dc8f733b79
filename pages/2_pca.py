"""The PCA page: the loaded table in fewer dimensions."""

from dataclasses import replace

import streamlit as st

from svdcore.errors import message_of
from svdlab.analysis import Analysis
from svdlab.figures.findings import shares_plot
from svdlab.studies.pca import NEW_ROWS, STUDY, NewRowsError
from svdlab.ui import pca_plot, pca_tabs
from svdlab.ui.elements import literal
from svdlab.ui.frame import show
from svdlab.ui.matrix_input import matrix_controls, offer_more, say_how_shaped
from svdlab.ui.pca_plot import Here
from svdlab.ui.rank import rank_control
from svdlab.ui.sample_view import or_sample
from svdlab.ui.share import share_panel


def draw(here: Here) -> None:
    matrix_controls(here, for_pca=True)
    try:
        found = here.run()
    except NewRowsError as error:  # they suited the fit as it was before an option changed
        here.head.warning(literal(message_of(error)))
        others = {key: file for key, file in here.data.attachments.items() if key != NEW_ROWS}
        here = replace(here, data=replace(here.data, attachments=others))
        found = here.run()
    say_how_shaped(here, found.space.table, found.shaping_notes)
    if isinstance(found.fit, Analysis):
        offer_more(here, found.fit)
    if found.dominance:
        here.head.info(literal(found.dominance))
    k = rank_control(here, STUDY.ranks(found))

    left, right = st.columns([3, 2], gap="medium")
    with left:
        view = pca_plot.plot(here, found)
    with right:
        pca_plot.show_plot(shares_plot(found, k), "scree-plot")
    here.settings.tabs(pca_tabs.panels(here, found, view, k))
    pca_tabs.second_opinions(found)
    share_panel(here, k, **({"colour": view.colour.name} if view.colour else {}))


show(STUDY, or_sample(draw))
