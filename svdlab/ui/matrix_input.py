"""The matrix and its options, shared by the Decompose, Derivation and PCA pages."""

from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd
import streamlit as st

from svdcore.scaling import Preparation
from svdlab import limits, sharing
from svdlab.analysis import Analysis, analyse, default_components, seconds_to_factor
from svdlab.examples import Example
from svdlab.examples.matrices import EXAMPLES
from svdlab.matrix import Matrix
from svdlab.readers import read_matrix
from svdlab.readers.workbook import SheetError
from svdlab.shaping.missing import MISSING_CHOICES, prepare
from svdlab.sharing import Saved
from svdlab.ui.compute import Work
from svdlab.ui.elements import labelled_table, literal
from svdlab.ui.frame import Page
from svdlab.ui.imports import import_summary
from svdlab.ui.picker import DataKind, offer, pick_data
from svdlab.ui.visit import Source, Upload

_EDITABLE = (60, 20)
_PREPARATIONS = {"none": "As they are", "center": "Centre", "standardize": "Standardise"}


@dataclass(frozen=True)
class Loaded:
    """`work` depends on the data and every option; `options` are spelled as in a link."""

    name: str
    matrix: Matrix
    analysis: Analysis
    options: dict[str, str]
    work: Work


def _read(source: Source) -> Saved:
    data = source.files[0].read()
    if data.startswith(sharing.MAGIC):
        return sharing.from_file(data)
    return Saved(read_matrix(data, **source.overrides), source.name)


def _open_link(text: str) -> Source:
    saved = replace(sharing.from_link(text), settings={})
    return Source(files=(Upload(saved.name or "shared link", sharing.to_file(saved)),), link=text)


def _as_saved(example: Example[Matrix]) -> Example[Saved]:
    return Example(
        example.title, example.hint, lambda: Saved(example.load(), example.title), example.defaults
    )


_MATRICES = DataKind(
    "a matrix",
    {key: _as_saved(example) for key, example in EXAMPLES.items()},
    _read,
    "CSV, text, Excel, ODS, .npy, Matrix Market or a saved analysis",
    limits.CELLS,
    (
        "k",
        "prep",
        "transpose",
        "missing",
        "components",
        "log",
        "form",
        "first",
        "x",
        "y",
        "z",
        "plot",
        "colour",
        "a11",
        "a12",
        "a21",
        "a22",
    ),
    "Cells from a spreadsheet,\n[[1, 2], [3, 4]] or [1 1/3; 3 4]",
    open_link=_open_link,
    saved_settings=lambda saved: saved.settings,
)


def load_matrix(here: Page, *, landing: str | None = None, centred: bool = False) -> Loaded:
    """Draws the sidebar and the import summary. A `centred` page has no use for raw columns."""
    saved, work = pick_data(here, _MATRICES, landing)
    matrix, settings = saved.matrix, here.settings
    has_gaps = work.run("Looking for missing cells", lambda: bool(np.isnan(matrix.values).any()))
    with st.sidebar:
        _editor(here, saved)
        offered = {key: text for key, text in _PREPARATIONS.items() if key != "none" or not centred}
        prep = settings.choice(
            "prep", "Columns", offered, radio=True, alias={"none": next(iter(offered))}
        )
        transpose = settings.flag("transpose", "Transpose")
        missing = (
            settings.choice("missing", "Missing cells", MISSING_CHOICES) if has_gaps else "low-rank"
        )
    _summary(here, matrix)

    work = work.given(transpose, missing)
    filling = work.given(seconds=matrix.values.size / 5e4 * has_gaps)
    table = filling.run("Preparing the matrix", lambda: prepare(matrix, transpose, missing))
    shape = table.values.shape
    count = default_components(shape)
    count = min(max(settings.value("components", "0", int), count), min(shape))
    work = work.given(prep, count, seconds=seconds_to_factor(shape))
    analysis = work.run("Factoring", lambda: analyse(table, cast(Preparation, prep), count))
    if analysis.notes:
        here.head.caption(literal(" ".join(analysis.notes)))
    if count < min(shape):
        _offer_more(here, count, min(shape))
    options = {"prep": prep, "transpose": str(int(transpose)), "missing": missing}
    return Loaded(saved.name, matrix, analysis, options, work)


def _offer_more(here: Page, count: int, most: int) -> None:
    more = min(2 * count, most)
    with here.head.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"To spare you a wait, only the leading {count} of {most:,} components are computed.",
            width="content",
        )
        st.button(
            f"Compute {more}",
            on_click=here.workspace.settings.update,
            args=({"components": str(more)},),
        )


def _summary(here: Page, matrix: Matrix) -> None:
    size = "×".join(f"{side:,}" for side in matrix.values.shape)
    with import_summary(here, size, matrix.notes, matrix.doubts) as controls:
        if controls is None:
            return
        reading, problem = matrix._reading, here.workspace.problem
        if not controls.source.files[0].start.startswith(sharing.MAGIC):
            sheets = (
                problem.sheets
                if isinstance(problem, SheetError)
                else reading.sheets * controls.is_loaded
            )
            with st.container(horizontal=True):
                if sheets:
                    controls.select("sheet", "Sheet", sheets)
                controls.text_format()
                controls.count("label_columns", "Label columns")
                controls.count("skip_footer", "Footer rows")
                controls.missing_code()
            if controls.is_loaded:
                controls.columns(reading.columns, reading.used)
        if controls.is_loaded:
            labelled_table(matrix.values, matrix.row_labels, matrix.col_labels, most=8)


def _editor(here: Page, saved: Saved) -> None:
    matrix, workspace = saved.matrix, here.workspace
    if any(side > most for side, most in zip(matrix.values.shape, _EDITABLE, strict=True)):
        return
    panel = st.expander("Edit cells", key="edit", on_change="rerun")
    if not panel.open:
        return
    key = f"editor.{workspace.loads}"

    def apply() -> None:
        values = matrix.values.copy()
        for row, cells in st.session_state[key]["edited_rows"].items():
            for column, value in cells.items():
                values[int(row), int(column[1:])] = np.nan if value is None else value
        name = f"{saved.name.removesuffix(', edited')}, edited"
        # Through the saved format, so that the settings stay as they are.
        settings = dict(here.settings.defaults) | workspace.settings
        offer(
            workspace, name, sharing.to_file(Saved(replace(matrix, values=values), name, settings))
        )

    names = [f"c{column}" for column in range(len(matrix.col_labels))]
    headings = {
        n: st.column_config.NumberColumn(label)
        for n, label in zip(names, matrix.col_labels, strict=True)
    }
    frame = pd.DataFrame(matrix.values, columns=names)
    frame.insert(0, "label", matrix.row_labels)
    panel.data_editor(
        frame,
        hide_index=True,
        column_config={"label": "", **headings},
        disabled=["label"],
        key=key,
        on_change=apply,
    )
