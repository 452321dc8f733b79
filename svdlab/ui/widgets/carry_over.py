"""After a newer upload: an offer to go on with what was chosen for the data that it replaced."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

import streamlit as st

from svdcore.messages import msg
from svdlab.locale import translated
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.workspace import Inputs, Workspace
from svdlab.ui.widgets.elements import say


def earlier_inputs(here: AnyPage) -> Inputs | None:
    """What the present upload replaced, if that was other data."""
    earlier, source = here.workspace.replaced, here.workspace.inputs.source
    is_other = earlier and source.files and earlier.source.identity != source.identity
    return earlier if is_other else None


def lost_settings(here: AnyPage, earlier: Inputs, names: Collection[str]) -> dict[str, str]:
    """Those of `names` that the user had set for the earlier data, and has not set for this."""
    example = earlier.source.example
    usual = here.study.kind.examples[example].defaults if example else {}
    return {
        name: text
        for name, text in earlier.settings.items()
        if name in names and name not in here.workspace.inputs.settings
        if text not in ("", usual.get(name))
    }


def carry_over(
    workspace: Workspace, settings: Mapping[str, str], overrides: Mapping[str, str]
) -> None:
    inputs = workspace.inputs
    source = replace(inputs.source, overrides={**inputs.source.overrides, **overrides})
    workspace.offered = inputs.copy(source=source, settings={**inputs.settings, **settings})


def offer_ways(here: AnyPage, ways: Mapping[str, Callable[[], object]]) -> None:
    """Each way has a message as its label."""
    if not ways:
        return
    with here.head.container(border=True, horizontal=True, vertical_alignment="center"):
        say(msg("Is this a newer version of the data that you had?"))
        for label, action in ways.items():
            st.button(translated(label), on_click=action)  # type: ignore[arg-type]
