"""Boxes in which the user names the components."""

from functools import partial

import numpy as np
import streamlit as st

from svdlab.locale import language, tr
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.naming import MOST_NAMED, trace_of
from svdlab.studies.pca.space import Space
from svdlab.ui.panels.pca_plot import Here

_LONGEST_NAME = 60


def naming(here: Here, found: Findings, *, is_open: bool = False) -> None:
    space, settings, shown = found.space, here.settings, max(found.k, 2)
    names = [*space.given_names, *[""] * MOST_NAMED][: min(space.count, MOST_NAMED)]
    # Found now, so that the callback, which outlives the visit, holds nothing of the table.
    traces = [trace_of(space, at) if at < shown or name else "" for at, name in enumerate(names)]

    def rename(component: int, name: str) -> None:
        names[component] = name.strip()
        count = max((place + 1 for place, one in enumerate(names) if one), default=0)
        named = [traces[place] if names[place] else "" for place in range(count)]
        settings.set("names", tuple(names[:count]) or None)
        settings.set("name_traces", tuple(named) or None)

    with st.expander(tr("Name the components"), is_open), st.container(horizontal=True):
        for component, name in enumerate(names[:shown]):
            key = f"name.{component}.{here.workspace.inputs.id}.{language()}"
            st.text_input(
                f"{space.prefix}{component + 1}",
                name,
                _LONGEST_NAME,
                here.visit.bind(key, name, partial(rename, component)),
                placeholder=_strongest_columns(space, component),
                width=170,
            )


def _strongest_columns(space: Space, component: int) -> str:
    strongest = np.argsort(-np.abs(space.columns[:, component]), kind="stable")[:3]
    return ", ".join(space.table.col_labels[column][:30] for column in strongest)
