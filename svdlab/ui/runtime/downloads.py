"""Downloads. Each click gives the file for what was on screen, or a message that says why not.

Streamlit's download button would serve an earlier run's state, from a public address that
outlives the visit, and its plain button forgets a click whose run is cut short. So the browser
reports each click until it is answered, and the file travels over the visitor's own connection.
"""

import json
import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.exports.tables import zipped
from svdlab.files import File
from svdlab.locale import speaking, translated
from svdlab.ui.page import AnyPage
from svdlab.ui.runtime.components import mount, web_source
from svdlab.ui.runtime.compute import CachedStage, Progress, holding, while_connected
from svdlab.ui.runtime.deliveries import Click, Delivery
from svdlab.ui.runtime.failures import explanation
from svdlab.ui.runtime.internals import is_partial_run
from svdlab.ui.runtime.language import language_of
from svdlab.ui.runtime.visit import VIEW_SETTINGS, Visit
from svdlab.ui.runtime.workspace import Workspace
from svdlab.ui.widgets.elements import literal
from svdlab.wording import quoted


@dataclass(frozen=True)
class _Button:
    """A download as it was last drawn. `rank` is the slider's value, if the file depends on it."""

    saved_as: str
    build: Callable[[], bytes]
    seconds: float
    workspace: Workspace
    state: Hashable
    rank: int | None

    @property
    def is_current(self) -> bool:
        return self.state == self.workspace.state(VIEW_SETTINGS)

    def answers(self, click: Click) -> bool:
        same_rank = self.rank is None or click.rank in (None, self.rank)
        return self.is_current and click.inputs == self.workspace.inputs.id and same_rank


def _buttons() -> dict[tuple[str, str], _Button]:
    """By page and key."""
    return while_connected("download buttons")


def download(
    here: AnyPage,
    label: str,
    name: str,
    build: Callable[[], bytes],
    *,
    k: int | None,
    seconds: float = 0.0,
) -> None:
    """`k` goes into the file's name: give None only if the file is the same for every k.

    `build` may be called in a later run, and must not call Streamlit.
    """
    path, workspace = PurePath(name), here.workspace
    saved_as = name if k is None else f"{path.stem}_k{k}{path.suffix}"
    rank = None if k is None else here.visit.rank_on_page
    key = button_key(name)
    _buttons()[here.visit.page, key] = _Button(
        saved_as, build, seconds, workspace, workspace.state(VIEW_SETTINGS), rank
    )
    st.button(translated(label), key, icon=":material/download:")


def button_key(name: str) -> str:
    """In the letters that Streamlit keeps when it makes a CSS class of a key."""
    return "download-" + re.sub(r"[^a-zA-Z0-9_-]", "-", name)


def download_all(here: AnyPage, k: int, archive: str, cells: int) -> None:
    """A button for each of the study's files, and one for their zip. The largest has `cells`."""
    files, seconds = here.study.files(here.run(), here.options, k), cells / 1e6
    with st.container(horizontal=True):
        everything = partial(zipped, files)
        download(
            here, msg("Everything as zip"), archive, everything, k=k, seconds=len(files) * seconds
        )
        for name, build in files.items():
            own_k = None if name in here.study.same_for_every_k else k
            download(here, name, name, build, k=own_k, seconds=seconds)


def accept_clicks(visit: Visit) -> None:
    """Queues a file for each click whose button was drawn for what the visitor saw."""
    buttons = _buttons()
    for click in list(visit.clicks):
        button = buttons.get((click.page, click.button))
        if button and button.answers(click) and visit.take(click):
            visit.deliveries.append(
                Delivery(click.id, button.saved_as, button.build, button.seconds)
            )
    for key, button in list(buttons.items()):
        if not button.is_current:  # it would keep an old result in memory
            buttons.pop(key, None)


@st.fragment  # a click or a receipt need not rerun the page
def send_downloads(visit: Visit) -> None:
    """Sends the next piece of the oldest download; the browser's receipt brings the one after."""
    if is_partial_run():
        visit.apply_changes()
    accept_clicks(visit)
    if is_partial_run() and (visit.clicks or visit.has_changed()):
        st.rerun()  # the page has yet to draw the button for this click
    with speaking(language_of(visit)):
        for click in list(visit.clicks):
            changed = msg("The page changed before its file was written. Click it again.")
            _refuse(click.label, changed)
            visit.take(click)
        delivery = _next_delivery(visit)
    piece, content = delivery.next_piece() if delivery else (None, b"")
    unanswered = [waiting.click for waiting in visit.deliveries]
    header = {"lastClick": visit.last_click, "unanswered": unanswered, "piece": piece}
    script = web_source("notice.js") + web_source("downloads.js")
    data = json.dumps(header).encode() + b"\n" + content
    mount("downloads", script, None, data, partial(_receive, visit))


def _receive(visit: Visit, report: dict[str, Any]) -> None:
    for click in map(Click.reported, report.get("clicks", ())):
        if click.id > visit.last_click:
            visit.last_click = click.id
            visit.clicks.append(click)
    for delivery in visit.deliveries[:1]:
        if report.get("file") == delivery.id and delivery.confirm(int(report["received"])):
            visit.deliveries.remove(delivery)


def _next_delivery(visit: Visit) -> Delivery | None:
    """The oldest download, with its file written. Any that cannot be written are refused."""
    for delivery in list(visit.deliveries):
        # A run that was cut short may still be writing this file.
        with holding(delivery.lock):
            if delivery.file is None and not delivery.problem:
                stage = CachedStage(Progress(st.container(), st.empty()), ())
                stage.once(msg("Writing the file"), delivery.seconds, partial(_write, delivery))
        if delivery.file:
            return delivery
        _refuse(delivery.name, delivery.problem)
        visit.deliveries = [other for other in visit.deliveries if other is not delivery]
    return None


def _write(delivery: Delivery) -> None:
    try:
        delivery.file = File(delivery.name, delivery.build())
    except Exception as error:
        delivery.problem = explanation(error)
    delivery.build = bytes  # lets go of the result


def _refuse(name: str, reason: str) -> None:
    failure = msg("{name} was not downloaded.", name=quoted(name))
    st.toast(literal(sentences(failure, reason)), icon=":material/error:", duration="infinite")
