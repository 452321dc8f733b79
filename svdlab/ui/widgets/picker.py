"""The data picker: an example, an upload or pasted text, the same on every page."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore.errors import message_of
from svdcore.messages import msg, sentences
from svdlab.files import File
from svdlab.locale import language, tr, translated
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.uploads import uploader
from svdlab.ui.runtime.workspace import Source
from svdlab.ui.widgets.elements import aside, literal
from svdlab.wording import quoted


def picker(here: AnyPage) -> None:
    kind, workspace = here.study.kind, here.workspace
    titles = {name: translated(example.title) for name, example in kind.examples.items()}
    example = workspace.inputs.source.example
    # A click on its way during an upload still names the old example, and must not count as
    # picking it. So own data has another widget, while examples share one, to keep the focus.
    key = here.visit.bind(
        f"example.{kind.key}.{'shown' if example else 'none'}.{language()}",
        example,
        lambda chosen: workspace.offer(Source(chosen)) if chosen else None,
    )
    st.session_state[key] = example
    st.selectbox(
        tr("Example"),
        list(titles),
        list(titles).index(example) if example else None,
        titles.__getitem__,
        key,
        placeholder=tr("Pick an example"),
    )
    uploader(
        here,
        kind.key,
        kind.upload,
        lambda files: workspace.offer(Source(files=files)),
        several=kind.several,
        formats=sentences(kind.formats, kind.stated_limit),
    )
    _way_back(here, st.container())
    if kind.paste_hint:
        _paste_box(here)


def _way_back(here: AnyPage, place: DeltaGenerator) -> None:
    workspace = here.workspace
    if (replaced := workspace.replaced) is None:
        return
    source = replaced.source
    name = None if source.example else source.name
    if source.identity == workspace.inputs.source.identity:
        if (file := replaced.file_replaced_in(workspace.inputs)) is None:
            return
        name = file.name
    label = msg("Bring back the example")
    if name is not None:
        label = msg("Bring back {name}", name=quoted(translated(name), 28))
    place.button(
        literal(label),
        "bring-back",
        on_click=workspace.bring_back,
        type="tertiary",
        icon=":material/undo:",
        wrap=False,
    )


def say_what_is_loaded(here: AnyPage) -> None:
    """An upload is named by its import summary."""
    workspace = here.workspace
    key = workspace.inputs.source.example
    if key and here.options.tab not in here.study.tabs_without_data:
        example = here.study.kind.examples[key]
        aside(msg("{title}. {hint}", title=example.title, hint=example.hint))
    if refusal := workspace.refused:
        failure = msg("Could not load {name}.", name=quoted(translated(refusal.name)))
        left, right = st.columns([4, 1], vertical_alignment="center")
        left.error(literal(sentences(failure, message_of(refusal.problem))))
        dismiss = partial(setattr, workspace, "refused", None)
        right.button(tr("Dismiss"), "dismiss", on_click=dismiss, width="stretch")


def _paste_box(here: AnyPage) -> None:
    kind, workspace, name = here.study.kind, here.workspace, tr("pasted text")
    key = f"paste.{kind.key}"

    def use() -> None:
        text = st.session_state[key].encode(errors="replace")
        workspace.offer(Source(files=(File(name, text),)))

    with st.expander(tr("Paste or type")), st.form(f"{key}.form", border=False):
        st.text_area(
            tr("Paste or type here"),
            key=key,
            placeholder=translated(kind.paste_hint),
            height=130,
            label_visibility="collapsed",
            persist_state="session",
        )
        st.form_submit_button(tr("Use this text"), key=f"{key}.use", on_click=use)
