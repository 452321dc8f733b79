"""What every page has: the menu, a place for messages, the address, and a net under errors."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore import InputError
from svdlab.sharing import LINK_CHARACTERS
from svdlab.ui.elements import literal
from svdlab.ui.process import work_queue
from svdlab.ui.settings import Settings
from svdlab.ui.visit import Visit, Workspace, current_visit

_log = logging.getLogger("svdlab")


class _Entry(NamedTuple):
    script: str
    icon: str
    scope: str


PAGES = {
    "Decompose": _Entry("app.py", "grid_on", "matrix"),
    "Derivation": _Entry("pages/1_derivation.py", "function", "matrix"),
    "PCA": _Entry("pages/2_pca.py", "scatter_plot", "matrix"),
    "Recommender": _Entry("pages/3_recommender.py", "star", "ratings"),
    "Text": _Entry("pages/4_text.py", "article", "text"),
    "Image": _Entry("pages/5_image.py", "image", "image"),
}
# Inline, because Streamlit fetches emoji and Material favicons from other hosts.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#3b86d8" '
    'd="M1 1h4v14H1zM6 7h4v8H6z"/><path fill="#e8772a" d="M11 12h4v3h-4z"/></svg>'
)
# A result must fit the first screen, the rank control stays in reach while scrolling,
# and captions and cell numbers need more contrast.
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 3rem; padding-bottom: 3rem; }
[data-testid="stHeader"] { height: 3rem; min-height: 3rem; }
[class*="st-key-rank-"] { position: sticky; top: 3rem; z-index: 1002; }
[data-testid="stSidebarHeader"] { margin-bottom: -1.2rem; }
[data-testid="stCaptionContainer"] { opacity: 0.78; }
.js-plotly-plot :is(.textpoint text, .annotation-text) {
  fill: currentColor !important; fill-opacity: 1 !important;
}
</style>"""


@dataclass(frozen=True)
class Page:
    """`head` holds whatever comes and goes, so that the elements below it keep their places."""

    title: str
    visit: Visit
    workspace: Workspace
    settings: Settings
    head: DeltaGenerator
    status: DeltaGenerator

    def address(self) -> dict[str, str]:
        """Link parameters for this view; none if its data is not in the link."""
        source = self.workspace.current
        if source is None or not (source.example or source.link):
            return {}
        data = {"example": source.example} if source.example else {"data": source.link or ""}
        fitting = {
            name: x for name, x in self.workspace.settings.items() if len(x) < LINK_CHARACTERS // 3
        }
        return data | fitting


@contextmanager
def page(title: str) -> Iterator[Page]:
    st.set_page_config(f"{title} · SVD Lab", _ICON, layout="wide")
    st.html(_STYLE)
    with st.sidebar:
        st.subheader("SVD Lab", anchor=False)
        with st.container(gap="xxsmall"):
            for name, entry in PAGES.items():
                st.page_link(entry.script, label=name, icon=f":material/{entry.icon}:")
    head = st.container()
    head.title(title, anchor=False)
    visit, scope = current_visit(), PAGES[title].scope
    workspace = visit.workspaces.setdefault(scope, Workspace())
    here = Page(title, visit, workspace, Settings(scope, workspace, head), head, st.empty())
    try:
        work_queue()
        yield here
    except InputError as error:
        st.error(literal(str(error)))
    except Exception as error:
        log_failure(error)
        st.error(
            "Something went wrong on our side. Your data is still loaded: change an option or "
            "try again."
        )
    if (address := here.address()) != st.query_params.to_dict():
        st.query_params.from_dict(address)


def log_failure(error: Exception) -> None:
    """The type and the stack, but not the message, which may quote a visitor's data."""
    stack = "".join(traceback.format_tb(error.__traceback__))
    _log.error("Traceback (most recent call last):\n%s%s", stack, type(error).__name__)
