"""The Image page: a picture at rank k, and what that really saves."""

import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.pictures import break_even
from svdlab.exports.pictures import encodings
from svdlab.figures.live import image_payload
from svdlab.figures.looks import image_look
from svdlab.readers.images import Picture
from svdlab.studies import image
from svdlab.studies.image import STUDY, FactoredPicture
from svdlab.studies.study import StudyOptions
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download
from svdlab.ui.elements import literal, records, say
from svdlab.ui.frame import show
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.wording import quoted

Here = Page[Picture, StudyOptions, FactoredPicture]


def draw(here: Here) -> None:
    factored = here.run()
    pixels, channels = factored.picture.pixels, factored.channels
    if here.workspace.desk.source.files:
        here.head.caption(literal(sentences(quoted(here.data.name), *factored.picture.notes)))
    view = here.work(msg("Packing the picture"), (), 0, lambda: image_payload(pixels, channels))
    k = rank_control(here, STUDY.ranks(factored), view, image_look())
    left, right = st.columns(2, gap="medium")
    with left:
        meaning = msg(
            "Each channel has its own SVD. Past k = {k}, the break-even point, the factors hold "
            "more numbers than the picture.",
            k=break_even(*pixels.shape[:2]),
        )
        chart(image.spectrum(factored, k), "singular-values-by-channel", meaning)
    with right:
        sizes_and_files(here, factored, k)


def sizes_and_files(here: Here, factored: FactoredPicture, k: int) -> None:
    """The files on offer are the very ones that are measured."""
    pixels, channels = factored.picture.pixels, factored.channels
    encoded = here.work(msg("Comparing with JPEG"), k, 0.0, lambda: encodings(pixels, channels, k))
    records(image.sizes(pixels, encoded, k))
    say(image.comparison(encoded))
    with st.container(horizontal=True):
        download(here, msg("Rank {k} as PNG", k=k), "picture.png", lambda: encoded.png, k=k)
        download(here, "JPEG", "matching.jpg", lambda: encoded.jpeg.data, k=k)
        download(here, msg("Factors"), "factors.npz", lambda: encoded.factors, k=k)
        download(here, msg("σ as CSV"), "S.csv", lambda: image.sigma_csv(factored), k=None)


show(STUDY, draw)
