"""What may be done to the columns before factoring, in each form that the user meets it."""

from collections.abc import Callable
from typing import NamedTuple

from svdcore.messages import msg
from svdcore.scaling import Preparation
from svdlab.options import Flag


class ScalingChoice(NamedTuple):
    """`name` labels the choice, `equation` heads the live view, and `sentence` is for a report."""

    name: str
    equation: str
    sentence: Callable[[str], str]  # of = or ≈
    flag: Flag | None = None


SCALINGS: dict[Preparation, ScalingChoice] = {
    "none": ScalingChoice(
        msg("As they are"),
        "A ≈ Aₖ = UₖΣₖVₖᵀ",
        lambda sign: msg("Columns were used as they are: A {sign} UΣVᵀ.", sign=sign),
    ),
    "center": ScalingChoice(
        msg("Centre"),
        msg("A ≈ Aₖ = UₖΣₖVₖᵀ + column means"),
        lambda sign: msg("Columns were centred: A − column means {sign} UΣVᵀ.", sign=sign),
        Flag("--center", "subtract each column's mean", sets="center"),
    ),
    "standardize": ScalingChoice(
        msg("Standardise"),
        msg("A ≈ Aₖ = UₖΣₖVₖᵀ × column sd + column means"),
        lambda sign: msg(
            "Columns were standardised: (A − column means) / column sd {sign} UΣVᵀ.", sign=sign
        ),
        Flag("--standardize", "and divide by its standard deviation", sets="standardize"),
    ),
}
SCALING_FLAGS = [choice.flag for choice in SCALINGS.values() if choice.flag]
