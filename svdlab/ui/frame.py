"""What every page has: the menu, the data, a place for messages, the address, and a net."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import msg
from svdlab.locale import speaking, tr, translated
from svdlab.sharing import LINK_CHARACTERS
from svdlab.studies.study import Chosen, Content, Result, Study
from svdlab.ui import keeper, loading
from svdlab.ui.components import web_source
from svdlab.ui.compute import Progress
from svdlab.ui.downloads import mount_courier
from svdlab.ui.elements import literal
from svdlab.ui.lanes import OPENINGS, REDRAWS
from svdlab.ui.language import language_of, language_switch, translate_streamlit
from svdlab.ui.page import Page
from svdlab.ui.picker import picker, say_what_is_loaded
from svdlab.ui.process import log_failure, work_queue
from svdlab.ui.settings import Settings
from svdlab.ui.visit import Visit, current_visit
from svdlab.ui.workspace import Desk, Workspace


class _Entry(NamedTuple):
    title: str
    script: str
    icon: str


PAGES = {
    "decompose": _Entry(msg("Decompose"), "app.py", "grid_on"),
    "derivation": _Entry(msg("Derivation"), "pages/1_derivation.py", "function"),
    "solve": _Entry(msg("Solve"), "pages/6_solve.py", "equal"),
    "pca": _Entry(msg("PCA"), "pages/2_pca.py", "scatter_plot"),
    "recommend": _Entry(msg("Recommender"), "pages/3_recommender.py", "star"),
    "topics": _Entry(msg("Text"), "pages/4_text.py", "article"),
    "image": _Entry(msg("Image"), "pages/5_image.py", "image"),
}
# Inline, because Streamlit fetches emoji and Material favicons from other hosts.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#3b86d8" '
    'd="M1 1h4v14H1zM6 7h4v8H6z"/><path fill="#e8772a" d="M11 12h4v3h-4z"/></svg>'
)


def show(
    study: Study[Content, Chosen, Result], draw: Callable[[Page[Content, Chosen, Result]], None]
) -> None:
    """Runs a page: `draw` gets the visitor's current data and options."""
    visit = current_visit()
    visit.start_run()
    workspace = visit.workspaces.setdefault(study.kind.key, Workspace())
    lane = REDRAWS if visit.page == study.key and not workspace.offered else OPENINGS
    visit.page = study.key
    with lane.turn(), speaking(language_of(visit)):
        head = _surround(visit, translated(PAGES[study.key].title))
        try:
            draw(_open(study, visit, workspace, head))
        except InputError as error:
            _refuse(workspace, message_of(error))
        except Exception as error:
            log_failure(error)
            ours = msg(
                "Something went wrong on our side. Your data is still loaded: change an option "
                "or try again."
            )
            _refuse(workspace, ours)
        mount_courier(visit)
    workspace.address = _address(study, workspace.desk) if workspace.current else {}
    address = workspace.address | ({"lang": visit.language} if visit.language else {})
    if address != st.query_params.to_dict():
        st.query_params.from_dict(address)
    visit.finish_run()


def _surround(visit: Visit, title: str) -> DeltaGenerator:
    st.set_page_config(f"{title} · SVD Lab", _ICON, layout="wide")
    st.html(f"<style>{web_source('frame.css')}</style>")
    with st.sidebar:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("SVD Lab", anchor=False)
            language_switch(visit)
        with st.container(gap="xxsmall"):
            for entry in PAGES.values():
                label, icon = translated(entry.title), f":material/{entry.icon}:"
                st.page_link(entry.script, label=label, icon=icon)
    translate_streamlit()
    head = st.container()
    head.title(title, anchor=False)
    return head


def _open(
    study: Study[Content, Chosen, Result], visit: Visit, workspace: Workspace, head: DeltaGenerator
) -> Page[Content, Chosen, Result]:
    progress, link = Progress(st.container(), st.empty()), visit.link
    work_queue()
    if workspace.current is None:
        workspace.current, visit.link = loading.landing_desk(study), {}
        try:
            workspace.current = loading.linked_desk(study, link)
        except InputError as error:
            head.error(literal(message_of(error)))
    keeper.keep(visit)
    if workspace.offered:
        visit.lost.clear()
        loading.try_offer(study, workspace, progress)
        keeper.keep(visit)
    keeper.mount_keeper(visit, study.kind.key, link)
    data, work = loading.load(study, workspace.desk, progress)
    settings = Settings(study.options, visit, workspace, head)
    here = Page(study, data, settings, visit, workspace, head, work)
    with st.sidebar:
        picker(here)
    with head:
        keeper.report_loss(visit)
        say_what_is_loaded(here)
    return here


def _refuse(workspace: Workspace, problem: str) -> None:
    """The control that caused it may be on the part of the page that was not drawn."""

    def reset() -> None:
        workspace.current = Desk(workspace.desk.source)

    st.error(literal(problem))
    if workspace.current and (workspace.desk.settings or workspace.desk.attachments):
        st.button(tr("Reset all options and edits"), "reset", on_click=reset)


def _address(study: Study[Any, Any, Any], desk: Desk) -> dict[str, str]:
    """Link parameters for this view; none if its data is not in the link."""
    source, declared = desk.source, study.options.declared()
    if not (source.example or source.link):
        return {}
    own = study.kind.examples[source.example].defaults if source.example else {}
    public = {
        name: text
        for name, text in desk.settings.items()
        if name in declared and not declared[name].private
        if text != own.get(name) and len(text) < LINK_CHARACTERS // 3
    }
    return ({"example": source.example} if source.example else {"data": source.link or ""}) | public
