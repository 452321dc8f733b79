"""Drawn faces that differ in a few ways, which the components then show."""

import numpy as np

from svdcore.arrays import Floats
from svdlab.matrix import Matrix
from svdlab.readers.picture_sets import pixel_names

_COUNT, _SIDE = 150, 32


def faces() -> Matrix:
    # RandomState's stream is frozen, so a link shows the same faces under any numpy.
    rng = np.random.RandomState(3)
    smiles, has_glasses = rng.random_sample((2, _COUNT)) < [[0.55], [0.4]]
    pictures = [_face(rng, *looks) for looks in zip(smiles, has_glasses, strict=True)]
    return Matrix(
        np.array(pictures).reshape(_COUNT, -1),
        [f"face {number}" for number in range(1, _COUNT + 1)],
        pixel_names(_SIDE, _SIDE),
        groups={
            "mood": ["smile" if smile else "frown" for smile in smiles],
            "glasses": ["yes" if worn else "no" for worn in has_glasses],
        },
    )


def _face(rng: np.random.RandomState, smiles: bool, has_glasses: bool) -> Floats:
    y, x = np.mgrid[-1 : 1 : _SIDE * 1j, -1 : 1 : _SIDE * 1j]
    width, light, fringe = (
        rng.uniform(0.74, 0.84),
        rng.uniform(-0.3, 0.3),
        rng.uniform(-0.75, -0.55),
    )
    bend = rng.uniform(1.0, 1.5) * (1 if smiles else -1)
    head = _inside(np.hypot(x / width, y / 0.95) - 1)
    from_eye = np.hypot(np.abs(x) - 0.32, y + 0.18)
    marks = [
        _inside(y - fringe),
        _inside(from_eye - 0.08),
        _inside(np.abs(from_eye - 0.24) - 0.035) * has_glasses,
        _inside(np.abs(y - 0.48 + bend * (x**2 - 0.08)) - 0.06) * _inside(np.abs(x) - 0.42),
    ]
    skin = (0.78 + light * x) * (1 - 0.8 * np.max(marks, axis=0))
    return np.asarray(np.rint(255 * (head * skin + rng.normal(0.04, 0.01, x.shape)).clip(0, 1)))


def _inside(distance: Floats) -> Floats:
    """1 inside an outline and 0 outside, with a soft edge."""
    return np.asarray((0.5 - distance / 0.07).clip(0, 1))
