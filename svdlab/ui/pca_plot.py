"""The PCA page's main plot: its controls, and leaving rows out from it."""

from functools import partial

import streamlit as st

from svdcore.messages import listed, msg, plural
from svdlab.analysis import Analysis
from svdlab.components.findings import Findings
from svdlab.components.view import NOTHING, Palette, View
from svdlab.figures.findings import main_plot
from svdlab.figures.scores import Captioned
from svdlab.locale import tr, translated
from svdlab.matrix import Matrix
from svdlab.shaping.rows import names_of
from svdlab.shaping.table import Table
from svdlab.studies.pca import PcaOptions, view
from svdlab.ui.charts import chart
from svdlab.ui.elements import aside
from svdlab.ui.page import Page
from svdlab.wording import quoted

Here = Page[Matrix, PcaOptions, Findings]
_PLOTS = {"2d": msg("2-D"), "biplot": msg("Biplot"), "3d": msg("3-D")}
_MOST_LISTED = 1000


def show_plot(plot: Captioned, key: str) -> None:
    chart(plot.figure, key, plot.meaning)


def plot(here: Here, found: Findings) -> View:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _controls(here, found)
    shown = view(found, here.options)
    show_rows(here, found.space.table, main_plot(found, shown), "scores")
    return shown


def _controls(here: Here, found: Findings) -> None:
    settings, palette, count = here.settings, found.palette, found.space.count
    is_pca = isinstance(found.fit, Analysis)
    plots = {key: title for key, title in _PLOTS.items() if is_pca or key != "biplot"}
    kind = settings.choice(
        "plot", msg("Plot"), plots, alias={} if is_pca else {"biplot": "2d"}, width=135
    )
    pick_colour = partial(_column, here, "colour", msg("Colour by"), palette, palette.default)
    # A table of numbers alone seldom needs a colour, so there the control is folded away.
    colour = pick_colour() if found.space.table.groups else None
    with st.popover(tr("Axes and marks")):
        for place, axis in enumerate("xyz"[: min(2 + (kind == "3d"), count)]):
            label = msg("{axis}: {name}", axis=axis, name=found.space.prefix)
            settings.integer(axis, label, 1, count, place + 1)
        colour = colour or pick_colour()
        _column(here, "shape", msg("Shape by"), palette, NOTHING)
        if kind != "3d" and (mark := palette.mark(colour)) and mark.amounts is None:
            settings.flag("ellipses", msg("Ellipses around groups"))


def _column(here: Here, name: str, label: str, palette: Palette, default: str) -> str:
    """Of too many columns to list, the rest are chosen by typing their name."""
    chosen = getattr(here.options, name)
    names = palette.names[:_MOST_LISTED] + [chosen] * (chosen in palette.names)
    titles = {
        NOTHING: msg("nothing"),
        **{name: name for name in [*names, default] if name != NOTHING},
    }
    is_cut = len(palette.names) > _MOST_LISTED
    return here.settings.choice(
        name, label, titles, default=default, width=170, accept_new_options=is_cut
    )


def show_rows(here: Here, table: Table, plot: Captioned, key: str) -> None:
    """A plot of the rows, in which they can be picked and left out."""
    picked = chart(plot.figure, key, plot.meaning, pick=True)
    rows = sorted({row for row in picked if isinstance(row, int) and row < len(table.row_labels)})
    if not rows:
        return
    names = names_of(table, rows)
    label = plural("Leave out {count:,} row", "Leave out {count:,} rows", len(names))
    change = "drop_rows", (*here.options.drop_rows, *names)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(translated(label), f"drop.{key}", on_click=here.settings.set, args=change)
        aside(listed(map(quoted, names), 4))
