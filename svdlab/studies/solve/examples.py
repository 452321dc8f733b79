"""Example problems Ax ≈ b. The last column of each is b."""

import numpy as np

from svdcore.messages import msg
from svdlab.examples import Example
from svdlab.matrix import Matrix, numbered


def _table(**columns: list[float]) -> Matrix:
    values = np.array(list(columns.values()), dtype=float).T
    return Matrix(values, numbered(len(values)), list(columns))


def _line() -> Matrix:
    return _table(t=[0, 1, 2, 3, 4, 5], y=[1, 3, 2, 5, 6, 8])


def _collinear() -> Matrix:
    return _table(
        adults=[2, 1, 2, 3, 1, 4],
        children=[0, 2, 3, 1, 1, 2],
        guests=[2, 3, 5, 4, 2, 6],
        bill=[61, 55, 97, 101, 44, 146],
    )


def blurred_signal() -> np.ndarray:
    """What the blurred example's x should be: two bumps."""
    t = np.arange(60)
    return np.asarray(np.exp(-(((t - 20) / 5) ** 2)) + 0.6 * np.exp(-(((t - 38) / 7) ** 2)))


def _blurred() -> Matrix:
    signal = blurred_signal()
    t = np.arange(len(signal))
    blur = np.exp(-(((t[:, None] - t) / 2) ** 2) / 2) / (2 * np.sqrt(2 * np.pi))
    # RandomState's stream is frozen, so a link shows the same problem under any numpy.
    measured = blur @ signal + 0.01 * np.random.RandomState(0).standard_normal(len(t))
    return Matrix(np.column_stack([blur, measured]), numbered(len(t)), [*numbered(len(t)), "b"])


EXAMPLES: dict[str, Example[Matrix]] = {
    "line": Example(
        msg("A line through six points"),
        msg("Made up. No line passes through them all, so least squares finds the closest."),
        _line,
        {"intercept": "1"},
    ),
    "collinear": Example(
        msg("Collinear columns"),
        msg(
            "Made-up restaurant bills. Guests are adults plus children, so many sets of prices "
            "fit equally well."
        ),
        _collinear,
    ),
    "blurred": Example(
        msg("A blurred, noisy signal"),
        msg(
            "Generated. A blurs two bumps, and b has 1% noise. Truncation brings the bumps back; "
            "raise k, and noise takes over."
        ),
        _blurred,
        {"k": "13"},
    ),
}
