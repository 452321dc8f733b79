"""Low-rank pictures: one SVD per colour channel."""

import math

import numpy as np
from numpy.typing import NDArray

from svdcore.arrays import Floats
from svdcore.decompose import svd
from svdcore.result import SVD

Pixels = NDArray[np.uint8]  # height × width × channels


def factor_channels(pixels: Pixels) -> tuple[SVD, ...]:
    return tuple(svd(channel) for channel in np.moveaxis(pixels, 2, 0))


def spectra(channels: tuple[SVD, ...]) -> Floats:
    """σ by channel, with rounding noise as 0."""
    return np.array([np.where(one.s > one.tolerance, one.s, 0.0) for one in channels])


def rebuild(channels: tuple[SVD, ...], k: int) -> Pixels:
    """Rank k, rounded and clipped to 0…255. Stretching instead would flatter the result."""
    planes = np.stack([channel.reconstruct(k) for channel in channels], axis=2)
    return np.asarray(np.clip(np.rint(planes), 0, 255), dtype=np.uint8)


def psnr(original: Pixels, other: Pixels) -> float:
    """Peak signal-to-noise ratio in dB; inf for identical pictures."""
    mean_square = float(np.mean((original.astype(np.float32) - other) ** 2, dtype=np.float64))
    return 10 * math.log10(255**2 / mean_square) if mean_square else math.inf


def break_even(height: int, width: int) -> int:
    """The largest k whose k·(m + n + 1) numbers are no more than the m·n pixels."""
    return height * width // (height + width + 1)
