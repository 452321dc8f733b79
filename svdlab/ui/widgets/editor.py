"""Edit cells: typed entries become the `edits` option, a step on the matrix as it was read."""

import math
from typing import Any

import numpy as np
import streamlit as st

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import msg, sentences
from svdcore.values import is_sparse
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.readers.typed import read_entry
from svdlab.shaping.edits import edited
from svdlab.shaping.options import Edit
from svdlab.ui.page import Page
from svdlab.ui.runtime.components import component_value, mount, web_source
from svdlab.ui.widgets.elements import aside, literal
from svdlab.wording import quoted

_MOST_ROWS, _MOST_COLUMNS = 60, 20


def editor(here: Page[Matrix, Any, Any]) -> None:
    """A switch where it is called, and the grid across the top of the page."""
    matrix = here.data.content
    m, n = matrix.values.shape
    if m > _MOST_ROWS or n > _MOST_COLUMNS or is_sparse(matrix.values):
        return
    if st.toggle(tr("Edit cells"), key="edit", persist_state="session"):
        with here.head.container(border=True):
            _grid(here, matrix)


def _grid(here: Page[Matrix, Any, Any], matrix: Matrix) -> None:
    inputs, edits, width = here.workspace.inputs, here.options.edits, len(matrix.col_labels)
    token = f"{inputs.id}:{inputs.source.key}"

    def receive(sent: dict[str, Any]) -> None:
        if sent.get("token") == token and here.workspace.offered is None:
            here.settings.set("edits", _read(matrix, edits, sent)[0] or None)

    def undo() -> None:
        inputs.settings.pop("edits", None)
        here.workspace.current = inputs.renewed()

    data = {
        "token": token,
        "rows": matrix.row_labels,
        "columns": matrix.col_labels,
        "cells": [list(map(_spelled, row)) for row in edited(matrix, edits).values.tolist()],
        "edited": [row * width + column for row, column, _ in edits],
    }
    last = component_value("editor")
    problems = _read(matrix, edits, last)[1] if last.get("token") == token else {}
    js, css = web_source("editor.js"), web_source("editor.css")
    mount("editor", js, css, data | {"unread": list(problems)}, receive)
    for problem in list(problems.values())[:3]:
        st.error(literal(problem))
    with st.container(horizontal=True, vertical_alignment="center"):
        aside(msg("Type numbers, or entries such as 1/2, 1e-3 or sqrt(2). A blank is missing."))
        st.button(tr("Undo all edits"), "undo-edits", on_click=undo, disabled=not edits)


def _read(
    matrix: Matrix, edits: tuple[Edit, ...], sent: dict[str, Any]
) -> tuple[tuple[Edit, ...], dict[int, str]]:
    """`edits` with what was typed over them, and the reason for each cell that was not read."""
    cells, problems = {(row, column): value for row, column, value in edits}, {}
    for place, text in sent.get("typed", {}).items():
        row, column = divmod(int(place), len(matrix.col_labels))
        try:
            value = read_entry(text) if text.strip() else math.nan
        except InputError as error:
            unchanged = msg(
                "Row {row}, column {column} was not changed.",
                row=quoted(matrix.row_labels[row]),
                column=quoted(matrix.col_labels[column]),
            )
            problems[int(place)] = sentences(unchanged, message_of(error))
            continue
        cells[row, column] = None if math.isnan(value) else value
        if np.array_equal(value, matrix.values[row, column], equal_nan=True):
            del cells[row, column]
    return tuple((*place, value) for place, value in sorted(cells.items())), problems


def _spelled(value: float) -> str:
    return "" if math.isnan(value) else f"{value:.15g}"
