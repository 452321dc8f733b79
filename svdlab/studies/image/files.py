"""A picture as files: at rank k, as its factors, and as a JPEG of the same quality."""

import io
from bisect import bisect_left
from functools import cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from svdcore import SVD
from svdcore.rank.pictures import Pixels, psnr, rebuild


class Jpeg(NamedTuple):
    quality: int
    data: bytes
    psnr: float


class Encodings(NamedTuple):
    """`psnr` is that of the picture at rank k, which `png` and `factors` both hold."""

    psnr: float
    png: bytes
    factors: bytes
    jpeg: Jpeg


def encodings(pixels: Pixels, channels: tuple[SVD, ...], k: int) -> Encodings:
    rebuilt = rebuild(channels, k)
    decibels = psnr(pixels, rebuilt)
    jpeg = matching_jpeg(pixels, decibels)
    return Encodings(decibels, _encode(rebuilt, "PNG"), _factor_archive(channels, k), jpeg)


def matching_jpeg(pixels: Pixels, decibels: float) -> Jpeg:
    """The lowest JPEG quality that reaches this PSNR, or quality 100 if none does."""

    @cache
    def attempt(quality: int) -> Jpeg:
        # Halving the colour resolution, JPEG's default, would cap the PSNR at high qualities.
        data = _encode(pixels, "JPEG", quality=quality, subsampling=0 if quality > 90 else 2)
        decoded = np.asarray(Image.open(io.BytesIO(data))).reshape(pixels.shape)
        return Jpeg(quality, data, psnr(pixels, decoded))

    return attempt(1 + bisect_left(range(1, 100), decibels, key=lambda q: attempt(q).psnr))


def _encode(pixels: Pixels, kind: str, **options: int) -> bytes:
    out = io.BytesIO()
    Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(out, kind, **options)
    return out.getvalue()


def _factor_archive(channels: tuple[SVD, ...], k: int) -> bytes:
    """The rank-k factors as a real file: 16-bit vectors and 32-bit σ, compressed."""
    out = io.BytesIO()
    np.savez_compressed(
        out,
        U=np.array([channel.U[:, :k] for channel in channels], dtype=np.float16),
        s=np.array([channel.s[:k] for channel in channels], dtype=np.float32),
        Vt=np.array([channel.Vt[:k] for channel in channels], dtype=np.float16),
    )
    return out.getvalue()
