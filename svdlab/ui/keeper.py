"""Brings a tab's work back after a reload or a lost connection."""

import threading
import time
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.ui import internals
from svdlab.ui.components import mount, web_source
from svdlab.ui.elements import literal
from svdlab.ui.kept import Cloakroom, Kept, fits
from svdlab.ui.visit import Visit
from svdlab.wording import quoted

_SWEEP_SECONDS = 10


@st.cache_resource(show_spinner=False)
def _cloakroom() -> Cloakroom:
    room = Cloakroom(internals.is_connected)

    def sweep_for_ever() -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            room.sweep()

    threading.Thread(target=sweep_for_ever, daemon=True).start()
    return room


def keep(visit: Visit) -> None:
    small = {kind: space for kind, space in visit.workspaces.items() if fits(space)}
    _cloakroom().keep(visit.token, Kept(internals.session_id(), small, visit.language))


def mount_keeper(visit: Visit, kind: str, opened_by: dict[str, str]) -> None:
    """The tab stores its token and its files' names, and shows them to the next session."""
    data = {
        "token": visit.token,
        "claimed": visit.claimed,
        "names": {
            kind: [file.name for file in x.files[:9]] for kind, x in visit.workspaces.items()
        },
        "warn": not all(map(fits, visit.workspaces.values())),
    }
    hear = partial(_restore, visit, _cloakroom(), kind, opened_by)
    mount("keeper", web_source("keeper.js"), None, data, hear)


def report_loss(visit: Visit) -> None:
    if visit.lost:
        loss = sentences(
            msg("Your work on {files} was lost.", files=listed(map(quoted, visit.lost))),
            msg(
                "The server keeps files of up to {size} for {minutes:,} minutes after a tab has "
                "left, unless it is restarted or full. Upload them again.",
                size=limits.KEPT.stated,
                minutes=limits.kept_minutes(),
            ),
        )
        st.warning(literal(loss))


def _restore(
    visit: Visit, room: Cloakroom, kind: str, link: dict[str, str], claim: dict[str, Any]
) -> None:
    token = str(claim.get("token"))
    if claim.get("to") != visit.token or token in (visit.token, visit.claimed):
        return
    visit.claimed = token
    work = room.claim(token) or Kept("", {}, None)
    visit.language = visit.language or work.language
    for name, workspace in work.workspaces.items():
        followed_a_link = claim.get("navigated") and link and link != workspace.address
        if not (name == kind and followed_a_link):
            visit.workspaces[name] = workspace.copy()
    names = claim.get("names")
    for name, files in names.items() if isinstance(names, dict) else ():
        if name not in work.workspaces and not (name == kind and "data" in link):
            visit.lost += files if isinstance(files, list) else []
