"""Downloads. A click reruns the page, which builds the file from what it then shows.

The file travels over the visitor's own connection, so it never has an address. Streamlit's
button would serve the state of an earlier run, from a public address that outlives the visit.
"""

import json
from collections.abc import Callable
from functools import partial
from pathlib import PurePath

import streamlit as st

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import msg
from svdlab import limits
from svdlab.exports.tables import zipped
from svdlab.files import File
from svdlab.locale import translated
from svdlab.ui.components import last_said, mount, web_source
from svdlab.ui.elements import literal
from svdlab.ui.page import AnyPage
from svdlab.ui.visit import Delivery, Visit

_PIECE = 8 * limits.MB


def download(
    here: AnyPage,
    label: str,
    name: str,
    build: Callable[[], bytes],
    *,
    k: int | None,
    seconds: float = 0.0,
) -> None:
    """`k` goes into the file's name: give None only if the file is the same for every k."""
    visit = here.visit
    wish = partial(visit.wanted.add, name)
    st.button(translated(label), f"download.{name}", on_click=wish, icon=":material/download:")
    if name not in visit.wanted:
        return
    path = PurePath(name)
    saved_as = name if k is None else f"{path.stem}_k{k}{path.suffix}"
    try:
        file = here.work.once(msg("Writing the file"), seconds, lambda: File(saved_as, build()))
    except InputError as error:
        st.error(literal(message_of(error)))
        return
    if name in visit.wanted:  # or a later run has built it meanwhile
        visit.wanted.discard(name)
        visit.deliveries.append(Delivery(file))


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


@st.fragment  # a receipt need not rerun the page
def mount_courier(visit: Visit) -> None:
    """Sends the next piece of the oldest download; the browser's receipt brings the one after."""
    receipt, piece = last_said("courier"), b""
    for delivery in visit.deliveries[:1]:
        if receipt.get("id") == delivery.id and isinstance(receipt.get("received"), int):
            delivery.received = max(receipt["received"], 0)
            if delivery.received >= delivery.file.size:
                visit.deliveries.remove(delivery)
    for delivery in visit.deliveries[:1]:
        file, start = delivery.file, delivery.received
        header = {"id": delivery.id, "name": file.name, "start": start, "size": file.size}
        piece = json.dumps(header).encode() + b"\n" + file.read(start, _PIECE)
    mount("courier", web_source("courier.js"), None, piece or None)
