"""Sharing the loaded matrix: as a link, or as one file."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import listed, msg
from svdlab import sharing
from svdlab.locale import tr
from svdlab.matrix import Matrix
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.studies.saving import Parcel, to_share
from svdlab.ui.page import Page
from svdlab.ui.runtime.downloads import download
from svdlab.ui.widgets.copying import link_to_page
from svdlab.ui.widgets.elements import aside
from svdlab.wording import quoted

Here = Page[Matrix, Any, Any]


def share_panel(
    here: Here, k: int, keeps_k: bool = True, /, needs: Collection[str] = (), **shown: str
) -> None:
    """`needs` names annotations that the result quotes. `shown` spells the page's own choices."""
    panel = st.sidebar.expander(tr("Share"), key="share", on_change="rerun")
    if not panel.open:
        return
    key = f"share.further.{here.workspace.inputs.id}"
    further, cells = tuple(st.session_state.get(key, ())), here.data.content.values.size
    parcel = _parcel(here, tuple(needs), further, shown)
    rank = {"k": str(k)} if keeps_k else {}
    saved = replace(parcel.saved, settings={**parcel.saved.settings, **rank})
    with panel:
        _link(here, saved, replace(here.options, k=None).settings() | shown | rank)
        aside(msg("Columns sent: {names}.", names=listed(map(quoted, parcel.sent), 12)))
        if parcel.spare:
            label = tr("Also send these annotations")
            st.multiselect(label, parcel.spare, key=key, placeholder=tr("none"))
        if NEW_ROWS in here.data.attachments:
            aside(
                msg("The new rows go too, cut to these columns.")
                if saved.attachments
                else msg("The new rows stay behind.")
            )
        build = partial(sharing.to_file, saved)
        download(here, msg("Save the analysis"), "analysis.svdlab", build, k=k, seconds=cells / 4e6)
        aside(msg("To open a saved analysis, upload it like any other file."))


def _parcel(
    here: Here, needs: tuple[str, ...], further: tuple[str, ...], shown: Mapping[str, str]
) -> Parcel:
    # Only a study that uses a second file may send anything of it.
    used = {one.key for one in here.study.attachments}
    files = {key: file for key, file in here.data.attachments.items() if key in used}
    data = replace(here.data, settings=dict(here.workspace.inputs.settings), attachments=files)
    options = replace(here.options, k=None)
    key = options, needs, further, *sorted(shown.items()), data.settings.get("as_annotation")
    seconds = data.content.values.size / 1e8 + sum(x.seconds_to_read for x in files.values())
    choose = partial(to_share, data, options, needs=needs, further=further, shown=shown)
    return here.work(msg("Choosing what to send"), key, seconds, choose)


def _link(here: Here, saved: sharing.Saved, settings: Mapping[str, str]) -> None:
    declared, inputs = here.options.declared(), here.workspace.inputs
    is_untouched = not inputs.attachments and not any(declared[name].private for name in settings)
    meaning = msg(
        "This link contains your data and labels: anyone who has it can read them. Making it "
        "stores nothing on the server."
    )
    if inputs.source.example and is_untouched:
        own = {name: text for name, text in inputs.settings.items() if name in declared}
        parameters = {"example": inputs.source.example, **own, **settings}
        meaning = msg("This link opens the same view.")
    elif data := sharing.to_link(saved):
        parameters = {"data": data}
    elif saved.attachments and (data := sharing.to_link(replace(saved, attachments={}))):
        parameters = {"data": data}
        aside(msg("The new rows are too many for a link, and go only in the file."))
    else:
        aside(msg("This matrix is too large for a link. Send it as a file."))
        return
    link_to_page(parameters, "share")
    aside(meaning)
