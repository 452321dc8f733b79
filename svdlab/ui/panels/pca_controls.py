"""The controls above the PCA page's tabs, which every tab depends on."""

from functools import partial

import streamlit as st

from svdcore.messages import msg
from svdlab.locale import tr
from svdlab.studies.pca.coding import category_names
from svdlab.studies.pca.covariance import LEAST_OBSERVATIONS, MOST_OBSERVATIONS
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.numeric import Numeric
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.rotation import ROTATIONS
from svdlab.ui.panels.pca_plot import Here
from svdlab.ui.widgets.rank import rank_control


def controls(here: Here, found: Findings) -> int:
    """Gives k."""
    method = found.method
    left, right = st.columns([5, 4], gap="medium", vertical_alignment="center")
    with left:
        k = rank_control(here, method.ranks, label=msg("Components"))
    with right, st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(method, Numeric) and method.space.count > 1:
            titles = {str(kind): title for kind, title in ROTATIONS.items()}
            label = msg("Rotation")
            here.settings.choice("rotate", label, titles, label_visibility="collapsed", width=170)
        if method.variables.col_labels and (
            here.options.categories or _has_categories(here, found)
        ):
            here.settings.flag("categories", msg("Use the categories too"))
    if here.options.covariance is not None:
        _observations(here)
    return k


def _has_categories(here: Here, found: Findings) -> bool:
    if found.analysis is None or found.part(Pictures):
        return False
    look = partial(category_names, found.method.variables, here.data.content, here.options)
    return bool(here.work(msg("Looking at the categories"), (), 0, look))


def _observations(here: Here) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = msg("Observations behind the matrix")
        here.settings.integer("covariance", label, LEAST_OBSERVATIONS, MOST_OBSERVATIONS, width=220)
        undo = "covariance", None
        st.button(tr("Treat it as an ordinary table"), on_click=here.settings.set, args=undo)
