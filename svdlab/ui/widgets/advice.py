"""Advice on a page: doubts with the buttons that settle them, and steps that can be undone."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import msg
from svdlab.advice import ASKED, Advice
from svdlab.locale import language, tr, translated
from svdlab.shaping.advising import changed_options
from svdlab.ui.page import AnyPage
from svdlab.ui.widgets.elements import literal

_DOUBT = ":material/help:"


def change(here: AnyPage, values: Mapping[str, Any]) -> None:
    """For the next run. On an upload even a default is kept, as a choice that the set-up obeys."""
    is_upload = here.workspace.inputs.source.files and not here.data.is_saved
    for name, value in values.items():
        here.settings.set(name, value if is_upload else value or None)


def own_options(here: AnyPage) -> Any:
    """As the user has chosen them by now, without the set-up."""
    inputs = here.workspace.offered or here.workspace.inputs
    return here.study.options.parse(inputs.settings)[0]


def take(here: AnyPage, changes: Mapping[str, Any]) -> None:
    """What is no option of the study overrules the reader, so the file is read again."""
    declared, inputs = here.options.declared(), here.workspace.inputs
    options = {name: value for name, value in changes.items() if name in declared}
    change(here, changed_options(own_options(here), options))
    if overrides := {name: value for name, value in changes.items() if name not in declared}:
        source = replace(inputs.source, overrides={**inputs.source.overrides, **overrides})
        here.workspace.offered = inputs.copy(source=source)


def show_advice(here: AnyPage, doubts: Iterable[str]) -> None:
    """Where it is called, each doubt with the control that settles it, if there is one."""
    for doubt in doubts:
        if isinstance(doubt, Advice) and doubt.action and _can_take(here, doubt):
            left, right = st.columns([4, 1], vertical_alignment="center")
            left.warning(literal(doubt), icon=_DOUBT)
            with right:
                _remedy(here.without_content(), doubt)
        else:
            st.warning(literal(doubt), icon=_DOUBT)


def _can_take(here: AnyPage, advice: Advice) -> bool:
    names = set(here.options.declared())
    if here.workspace.inputs.source.files and not here.data.is_saved:
        names |= {override.name for override in here.study.kind.overrides}
    return bool(advice.changes) and names.issuperset(advice.changes)


def _remedy(here: AnyPage, advice: Advice) -> None:
    label, key = translated(advice.action), _key("advice", advice)
    if asked := [name for name, value in advice.changes.items() if value == ASKED]:

        def answer(number: int | None) -> None:
            take(here, {**advice.changes, asked[0]: number})

        key = here.visit.bind(f"{key}.{here.workspace.inputs.id}.{language()}", None, answer)
        st.number_input(label, 2, None, None, key=key)
    else:
        apply = partial(take, here, advice.changes)
        st.button(label, key, on_click=apply, width="stretch", wrap=True)


def _key(kind: str, advice: Advice) -> str:
    return ".".join([kind, advice.code, *advice.columns[:1], *advice.rows[:1]])


def show_set_up(here: AnyPage, applied: Sequence[Advice], unused: Sequence[Advice]) -> None:
    """One line, which wraps: each step and each column that is not analysed, with its undo."""

    def decline(code: str) -> None:
        change(here, {"declined": (*own_options(here).declined, code)})

    declined = getattr(here.options, "declined", ())
    if not (applied or declined or unused):
        return
    with st.container(key="set-up"):
        for step in applied:
            _say(step, msg("{step}:", step=step.action))
            _link(tr("Undo"), _key("undo", step), partial(decline, step.code))
        if declined:
            restore = partial(change, here, {"declined": None})
            _link(tr("Restore the recommended set-up"), "restore-set-up", restore)
        for place, advice in enumerate(unused):
            _say(advice, "" if place else msg("Not analysed:"))
            if advice.changes:
                back = partial(take, here, advice.changes)
                _link(translated(advice.action), _key("back", advice), back)


def _say(text: str, heading: str) -> None:
    bold = f"**{literal(heading)}** " if heading else ""
    st.caption(bold + literal(text))


def _link(label: str, key: str, react: Callable[[], None]) -> None:
    st.button(f":small[:primary[{label}]]", key, on_click=react, type="tertiary")
