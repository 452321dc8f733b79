"""Page elements that show users' text literally: messages and tables."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

from svdcore.messages import msg
from svdcore.values import Values, window
from svdlab.locale import translated
from svdlab.matrix import distinct

_QUOTED = re.compile(r"“([^“”]*)”")
_MARKDOWN = re.compile(r"([\\`*_$\[\]<>~#|&])")


def literal(message: str) -> str:
    """Markdown that shows `message` as it is, in the visitor's language.

    Users' text, marked by `wording.quoted`, becomes a code span: escaping alone would
    still turn a URL into a link.
    """
    pieces = _QUOTED.split(translated(message))
    return "".join(_code(x) if i % 2 else _MARKDOWN.sub(r"\\\1", x) for i, x in enumerate(pieces))


def _code(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}"


def say(message: str) -> None:
    st.markdown(literal(message))


def aside(message: str) -> None:
    if message.strip():
        st.caption(literal(message))


def records(columns: Mapping[str, Sequence[Any] | NDArray[Any]], key: str = "") -> None:
    """Headings and cells may be messages."""
    shown = {translated(name): _shown(cells) for name, cells in columns.items()}
    frame = pd.DataFrame(shown)
    # A table keeps its first column widths, so one with longer texts must be a new table.
    widths = [
        max((len(cell) for cell in cells if isinstance(cell, str)), default=0) // 8
        for cells in shown.values()
    ]
    st.container(key=f"{key}-{widths}" if key else None).dataframe(
        frame, hide_index=True, placeholder="–", column_config=_formats(frame)
    )


def _shown(cells: Sequence[Any] | NDArray[Any]) -> Any:
    if isinstance(cells, np.ndarray):
        return cells
    return [translated(cell) if isinstance(cell, str) else cell for cell in cells]


def labelled_table(
    values: Values, rows: Sequence[str], columns: Sequence[str], most: int = 200
) -> None:
    """The first `most` rows and 30 columns."""
    frame = pd.DataFrame(
        window(values, slice(most), slice(30)), _shown(rows[:most]), distinct(_shown(columns[:30]))
    )
    st.dataframe(
        frame, placeholder="–", column_config=_formats(frame), height=min(35 + 33 * len(frame), 370)
    )
    if frame.shape != values.shape:
        shown, whole = ("{:,}×{:,}".format(*shape) for shape in (frame.shape, values.shape))
        aside(msg("The first {shown} of {whole}.", shown=shown, whole=whole))


def _formats(frame: pd.DataFrame) -> dict[str, Any]:
    columns = ((name, column.to_numpy()) for name, column in frame.items())
    return {
        str(name): st.column_config.NumberColumn(format=_format(np.abs(values)))
        for name, values in columns
        if values.dtype.kind == "f"
    }


def _format(sizes: NDArray[Any]) -> str:
    return "%.5g" if ((sizes < 1e4) | (sizes >= 1e9)).any() else "%.0f"
