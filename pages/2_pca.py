"""The PCA page: the loaded table in fewer dimensions."""

import streamlit as st

from svdlab.figures.spectrum import scree
from svdlab.studies.pca import dominance_note, reduce, reduction_files
from svdlab.ui import pca_tabs
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, chart, literal, tabs
from svdlab.ui.frame import page
from svdlab.ui.matrix_input import load_matrix
from svdlab.ui.rank import rank_control
from svdlab.ui.share import share_panel
from svdlab.wording import percent


def main() -> None:
    with page("PCA") as here:
        loaded = load_matrix(here, landing="penguins", centred=True)
        analysis = loaded.analysis
        reduction = loaded.work.run("Comparing with chance", lambda: reduce(analysis))
        model, horn = reduction.model, reduction.horn
        if note := dominance_note(model, analysis.table.col_labels):
            st.info(literal(note))
        k = rank_control(here, reduction.count, analysis.default_k)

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

        tabs(
            "pca",
            {
                "Loadings": lambda: pca_tabs.loadings(loaded, reduction, k),
                "Centre or standardise?": lambda: pca_tabs.scaling_choices(
                    reduction, loaded.options["prep"] == "standardize"
                ),
                "Unusual rows": lambda: pca_tabs.unusual_rows(loaded, reduction, k),
                "New rows": lambda: pca_tabs.new_rows(here, loaded, reduction, k),
                "Download": lambda: download_all(
                    reduction_files(analysis, model, k),
                    "pca.zip",
                    3 * k * max(analysis.result.shape),
                ),
            },
        )
        share_panel(here, loaded, k)


main()
