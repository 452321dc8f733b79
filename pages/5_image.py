"""The Image page: a picture at rank k, and what that really saves."""

import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.rank.pictures import break_even
from svdlab.figures.live import image_payload
from svdlab.figures.looks import image_look
from svdlab.readers.images import Picture
from svdlab.studies.image import study as image
from svdlab.studies.image.study import STUDY, FactoredPicture
from svdlab.studies.study import StudyOptions
from svdlab.ui.frame import show
from svdlab.ui.page import Page
from svdlab.ui.runtime.downloads import download
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import literal, records, say
from svdlab.ui.widgets.rank import live_view, rank_control
from svdlab.wording import quoted

Here = Page[Picture, StudyOptions, FactoredPicture]


def draw(here: Here) -> None:
    if here.workspace.inputs.source.files:
        here.head.caption(literal(sentences(quoted(here.data.name), *here.data.content.notes)))
    redrawn_alone(here, results)


def results(here: Here) -> None:
    factored = here.run()
    pixels, channels = factored.picture.pixels, factored.channels
    view = here.work(msg("Packing the picture"), (), 0, lambda: image_payload(pixels, channels))
    k = rank_control(here, STUDY.ranks(factored), image_look())
    live_view(here, view)
    left, right = st.columns(2, gap="medium")
    with left:
        meaning = msg(
            "Each colour is split into components, the strongest first, and those up to the "
            "upright line are kept. Past k = {k}, they take more numbers than the picture itself.",
            k=break_even(*pixels.shape[:2]),
        )
        chart(image.spectrum(factored, k), "singular-values-by-channel", meaning)
    with right:
        sizes_and_files(here, factored, k)


def sizes_and_files(here: Here, factored: FactoredPicture, k: int) -> None:
    """The files on offer are the very ones that are measured."""
    encoded = factored.encoded
    records(image.sizes(factored.picture.pixels, encoded, k))
    say(image.comparison(encoded))
    with st.container(horizontal=True):
        download(here, msg("Rank {k} as PNG", k=k), "picture.png", lambda: encoded.png, k=k)
        download(here, "JPEG", "matching.jpg", lambda: encoded.jpeg.data, k=k)
        download(here, msg("Factors"), "factors.npz", lambda: encoded.factors, k=k)
        download(here, msg("σ as CSV"), "S.csv", lambda: image.sigma_csv(factored), k=None)


show(STUDY, draw)
