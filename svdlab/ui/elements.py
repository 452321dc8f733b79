"""Page elements that show users' text literally: messages, charts, tables and tabs."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

from svdcore.arrays import Floats
from svdlab.matrix import distinct

_QUOTED = re.compile(r"“([^“”]*)”")
_MARKDOWN = re.compile(r"([\\`*_$\[\]<>~#|&])")


def literal(message: str) -> str:
    """Markdown that shows `message` as it is.

    Users' text, marked by `wording.quoted`, becomes a code span: escaping alone would
    still turn a URL into a link.
    """
    pieces = _QUOTED.split(message)
    return "".join(_code(x) if i % 2 else _MARKDOWN.sub(r"\\\1", x) for i, x in enumerate(pieces))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def say(message: str) -> None:
    st.markdown(literal(message))


def aside(message: str) -> None:
    if message.strip():
        st.caption(literal(message))


def chart(figure: go.Figure, key: str, meaning: str = "") -> None:
    config = {
        "displayModeBar": "hover" if figure.layout.dragmode is None else False,
        "displaylogo": False,
    }
    st.plotly_chart(figure, key=key, config=config, alt=key.replace("-", " ").capitalize())
    if meaning:
        say(meaning)


def records(columns: Mapping[str, Sequence[Any] | NDArray[Any]], key: str = "") -> None:
    frame = pd.DataFrame(dict(columns))
    # A table keeps its first column widths, so one with longer texts must be a new table.
    texts = frame.select_dtypes(exclude="number")
    widths = [max(map(len, map(str, texts[name])), default=0) // 8 for name in texts]
    st.container(key=f"{key}-{widths}" if key else None).dataframe(
        frame, hide_index=True, placeholder="–", column_config=_formats(frame)
    )


def labelled_table(
    values: Floats, rows: Sequence[str], columns: Sequence[str], most: int = 200
) -> None:
    """The first `most` rows and 30 columns."""
    frame = pd.DataFrame(values[:most, :30], list(rows[:most]), distinct(columns[:30]))
    st.dataframe(
        frame, placeholder="–", column_config=_formats(frame), height=min(35 + 33 * len(frame), 370)
    )
    if frame.shape != values.shape:
        aside(f"The first {len(frame)}×{frame.shape[1]} of {len(values):,}×{values.shape[1]:,}.")


def _formats(frame: pd.DataFrame) -> dict[str, Any]:
    floats = frame.select_dtypes("float")
    return {
        str(name): st.column_config.NumberColumn(
            format="%.0f"
            if floats[name].abs().min() >= 1e4 and floats[name].abs().max() < 1e9
            else "%.5g"
        )
        for name in floats
    }


def tabs(key: str, panels: Mapping[str, Callable[[], None]]) -> None:
    """Only the open tab is computed and sent."""
    for tab, draw in zip(
        st.tabs(list(panels), key=key, on_change="rerun"), panels.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()
