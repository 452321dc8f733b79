"""What every page has: the menu, the data, a place for messages, and the address."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore import InputError
from svdcore.errors import message_of
from svdlab.locale import speaking, translated
from svdlab.studies import STUDIES
from svdlab.studies.study import Chosen, Content, Result, Study
from svdlab.ui.page import Page
from svdlab.ui.runtime import loading, recovery
from svdlab.ui.runtime.address import mirror_in_address
from svdlab.ui.runtime.browser import mount_browser_script
from svdlab.ui.runtime.components import web_source
from svdlab.ui.runtime.compute import Progress
from svdlab.ui.runtime.downloads import accept_clicks, send_downloads
from svdlab.ui.runtime.failures import showing_failures
from svdlab.ui.runtime.language import language_of, language_switch
from svdlab.ui.runtime.process import work_queue
from svdlab.ui.runtime.turns import OPENINGS, REDRAWS
from svdlab.ui.runtime.visit import Visit, current_visit
from svdlab.ui.runtime.workspace import Workspace
from svdlab.ui.widgets.elements import literal
from svdlab.ui.widgets.picker import picker, say_what_is_loaded
from svdlab.ui.widgets.settings import Settings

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
    turns = REDRAWS if visit.page == study.key and not workspace.offered else OPENINGS
    visit.page = study.key
    accept_clicks(visit)
    with turns.turn(), speaking(language_of(visit)):
        head, unseen = _surround(visit, translated(STUDIES[study.key].title))
        with showing_failures(workspace):
            draw(_open(study, visit, workspace, head, unseen))
        mirror_in_address(study, visit, workspace)
    with unseen:
        send_downloads(visit)
    visit.finish_run()


def _surround(visit: Visit, title: str) -> tuple[DeltaGenerator, DeltaGenerator]:
    """Returns the head of the page, and a fixed place for components that show nothing."""
    st.set_page_config(f"{title} · SVD Lab", _ICON, layout="wide")
    st.html(f"<style>{web_source('frame.css')}</style>")
    with st.sidebar:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader("SVD Lab", anchor=False)
            language_switch(visit)
        with st.container(gap="xxsmall"):
            for entry in STUDIES.values():
                label, icon = translated(entry.title), f":material/{entry.icon}:"
                st.page_link(entry.script, label=label, icon=icon)
    unseen = st.container(key="svd-unseen")
    head = st.container()
    head.title(title, anchor=False)
    return head, unseen


def _open(
    study: Study[Content, Chosen, Result],
    visit: Visit,
    workspace: Workspace,
    head: DeltaGenerator,
    unseen: DeltaGenerator,
) -> Page[Content, Chosen, Result]:
    progress, link = Progress(st.container(), st.empty()), visit.link
    work_queue()
    if workspace.current is None:
        workspace.current, visit.link = loading.landing_inputs(study), {}
        try:
            workspace.current = loading.linked_inputs(study, link)
        except InputError as error:
            head.error(literal(message_of(error)))
    recovery.keep(visit)
    offered = workspace.offered
    if offered:
        visit.lost.clear()
        loading.try_offer(study, workspace, progress)
        recovery.keep(visit)
    with unseen:
        mount_browser_script(visit, study.kind.key, link)
    data, work = loading.load(study, workspace.inputs, progress)
    settings = Settings(study.options, visit, workspace, head)
    here = Page(study, data, settings, visit, workspace, head, work, workspace.inputs is offered)
    with st.sidebar:
        picker(here)
    with head:
        recovery.report_loss(visit)
        say_what_is_loaded(here)
    return here
