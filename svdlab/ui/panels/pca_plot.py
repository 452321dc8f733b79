"""The PCA page's main plot: its controls, and leaving rows out from it."""

from functools import partial

import streamlit as st

from svdcore.messages import listed, msg, plural
from svdlab.locale import tr, translated
from svdlab.matrix import Matrix
from svdlab.shaping.rows import names_of
from svdlab.shaping.table import Table
from svdlab.studies.pca.figures import main_plot
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.score_plot import Captioned, score_plot
from svdlab.studies.pca.study import PcaOptions, view
from svdlab.studies.pca.view import NOTHING, Palette, View
from svdlab.ui.page import Page
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside
from svdlab.wording import quoted

Here = Page[Matrix, PcaOptions, Findings]
_PLOTS = {"2d": msg("2-D"), "biplot": msg("Biplot"), "3d": msg("3-D")}
_MOST_LISTED, _MOST_ROWS_LISTED = 1000, 2000


def show_plot(plot: Captioned, key: str) -> None:
    chart(plot.figure, key, plot.meaning)


def current_view(here: Here, found: Findings) -> View:
    for name in "colour", "shape":
        if getattr(here.options, name) not in (None, NOTHING, *found.palette.names):
            here.settings.reject(name)
    return view(found, here.options)


def plot(here: Here, found: Findings, *, rows_alone: bool = False) -> None:
    """The map, with its controls. `rows_alone` leaves out the levels or columns among the rows."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _controls(here, found)
    shown = view(found, here.options)
    drawn = score_plot(found.space, shown) if rows_alone else main_plot(found, shown)
    if found.method.has_rows:
        show_rows(here, found.space.table, drawn, "scores")
    else:
        show_plot(drawn, "loadings")


def _controls(here: Here, found: Findings) -> None:
    settings, palette, count = here.settings, found.palette, found.space.count
    is_pca = found.analysis is not None
    plots = {key: title for key, title in _PLOTS.items() if is_pca or key != "biplot"}
    kind = settings.choice(
        "plot", msg("Plot"), plots, alias={} if is_pca else {"biplot": "2d"}, width=135
    )
    pick_colour = partial(_column, here, "colour", msg("Colour by"), palette, palette.default)
    # A table of numbers alone seldom needs a colour, so there the control is folded away.
    has_classes = found.method.variables.groups or here.options.segments
    colour = pick_colour() if has_classes else None
    with st.popover(tr("Axes and marks")):
        for place, axis in enumerate("xyz"[: min(2 + (kind == "3d"), count)]):
            label = msg("{axis}: {name}", axis=axis, name=found.space.prefix)
            settings.integer(axis, label, 1, count, place + 1)
        if not found.method.has_rows:
            return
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


def pick_row(here: Here, labels: list[str], row: int, label: str) -> None:
    if len(labels) > _MOST_ROWS_LISTED:
        here.settings.integer("row", label, 1, len(labels), width=260)
        return
    key = here.settings.bind("row", row, lambda index: index + 1)
    st.selectbox(translated(label), range(len(labels)), row, labels.__getitem__, key, width=260)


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
