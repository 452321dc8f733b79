"""Share links and saved analyses. Both formats are described in docs/formats.md."""

import base64
import json
import re
import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svdcore import InputError
from svdlab import limits
from svdlab.matrix import Matrix, Reading, distinct, is_numbered, numbered

VERSION = 1
MAGIC = b"SVDLAB "
# Proxies commonly refuse a request line over 8 kB.
LINK_CHARACTERS = 6000
_LINK_CELLS = 10_000
_LINK_BYTES = 1_000_000


@dataclass(frozen=True)
class Saved:
    """`settings` are spelled as the link parameters are."""

    matrix: Matrix
    name: str = ""
    settings: dict[str, str] = field(default_factory=dict)


def to_file(saved: Saved) -> bytes:
    return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(_pack(saved), 1))


def from_file(data: bytes) -> Saved:
    version, _, packed = data.removeprefix(MAGIC).partition(b"\n")
    _check_version(version[:20].decode("latin-1"), "saved analysis")
    return _unpack(packed, limits.UNPACKED.value * limits.MB, "saved analysis")


def to_link(saved: Saved) -> str | None:
    """The `data` parameter, or None if the matrix is too large for a link."""
    if saved.matrix.values.size > _LINK_CELLS or len(plain := _pack(saved)) > _LINK_BYTES:
        return None
    text = f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(plain, 9)).decode().rstrip('=')}"
    return text if len(text) <= LINK_CHARACTERS else None


def from_link(text: str) -> Saved:
    version, _, encoded = text.partition(".")
    _check_version(version, "link")
    if not re.fullmatch(r"[\w-]+", encoded, re.ASCII) or len(encoded) % 4 == 1:
        raise _damaged("link")
    packed = base64.urlsafe_b64decode(encoded + "==")
    return _unpack(packed, min(_LINK_BYTES, limits.UNPACKED.value * limits.MB), "link")


def _pack(saved: Saved) -> bytes:
    matrix = saved.matrix
    header = {
        "name": saved.name,
        "shape": matrix.values.shape,
        "rows": None if is_numbered(matrix.row_labels) else matrix.row_labels,
        "columns": None if is_numbered(matrix.col_labels) else matrix.col_labels,
        "groups": matrix.groups,
        "settings": saved.settings,
    }
    line = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    return line + b"\n" + matrix.values.astype("<f8", copy=False).tobytes()


def _check_version(version: str, kind: str) -> None:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise _damaged(kind)
    if int(version) > VERSION:
        raise InputError(
            f"This {kind} has format version {version}, but this SVD Lab reads up to {VERSION}. "
            "Open it in a newer SVD Lab."
        )


def _unpack(packed: bytes, most_bytes: int, kind: str) -> Saved:
    try:
        line, _, raw = _inflate(packed, most_bytes, kind).partition(b"\n")
        # Parsed JSON takes many times its text, so the entries are counted first.
        limits.CELLS.check(line.count(b","))
        header = json.loads(line)
        m, n = header["shape"]
        if not (type(m) is type(n) is int and m > 0 and n > 0):
            raise ValueError
        limits.check_shape(m, n)
        values = np.frombuffer(raw, "<f8").reshape(m, n).astype(np.float64)
        rows, columns = (
            _texts(header[key] or numbered(size), size)
            for key, size in (("rows", m), ("columns", n))
        )
        groups = {name: _texts(texts, m) for name, texts in header["groups"].items()}
        name, *_ = _texts(
            [header["name"], *header["settings"].values()], len(header["settings"]) + 1
        )
        if np.isinf(values).any() or np.isnan(values).all():
            raise ValueError
    except InputError:
        raise
    except (zlib.error, ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise _damaged(kind) from None
    reading = Reading([], distinct(columns), list(range(n)))
    matrix = Matrix(values, rows, columns, [f"Format: {kind}."], [], groups, reading)
    return Saved(matrix, name, header["settings"])


def _inflate(packed: bytes, most_bytes: int, kind: str) -> bytes:
    """Measured in small pieces first, so that too large a content is never held."""
    stream, size = zlib.decompressobj(), 0
    for start in range(0, len(packed), 4096):
        size += len(stream.decompress(packed[start : start + 4096]))
        if size > most_bytes:
            raise InputError(
                f"This {kind} unpacks to more than the limit of {most_bytes / limits.MB:.0f} MB. "
                "Ask its sender for a smaller matrix, or the original file."
            )
    if not stream.eof or stream.unused_data:
        raise _damaged(kind)
    return zlib.decompress(packed, bufsize=max(size, 1))


def _texts(value: Any, length: int) -> list[str]:
    if not (isinstance(value, list) and len(value) == length):
        raise ValueError
    "".join(value).encode()  # fails on anything but well-formed text
    return value


def _damaged(kind: str) -> InputError:
    return InputError(f"This {kind} is cut off or was edited. Ask its sender for a fresh copy.")
