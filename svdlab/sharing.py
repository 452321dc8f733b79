"""Share links and saved analyses. Both formats are described in docs/formats.md."""

import base64
import io
import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdcore.values import is_sparse, stored
from svdlab import limits
from svdlab.files import File
from svdlab.matrix import Matrix, Reading, distinct, is_numbered, numbered

VERSION = 2
MAGIC = b"SVDLAB "
# Proxies commonly refuse a request line over 8 kB.
LINK_CHARACTERS = 6000
_LINK_CELLS = 10_000
_LINK_BYTES = 1_000_000
_FOLLOWING_BYTES = bytes(range(0x80, 0xC0))  # in UTF-8, these start no character


@dataclass(frozen=True)
class Saved:
    """`settings` are spelled as the link parameters are."""

    matrix: Matrix
    name: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    attachments: Mapping[str, File] = field(default_factory=dict)


def to_file(saved: Saved) -> bytes:
    return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(_pack(saved), 1))


def from_file(data: bytes) -> Saved:
    version, _, packed = data.removeprefix(MAGIC).partition(b"\n")
    _check_version(version[:20].decode("latin-1"))
    return _unpack(_inflate(packed, limits.UNPACKED.value * limits.MB))


def to_link(saved: Saved) -> str | None:
    """The `data` parameter, or None if the matrix is too large for a link."""
    attached = sum(file.size for file in saved.attachments.values())
    if math.prod(saved.matrix.values.shape) > _LINK_CELLS or attached > _LINK_BYTES:
        return None
    if len(plain := _pack(saved)) > _LINK_BYTES:
        return None
    text = f"{VERSION}.{base64.urlsafe_b64encode(zlib.compress(plain, 9)).decode().rstrip('=')}"
    return text if len(text) <= LINK_CHARACTERS else None


def from_link(text: str) -> Saved:
    version, _, encoded = text.partition(".")
    _check_version(version)
    if not re.fullmatch(r"[\w-]+", encoded, re.ASCII) or len(encoded) % 4 == 1:
        raise _damaged()
    packed = base64.urlsafe_b64decode(encoded + "==")
    return _unpack(_inflate(packed, min(_LINK_BYTES, limits.UNPACKED.value * limits.MB)))


def _pack(saved: Saved) -> bytes:
    matrix = saved.matrix
    values: Any = matrix.values
    header = {
        "name": saved.name,
        "shape": values.shape,
        "entries": values.size if is_sparse(values) else None,
        "rows": None if is_numbered(matrix.row_labels) else matrix.row_labels,
        "columns": None if is_numbered(matrix.col_labels) else matrix.col_labels,
        "groups": matrix.groups,
        "settings": dict(saved.settings),
        "attachments": {key: [file.name, file.size] for key, file in saved.attachments.items()},
    }
    line = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    _check_text([line])  # or the file could not be opened again
    arrays = [stored(values).astype("<f8", copy=False)]
    if is_sparse(values):
        arrays += [values.indices.astype("<i4", copy=False), values.indptr.astype("<i8")]
    files = [file.read() for file in saved.attachments.values()]
    return b"".join([line, b"\n", *(array.tobytes() for array in arrays), *files])


def _check_version(version: str) -> None:
    if not re.fullmatch(r"[1-9][0-9]{0,5}", version):
        raise _damaged()
    if int(version) > VERSION:
        raise InputError(
            msg(
                "This analysis has format version {found}, but this SVD Lab reads up to {known}. "
                "Open it in a newer SVD Lab.",
                found=version,
                known=VERSION,
            )
        )


def _check_text(pieces: Iterable[bytes]) -> None:
    """Parsed JSON takes many times its text, so the first line is measured beforehand."""
    characters = 0
    for piece in pieces:
        text, end, _ = piece.partition(b"\n")
        characters += len(text.translate(None, _FOLLOWING_BYTES))
        if end:
            break
    limits.TEXT.check(characters, msg("The labels and text columns are too long."))


def _unpack(plain: bytes) -> Saved:
    """Version 1 is version 2 without `entries` and `attachments`."""
    content = io.BytesIO(plain)
    try:
        header = json.loads(content.readline())
        matrix = _matrix(header, _values(header, content))
        name, *_ = _texts([header["name"], *header["settings"].values()])
        attachments = {
            key: File(_texts([own_name])[0], _take(content, size))
            for key, (own_name, size) in header.get("attachments", {}).items()
        }
        if content.read(1):
            raise ValueError
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        raise _damaged() from None
    return Saved(matrix, name, header["settings"], attachments)


def _values(header: dict[str, Any], content: io.BytesIO) -> Any:
    def numbers(kind: str, count: int) -> Any:
        return np.frombuffer(_take(content, count * np.dtype(kind).itemsize), kind).astype(kind[1:])

    (m, n), entries = header["shape"], header.get("entries")
    if not (type(m) is type(n) is int and m > 0 and n > 0):
        raise ValueError
    if entries is None:
        limits.check_shape(m, n)
        values = numbers("<f8", m * n).reshape(m, n)
        if np.isinf(values).any() or np.isnan(values).all():
            raise ValueError
        return values
    from scipy.sparse import csr_array

    limits.ENTRIES.check(entries)
    limits.SIDE.check(max(m, n))
    parts = numbers("<f8", entries), numbers("<i4", entries), numbers("<i8", m + 1)
    sparse = csr_array((*parts[:2], parts[2].astype(np.int32)), shape=(m, n))
    sparse.check_format(full_check=True)
    sparse.sum_duplicates()
    if not np.isfinite(sparse.data).all():
        raise ValueError
    return sparse


def _matrix(header: dict[str, Any], values: Any) -> Matrix:
    m, n = values.shape
    rows, columns = (
        _texts(header[key] or numbered(size), size) for key, size in (("rows", m), ("columns", n))
    )
    groups = {name: _texts(texts, m) for name, texts in header["groups"].items()}
    reading = Reading([], distinct(columns), list(range(n)))
    return Matrix(values, rows, columns, [msg("Format: saved analysis.")], [], groups, reading)


def _take(content: io.BytesIO, size: int) -> bytes:
    if len(taken := content.read(size)) != size:
        raise ValueError
    return taken


def _inflate(packed: bytes, most_bytes: int) -> bytes:
    """Measured in small pieces first, so that too large a content is never held."""
    size = 0
    for piece in _pieces(packed):
        if (size := size + len(piece)) > most_bytes:
            raise InputError(
                msg(
                    "This analysis unpacks to more than the limit of {size:.0f} MB. Ask its "
                    "sender for a smaller matrix, or the original file.",
                    size=most_bytes / limits.MB,
                )
            )
    _check_text(_pieces(packed))
    return zlib.decompress(packed, bufsize=max(size, 1))


def _pieces(packed: bytes) -> Iterator[bytes]:
    stream = zlib.decompressobj()
    try:
        for start in range(0, len(packed), 4096):
            yield stream.decompress(packed[start : start + 4096])
    except zlib.error:
        raise _damaged() from None
    if not stream.eof or stream.unused_data:
        raise _damaged()


def _texts(value: Any, length: int | None = None) -> list[str]:
    if not (isinstance(value, list) and length in (None, len(value))):
        raise ValueError
    "".join(value).encode()  # fails on anything but well-formed text
    return value


def _damaged() -> InputError:
    return InputError(
        msg(
            "This link or saved analysis is cut off or was edited. Ask its sender for a fresh copy."
        )
    )
