"""The fold that shapes a matrix. Each control appears when the data calls for it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from svdcore import InputError
from svdcore.messages import msg
from svdlab.locale import language, tr, translated
from svdlab.matrix import Matrix, distinct, is_numbered
from svdlab.shaping.advisers.long_tables import likely_pivot
from svdlab.shaping.annotations import headed
from svdlab.shaping.answers import BEFORE, NumberedColumns, answers_in
from svdlab.shaping.columns import ROLES, Columns, Role, having, reassigned
from svdlab.shaping.options import ShapingOptions
from svdlab.shaping.pipeline import ANNOTATIONS, lay_out, sheet_of
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import TRANSFORMS
from svdlab.ui.page import Page
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.widgets.advice import change, own_options, take
from svdlab.ui.widgets.elements import aside

Here = Page[Matrix, Any, Any]
_MOST_LISTED = 5000
_ROLES: dict[Role, str] = {
    "as_label": msg("Row labels"),
    "as_annotation": msg("Annotations"),
    "leave_out": msg("Left out"),
}
_PIVOT = "pivot", "keep_apart", "also_across"
_MOST_LEVELS = 30
_KEYS = msg("Rows from"), msg("Columns from"), msg("Values from")
_FURTHER_KEYS = {"keep_apart": msg("Rows also from"), "also_across": msg("Columns also from")}
_REPEATS = {"mean": msg("Average them"), "sum": msg("Add them up"), "count": msg("Count the lines")}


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
                _ordering(here, columns)
            table = lay_out(matrix, here.options, here.stage)
            _annotations_file(here, table)
            _refinements(here, table)


def _columns(here: Here) -> Columns:
    """A link may name columns that the data lacks. Those options are forgotten."""
    columns = here.stage(msg("Listing the columns"), (), 0, partial(Columns, here.data.content))
    for name in (*ROLES, *_PIVOT):
        if not all(column in columns.read_as for column in getattr(here.options, name)):
            here.settings.reject(name)
    return columns


def bound(here: Here, name: str, shown: Any, react: Callable[[Any], object]) -> str:
    return here.visit.bind(f"shaping.{name}.{here.workspace.inputs.id}.{language()}", shown, react)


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
    _columns(here)
    columns = NumberedColumns(here.data.content, here.options.order)
    roles = columns.roles(here.options)

    def assign(role: Role, names: list[str]) -> None:
        """Only what the user changed becomes their own choice, not what the set-up did."""
        lists = reassigned(columns, here.options, role, names)
        after = columns.roles(replace(here.options, **lists))
        moved = {name: new for name, new in after.items() if new != roles[name]}
        changes = {one: tuple(having(moved, one)) for one in ROLES}
        take(here, changes | {"as_label": lists["as_label"]})

    for role, label in _ROLES.items():
        _names_box(here, role, label, columns.names, having(roles, role), partial(assign, role))
    aside(msg("The file's other columns are data. Annotations only describe the rows."))


def _ordering(here: Here, columns: Columns) -> None:
    """The user picks a category's levels one by one, from the lowest."""
    names = [name for name in here.data.content.groups if columns.kind(name) == "category"]
    if not names:
        return
    widgets = f"{here.workspace.inputs.id}.{language()}"
    label, hint = tr("Number a category in order"), tr("Choose a column")
    if not (name := st.selectbox(label, names, None, key=f"ordered.{widgets}", placeholder=hint)):
        return
    levels = answers_in(columns[name])
    if len(levels) > _MOST_LEVELS:
        aside(msg("It has over {most} levels, which is too many to order.", most=_MOST_LEVELS))
        return
    key, label = f"levels.{name}.{widgets}", tr("Its levels, from the lowest")
    picked = st.multiselect(label, levels, key=key, placeholder=tr("Choose"))

    def use() -> None:
        """For every column with these answers. Of two orders that fit one, the first is used."""
        alike = [other for other in names if set(answers_in(columns[other])) <= set(levels)]
        orders = dict.fromkeys([BEFORE.join(picked), *own_options(here).order])
        change(here, {"order": tuple(orders)})
        take(here, {"as_data": tuple(alike)})

    is_ready = 2 * len(picked) > len(levels)
    st.button(tr("Number and analyse it"), "use-order", on_click=use, disabled=not is_ready)


def _pivot(here: Here, columns: Columns) -> None:
    pivot = here.options.pivot
    guess = here.stage(msg("Looking for keys"), (), 0, partial(likely_pivot, columns))
    if not (pivot or guess):
        return

    def switch(on: bool) -> None:
        change(here, guess if on else dict.fromkeys(_PIVOT, ()))

    st.toggle(tr("Pivot a long table"), bool(pivot), bound(here, "pivot", bool(pivot), switch))
    if len(pivot) != len(_KEYS):
        return

    def adopt(**changed: Sequence[str]) -> None:
        """The whole pivot becomes the user's own, also if the set-up began it."""
        chosen = {name: tuple(changed.get(name, getattr(here.options, name))) for name in _PIVOT}
        change(here, chosen)

    def adopt_list(option: str, names: list[str]) -> None:
        adopt(**{option: names})

    def choose(place: int, name: str) -> None:
        """A column that has another part in the pivot swaps with this one."""
        names = [pivot[place] if other == name else other for other in pivot]
        names[place] = name
        adopt(pivot=names)

    names = list(dict.fromkeys([*columns.names[:_MOST_LISTED], *pivot]))
    for place, (label, name) in enumerate(zip(_KEYS, pivot, strict=True)):
        key = bound(here, f"pivot{place}", name, partial(choose, place))
        st.selectbox(translated(label), names, names.index(name), key=key)
    if others := [name for name in names if name not in pivot]:
        for option, label in _FURTHER_KEYS.items():
            chosen = list(getattr(here.options, option))
            _names_box(here, option, label, others, chosen, partial(adopt_list, option))
    here.settings.choice("repeats", msg("Repeated lines"), _REPEATS)


def _annotations_file(here: Here, table: Table) -> None:
    has_labels = not (is_numbered(table.row_labels) and is_numbered(table.col_labels))
    if has_labels or ANNOTATIONS in here.data.attachments:
        attachment(here, ANNOTATIONS, msg("Annotations file"))
        aside(msg("A table with a column of row labels, in any order."))
    file = here.data.attachments.get(ANNOTATIONS)
    read = partial(sheet_of, here.options, file)
    key, seconds = (file.digest, file.seconds_to_read) if file else (here.options.joined, 0)
    if sheet := here.stage(msg("Reading the annotations"), key, seconds, read):
        names = {column[0]: column[0] for column in headed(sheet, table.row_labels)}
        title = msg("Left out of the annotations file")
        here.settings.several("unjoined", title, names, placeholder=tr("none"))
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
