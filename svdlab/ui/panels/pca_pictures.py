"""The PCA page's first tab where the rows are pictures."""

import streamlit as st

from svdcore.messages import msg
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.pictures import PICTURES_JS, Pictures
from svdlab.studies.pca.view import View
from svdlab.ui.panels.pca_plot import Here, pick_row
from svdlab.ui.runtime.components import mount
from svdlab.ui.widgets.elements import say


def draw(here: Here, found: Findings, pictures: Pictures, view: View) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        st.html(pictures.gallery(found.space, found.k))
        say(pictures.gallery_meaning)
    with right:
        pick_row(here, found.space.table.row_labels, view.row, msg("Picture to rebuild"))
        st.html(pictures.rebuild(view.row, found.k, found.method.space.count))
        mount("pictures", PICTURES_JS, None, None)
