"""The PCA page: the loaded table in fewer dimensions."""

import streamlit as st

from svdcore.messages import msg
from svdlab.figures.spectrum import scree
from svdlab.studies.pca import STUDY, dominance_note
from svdlab.ui import pca_tabs
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, literal
from svdlab.ui.frame import show
from svdlab.ui.matrix_input import matrix_controls, say_what_was_done
from svdlab.ui.pca_tabs import Here
from svdlab.ui.rank import rank_control
from svdlab.ui.share import share_panel
from svdlab.wording import percent


def draw(here: Here) -> None:
    matrix_controls(here, centred=True)
    found = here.run()
    loaded, reduction, analysis = found.factored, found.reduction, found.factored.analysis
    say_what_was_done(here, loaded)
    model, horn = reduction.model, reduction.horn
    if note := dominance_note(model, analysis.table.col_labels):
        st.info(literal(note))
    k = rank_control(here, STUDY.ranks(found))

    left, right = st.columns([3, 2], gap="medium")
    with left:
        pca_tabs.scores(here, loaded, reduction)
    with right:
        bars = scree(model.explained[: reduction.count], horn.chance, k, analysis.advice.k)
        chart(
            bars,
            "scree-plot",
            f"{analysis.kept_sentence(k)} Horn's parallel analysis keeps {horn.k}: those "
            f"before the first bar under the chance line.",
        )
        aside(analysis.advice_sentence())
        shares = " and ".join(
            f"{percent(x[0])} when {name}" for name, x in reduction.explained.items()
        )
        aside(f"PC1 holds {shares}.")

    here.settings.tabs(
        {
            "loadings": (msg("Loadings"), lambda: pca_tabs.loadings(here, loaded, reduction, k)),
            "centre": (
                msg("Centre or standardise?"),
                lambda: pca_tabs.scaling_choices(reduction, here.options.prep == "standardize"),
            ),
            "unusual": (
                msg("Unusual rows"),
                lambda: pca_tabs.unusual_rows(here, loaded, reduction, k),
            ),
            "new": (msg("New rows"), lambda: pca_tabs.new_rows(here, loaded, reduction, k)),
            "download": (
                msg("Download"),
                lambda: download_all(
                    here,
                    k,
                    "pca.zip",
                    3 * k * max(analysis.result.shape),
                ),
            ),
        },
    )
    share_panel(here, k)


show(STUDY, draw)
