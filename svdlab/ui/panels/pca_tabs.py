"""The PCA page's tabs, which follow what people ask. Each appears when the data calls for it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from svdcore.messages import msg, sentences
from svdlab.exports.script import script_needs
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.principal import Principal
from svdlab.studies.pca.view import View
from svdlab.ui.panels import pca_groups, pca_meaning, pca_unusual
from svdlab.ui.panels.pca_plot import Here
from svdlab.ui.runtime.downloads import download_all
from svdlab.ui.widgets.elements import aside

# Links may name a tab that has since become a part of another.
_MERGED = {"annotations": "groups", "new": "unusual"}


def tabs(here: Here, found: Findings, view: View) -> None:
    given = here, found, view
    panels: dict[str, tuple[str, Callable[[], None]]] = {
        "loadings": (msg("What the components mean"), partial(pca_meaning.draw, *given))
    }
    if pca_groups.suits(found):
        panels["groups"] = msg("Which rows group"), partial(pca_groups.draw, *given)
    if pca_unusual.suits(found):
        panels["unusual"] = msg("Which rows stand out"), partial(pca_unusual.draw, *given)
    panels["download"] = msg("Download"), partial(_downloads, here, found)
    if merged := _MERGED.get(here.options.tab):
        here.settings.options = replace(here.options, tab=merged)
    here.settings.tabs(panels)


def _downloads(here: Here, found: Findings) -> None:
    table, k, method = found.space.table, found.k, found.method
    download_all(here, k, "pca.zip", 3 * k * max(table.values.shape))
    aside(
        sentences(
            msg(
                "scores.csv holds the components kept or plotted, then the annotations. If labels "
                "repeat or rows were dropped, its last column gives each row's place in the data. "
                "report.html works offline."
            ),
            script_needs(table),
            method.divisor_sentence if isinstance(method, Principal) else "",
        )
    )
