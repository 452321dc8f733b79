"""Brings a tab's work back after a reload or a lost connection."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.ui.runtime import internals
from svdlab.ui.runtime.kept_work import KeptWork, KeptWorkStore, part_to_keep
from svdlab.ui.runtime.visit import Visit
from svdlab.ui.widgets.elements import literal
from svdlab.wording import quoted

_SWEEP_SECONDS = 10
_MOST_NAMES = 9


@st.cache_resource(show_spinner=False)
def _store() -> KeptWorkStore:
    store = KeptWorkStore(internals.is_connected)

    def sweep_for_ever() -> None:
        while True:
            time.sleep(_SWEEP_SECONDS)
            store.sweep()

    threading.Thread(target=sweep_for_ever, daemon=True).start()
    return store


def keep(visit: Visit) -> None:
    parts = {kind: part for kind, x in visit.workspaces.items() if (part := part_to_keep(x))}
    _store().keep(visit.token, KeptWork(internals.session_id(), parts, visit.language))


def for_the_tab(visit: Visit) -> dict[str, Any]:
    """The tab stores its token and its files' names, and shows them to the next session."""
    names = {
        kind: [file.name for inputs in one.all_inputs for file in inputs.files][:_MOST_NAMES]
        for kind, one in visit.workspaces.items()
    }
    would_be_lost = not all(map(part_to_keep, visit.workspaces.values()))
    return {"token": visit.token, "claimed": visit.claimed, "names": names, "warn": would_be_lost}


def restorer(
    visit: Visit, kind: str, opened_by: dict[str, str]
) -> Callable[[dict[str, Any]], None]:
    """What to call with a tab's claim."""
    return partial(_restore, visit, _store(), kind, opened_by)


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
    visit: Visit, store: KeptWorkStore, kind: str, link: dict[str, str], claim: dict[str, Any]
) -> None:
    token = str(claim.get("token"))
    if claim.get("to") != visit.token or token in (visit.token, visit.claimed):
        return
    visit.claimed = token
    work = store.claim(token) or KeptWork("", {}, None)
    visit.language = visit.language or work.language
    for name, workspace in work.workspaces.items():
        followed_a_link = claim.get("navigated") and link and link != workspace.address
        if not (name == kind and followed_a_link):
            visit.workspaces[name] = workspace.copy()
    names = claim.get("names")
    for name, files in names.items() if isinstance(names, dict) else ():
        if name not in work.workspaces and not (name == kind and "data" in link):
            visit.lost += files if isinstance(files, list) else []
