"""The fold that shapes a matrix. Each control appears when the data calls for it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from svdcore import InputError
from svdcore.messages import msg
from svdlab.locale import language, tr, translated
from svdlab.matrix import Matrix, distinct, is_numbered
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import ANNOTATIONS, lay_out
from svdlab.shaping.roles import ROLES, Columns, Role, having, reassigned
from svdlab.shaping.suggestions import likely_pivot
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import TRANSFORMS
from svdlab.ui.elements import aside
from svdlab.ui.page import Page
from svdlab.ui.uploads import attachment

Here = Page[Matrix, Any, Any]
_MOST_LISTED = 5000
_ROLES: dict[Role, str] = {
    "as_label": msg("Row labels"),
    "as_annotation": msg("Annotations"),
    "leave_out": msg("Left out"),
}
_KEYS = msg("Rows from"), msg("Columns from"), msg("Values from")
_REPEATS = {"mean": msg("Average them"), "sum": msg("Add them up"), "count": msg("Count the lines")}


def change(here: Here, changes: Mapping[str, Any]) -> None:
    for name, value in changes.items():
        here.settings.set(name, value or None)


def shaping_fold(here: Here) -> None:
    matrix, columns = here.data.content, _columns(here)
    steps = set(ShapingOptions.declared()) - {"edits", "transpose", "missing"}
    is_shaped = here.data.attachments or steps & set(here.options.settings())
    is_exercise = max(matrix.values.shape) <= 3 and is_numbered(columns.names)
    if is_exercise and not is_shaped:
        return
    fold = st.expander(tr("Shape the data"), key="shaping", on_change="rerun")
    if not fold.open:
        return
    with fold:
        _pivot(here, columns)
        with suppress(InputError):  # the page says what is wrong
            if not here.options.pivot:
                roles_control(here)
            table = lay_out(matrix, here.options, here.stage)
            _annotations_file(here, table)
            _refinements(here, table)


def _columns(here: Here) -> Columns:
    """A link may name columns that the data lacks. Those options are forgotten."""
    columns = here.stage(msg("Listing the columns"), (), 0, partial(Columns, here.data.content))
    for name in (*ROLES, "pivot", "keep_apart"):
        if not all(column in columns.read_as for column in getattr(here.options, name)):
            here.settings.reject(name)
    return columns


def bound(here: Here, name: str, shown: Any, react: Callable[[Any], object]) -> str:
    return here.visit.bind(f"shaping.{name}.{here.workspace.desk.id}.{language()}", shown, react)


def _names_box(
    here: Here,
    name: str,
    label: str,
    offered: Sequence[str],
    chosen: list[str],
    react: Callable[[list[str]], object],
) -> None:
    """Of too many names to list, the rest are typed."""
    is_cut = len(offered) > _MOST_LISTED
    st.multiselect(
        translated(label),
        list(dict.fromkeys([*offered[:_MOST_LISTED], *chosen])),
        chosen,
        key=bound(here, name, chosen, react),
        placeholder=tr("Choose, or type a name") if is_cut else tr("none"),
        accept_new_options=is_cut,
        select_all=False,
    )


def roles_control(here: Here) -> None:
    columns = _columns(here)
    roles = columns.roles(here.options)

    def assign(role: Role, names: list[str]) -> None:
        options, _ = ShapingOptions.parse(here.workspace.desk.settings)
        change(here, reassigned(columns, options, role, names))

    for role, label in _ROLES.items():
        _names_box(here, role, label, columns.names, having(roles, role), partial(assign, role))
    aside(msg("The file's other columns are data. Annotations only describe the rows."))


def _pivot(here: Here, columns: Columns) -> None:
    pivot = here.options.pivot
    guess = here.stage(msg("Looking for keys"), (), 0, partial(likely_pivot, columns))
    if not (pivot or guess):
        return

    def switch(on: bool) -> None:
        change(here, guess if on else dict.fromkeys(("pivot", "keep_apart")))

    st.toggle(tr("Pivot a long table"), bool(pivot), bound(here, "pivot", bool(pivot), switch))
    if len(pivot) != len(_KEYS):
        return

    def choose(place: int, name: str) -> None:
        """A column that has another part in the pivot swaps with this one."""
        names = [pivot[place] if other == name else other for other in pivot]
        names[place] = name
        change(here, {"pivot": tuple(names)})

    names = list(dict.fromkeys([*columns.names[:_MOST_LISTED], *pivot]))
    for place, (label, name) in enumerate(zip(_KEYS, pivot, strict=True)):
        key = bound(here, f"pivot{place}", name, partial(choose, place))
        st.selectbox(translated(label), names, names.index(name), key=key)
    if others := {name: name for name in names if name not in pivot}:
        here.settings.several(
            "keep_apart", msg("Rows also from"), others, placeholder=tr("none"), select_all=False
        )
    here.settings.choice("repeats", msg("Repeated lines"), _REPEATS)


def _annotations_file(here: Here, table: Table) -> None:
    has_labels = not (is_numbered(table.row_labels) and is_numbered(table.col_labels))
    if has_labels or ANNOTATIONS in here.data.attachments:
        attachment(here, ANNOTATIONS, msg("Annotations file"))
        aside(msg("A table with a column of row labels, in any order."))
    if here.options.joined:
        label = tr("Remove the joined annotations")
        st.button(label, "unjoin", on_click=here.settings.set, args=("joined", None))


def _refinements(here: Here, table: Table) -> None:
    settings, options, width = here.settings, here.options, len(table.col_labels)
    rows = distinct(table.row_labels[: _MOST_LISTED + 1])
    dropped, drop = list(options.drop_rows), lambda names: change(here, {"drop_rows": tuple(names)})
    _names_box(here, "drop_rows", msg("Rows to leave out"), rows, dropped, drop)

    titles = {"none": msg("none")} | {key: one.name for key, one in TRANSFORMS.items()}
    if transform := TRANSFORMS.get(settings.choice("transform", msg("Transform"), titles)):
        st.latex(transform.formula)
    if width > 10 or options.most_variable is not None:
        count = options.most_variable and min(max(options.most_variable, 1), width)
        key = settings.bind("most_variable", count or None)
        st.session_state[key] = count or None  # a number box can be emptied only by state
        label = tr("Keep the most variable columns")
        st.number_input(label, 1, width, None, key=key, placeholder=tr("all"))
