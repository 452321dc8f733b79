"""The live view's words and options: each visitor's own, whereas its payload may be shared."""

from typing import Any

from svdcore.scaling import Scaling
from svdlab.locale import tr, translated
from svdlab.scalings import SCALINGS

# How many components U, Σ and Vᵀ show: the least of these that reaches k.
SPANS = (25, 50, 100)
# The browser fills these in.
_K, _COUNT, _SHARE, _VALUE = "{k}", "{count}", "{share}", "{value}"


def matrix_look(
    scaling: Scaling, *, log: bool = False, form: str = "thin", first: int = 1
) -> dict[str, Any]:
    """`first` is the first component to show, counted from 1."""
    words = _shared_words() | _figure_words(scaling) | _picture_words(scaling) | saving_words()
    options = {"log": log, "form": form, "first": max(first - 1, 0), "spans": SPANS}
    return {"kind": "matrix", "words": words, **options}


def image_look() -> dict[str, Any]:
    words = {
        "original": tr("Original"),
        "rank": tr("Rank {k}", k=_K),
        "higherIsCloser": tr("higher is closer"),
        "share": tr("Share of the original"),
        "zeroIsGrey": tr("In the residual and in a single layer, mid-grey is zero."),
    }
    return {"kind": "image", "words": _shared_words() | words}


def saving_words() -> dict[str, str]:
    return {"saveAs": tr("Save figure ({format})", format="{format}")}


def _shared_words() -> dict[str, str]:
    return {
        "showLayerAlone": tr("Show layer k alone"),
        "magnify": tr("Magnify the residual"),
        "layerAlone": tr("Layer {k} alone", k=_K),
        "residual": tr("Residual"),
        "stored": tr("Numbers stored"),
        "against": tr("against {count}", count=_COUNT),
        "exact": tr("exact"),
        "nearlyAll": tr("over 99.99%"),
        "nearlyNone": tr("under 0.01%"),
    }


def _figure_words(scaling: Scaling) -> dict[str, str]:
    return {
        "energyKept": tr("Variance kept") if scaling.is_centred else tr("Energy kept"),
        "error": tr("Error ‖A − Aₖ‖"),
        "ofNorm": tr("{share} of ‖A‖", share=_SHARE),
        "spectralError": tr("Spectral error σₖ₊₁"),
        "spectralUnit": tr("in sd") if scaling.is_standardised else "",
    }


def _picture_words(scaling: Scaling) -> dict[str, str]:
    return {
        "equation": translated(SCALINGS[scaling.mode].equation),
        "meaning": tr(
            "U holds patterns over the rows, Vᵀ over the columns, and Σ weighs each pair. "
            "Those past k are dimmed."
        ),
        "approximation": tr("Aₖ, rank {k}", k=_K),
        "row": tr("row"),
        "column": tr("column"),
        "component": tr("component"),
        "kept": tr("kept"),
        "dropped": tr("dropped"),
        "sigmaOnLogScale": tr("σ (log scale)"),
        "inSd": tr("{value} sd", value=_VALUE),
        "filled": tr("filled"),
        "partlyFilled": tr("{share} filled", share=_SHARE),
        "blockMean": tr("{value} (block mean)", value=_VALUE),
        "blockMeans": tr("Block means"),
        "shareOfComponent": tr("Its share: {share}", share=_SHARE),
        "shareUpTo": tr("first {k}: {share}", k=_K, share=_SHARE),
        "readByKeys": tr("{title}. Arrow keys read the cells.", title="{title}"),
        "pooled": tr(
            "Pooled to {size}: block means, and in the residual one true cell per block. "
            "The figures count every cell.",
            size="{size}",
        ),
        "spikesClipped": tr("The largest few lie beyond the colour scale."),
        "coloursInSd": tr(
            "Colours are in standard deviations (sd); values are in the original units."
        ),
        "greyIsFilled": tr("Grey cells were missing and are filled; the error leaves them out."),
        "componentsShown": tr(
            "Components {first} to {last} of {count} are shown.",
            first="{first}",
            last="{last}",
            count=_COUNT,
        ),
        "betweenSentences": tr(" "),
        "save": tr("Save"),
        "wholePicture": tr("All panels"),
    }
