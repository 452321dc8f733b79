"""Where to write points' names so that none covers another."""

from collections.abc import Sequence

import numpy as np

from svdcore.arrays import Floats
from svdlab.figures.labels import text_width

# A typical plot and its type, in pixels. The true size is known only in the browser.
_PLOT = np.array([480.0, 330.0])
_LETTER, _LINE, _GAP = 6.4, 14.0, 5.0
_SIDES = {
    "top center": (0, 1),
    "bottom center": (0, -1),
    "middle right": (1, 0),
    "middle left": (-1, 0),
}


class Names:
    """The names written so far in a plot of `points`."""

    def __init__(self, points: Floats, equal: bool) -> None:
        units = np.maximum(np.ptp(points, axis=0), 1e-300) / _PLOT
        self._origin, self._pixel = points.min(axis=0), units.max() if equal else units
        self._points = (points - self._origin) / self._pixel
        self._boxes = np.empty((0, 4))  # centre and half size

    def place(
        self, at: Floats, name: str, over_points: bool, sides: Sequence[str] = tuple(_SIDES)
    ) -> str | None:
        """The first free side of `at`, in Plotly's words. One that hides no point is preferred."""
        at = (at - self._origin) / self._pixel
        half = np.array([_LETTER * text_width(name), _LINE]) / 2
        centres = {side: at + (half + _GAP) * _SIDES[side] for side in sides}
        free = [
            side
            for side, centre in centres.items()
            if (np.abs(self._boxes[:, :2] - centre) >= self._boxes[:, 2:] + half).any(axis=1).all()
        ]
        clear = [
            s for s in free if (np.abs(self._points - centres[s]) > half + 3).any(axis=1).all()
        ]
        side = next(iter(clear or free * over_points), None)
        if side:
            self._boxes = np.vstack([self._boxes, [*centres[side], *half]])
        return side
