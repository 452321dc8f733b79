"""The Image page: a picture at rank k, and what that really saves."""

import streamlit as st

from svdcore.messages import msg, sentences
from svdcore.pictures import break_even, rebuild, spectra
from svdlab.exports.pictures import costs, factor_archive, png
from svdlab.exports.tables import components, matrix_csv
from svdlab.figures.live import image_payload
from svdlab.figures.spectrum import curves
from svdlab.readers.images import Picture
from svdlab.studies.image import STUDY, FactoredPicture
from svdlab.studies.study import StudyOptions
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download
from svdlab.ui.elements import literal, records, say
from svdlab.ui.frame import show
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.wording import number, quoted


def draw(here: Page[Picture, StudyOptions, FactoredPicture]) -> None:
    factored = here.run()
    pixels, channels = factored.picture.pixels, factored.channels
    height, width, depth = pixels.shape
    if here.workspace.desk.source.files:
        here.head.caption(literal(sentences(quoted(here.data.name), *factored.picture.notes)))
    view = here.work(msg("Packing the picture"), (), 0, lambda: image_payload(pixels, channels))
    k = rank_control(here, STUDY.ranks(factored), view)

    names = ["red", "green", "blue"] if depth == 3 else ["grey"]
    sigma = spectra(channels)
    left, right = st.columns(2, gap="medium")
    with left:
        figure = curves(dict(zip(names, sigma, strict=True)), "component", "σ", log=True, mark=k)
        chart(
            figure,
            "singular-values-by-channel",
            f"Each channel has its own SVD. Past k = {break_even(height, width)}, the "
            f"break-even point, the factors hold more numbers than the picture.",
        )
    with right:
        cost = here.work.given(k)(
            msg("Comparing with JPEG"), (), 0.0, lambda: costs(pixels, channels, k)
        )
        records(
            {
                "stored as": [
                    "raw pixels",
                    f"rank-{k} factors (16-bit, zipped)",
                    f"JPEG, quality {cost.jpeg.quality}",
                ],
                "bytes": [f"{size:,}" for size in (pixels.size, cost.factor_bytes, cost.jpeg.size)],
                "PSNR (dB)": [number(x, 3) for x in (float("inf"), cost.psnr, cost.jpeg.psnr)],
            }
        )
        match = (
            "at least this PSNR"
            if cost.jpeg.psnr >= cost.psnr
            else "the highest quality, which falls short of this PSNR"
        )
        say(
            f"The factors take {number(cost.factor_bytes / cost.jpeg.size, 2)} times the "
            f"bytes of a JPEG of {match}."
        )
        with st.container(horizontal=True):
            download(
                here, f"Rank {k} as PNG", "picture.png", lambda: png(rebuild(channels, k)), k=k
            )
            download(here, "Factors", "factors.npz", lambda: factor_archive(channels, k), k=k)
            download(
                here,
                "σ as CSV",
                "S.csv",
                lambda: matrix_csv(sigma.T, components("σ", sigma.shape[1]), names),
                k=None,
            )


show(STUDY, draw)
