"""The Image page: a picture at rank k, and what that really saves."""

import streamlit as st

from svdcore.pictures import break_even, factor_channels, rebuild, spectra
from svdlab.exports.pictures import costs, factor_archive, png
from svdlab.exports.tables import components, matrix_csv
from svdlab.figures.live import image_payload
from svdlab.figures.spectrum import curves
from svdlab.ui.downloads import download
from svdlab.ui.elements import chart, records, say
from svdlab.ui.frame import page
from svdlab.ui.other_inputs import load_picture
from svdlab.ui.rank import rank_control
from svdlab.wording import number


def main() -> None:
    with page("Image") as here:
        picture, work = load_picture(here)
        pixels, (height, width, depth) = picture.pixels, picture.pixels.shape
        channels = work.run("Factoring the picture", lambda: factor_channels(pixels))
        view = work.given(seconds=0).run(
            "Packing the picture", lambda: image_payload(pixels, channels)
        )
        k = rank_control(here, min(height, width), 20, view=view, advised=False)

        names = ["red", "green", "blue"] if depth == 3 else ["grey"]
        sigma = spectra(channels)
        left, right = st.columns(2, gap="medium")
        with left:
            figure = curves(
                dict(zip(names, sigma, strict=True)), "component", "σ", log=True, mark=k
            )
            chart(
                figure,
                "singular-values-by-channel",
                f"Each channel has its own SVD. Past k = {break_even(height, width)}, the "
                f"break-even point, the factors hold more numbers than the picture.",
            )
        with right:
            cost = work.given(k, seconds=0).run(
                "Comparing with JPEG", lambda: costs(pixels, channels, k)
            )
            records(
                {
                    "stored as": [
                        "raw pixels",
                        f"rank-{k} factors (16-bit, zipped)",
                        f"JPEG, quality {cost.jpeg.quality}",
                    ],
                    "bytes": [
                        f"{size:,}" for size in (pixels.size, cost.factor_bytes, cost.jpeg.size)
                    ],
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
                download(f"Rank {k} as PNG", "rank-k.png", lambda: png(rebuild(channels, k)))
                download("Factors", "factors.npz", lambda: factor_archive(channels, k))
                download(
                    "σ as CSV",
                    "S.csv",
                    lambda: matrix_csv(sigma.T, components("σ", sigma.shape[1]), names),
                )


main()
