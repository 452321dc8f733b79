"""Example pictures."""

import numpy as np

from svdcore.messages import msg
from svdlab.examples import DATA, Example
from svdlab.readers.images import Picture, read_image


def _stripes(slant: int) -> Picture:
    y, x = np.mgrid[:240, :320]
    return Picture(np.where((x + slant * y) % 40 < 20, 235, 20).astype(np.uint8)[..., None])


def _side_by_side() -> Picture:
    return Picture(np.hstack([_stripes(slant).pixels[:, :200] for slant in (0, 1)]))


EXAMPLES: dict[str, Example[Picture]] = {
    "cat": Example(
        msg("Chelsea the cat"),
        msg(
            "Shapes return by k = 10; whiskers need far more. Photograph: Stefan van der Walt, "
            "CC0, via scikit-image."
        ),
        lambda: read_image((DATA / "chelsea.png").read_bytes()),
        {"k": "20"},
    ),
    "stripes": Example(
        msg("Stripes against diagonals"),
        msg(
            "Generated. Upright stripes are one row repeated, so rank 1; the same stripes on a "
            "slant need 21 components."
        ),
        _side_by_side,
        {"k": "1"},
    ),
}
