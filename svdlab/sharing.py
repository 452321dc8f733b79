"""Share links and saved analyses. Both formats are described in docs/formats.md."""

import base64
import io
import json
import math
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdcore.values import is_sparse, stored
from svdlab import limits
from svdlab.files import File
from svdlab.matrix import Matrix, Reading, distinct, is_numbered, numbered

VERSION = 3
MAGIC = b"SVDLAB "
# Proxies commonly refuse a request line over 8 kB.
LINK_CHARACTERS = 6000
_LINK_CELLS = 10_000
_LINK_BYTES = 1_000_000
_FOLLOWING_BYTES = bytes(range(0x80, 0xC0))  # in UTF-8, these start no character
# The page that opens each kind of saved analysis.
_PAGES = {"matrix": msg("PCA"), "documents": msg("Text"), "log": msg("Recommender")}


@dataclass(frozen=True)
class Origin:
    """How a file became the saved table, so that a newer file can be taken the same way.

    `width` counts the file's columns. Each of `layouts` spells options that were carried out.
    """

    overrides: Mapping[str, Any]
    has_header: bool
    width: int
    layouts: tuple[Mapping[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class SavedMatrix(Matrix):
    origin: Origin | None = None


@dataclass(frozen=True)
class Saved:
    """`settings` are spelled as the link parameters are."""

    matrix: Matrix
    name: str = ""
    settings: Mapping[str, str] = field(default_factory=dict)
    attachments: Mapping[str, File] = field(default_factory=dict)


@dataclass(frozen=True)
class Package:
    """A saved analysis of another kind than a matrix. `content` is anything that JSON can hold."""

    kind: str
    name: str
    settings: Mapping[str, str]
    content: Mapping[str, Any]
    attachments: Mapping[str, File] = field(default_factory=dict)


def to_file(saved: Saved) -> bytes:
    return _as_file(_pack(saved))


def from_file(data: bytes) -> Saved:
    return _unpack(_content_of(data))


def package_to_file(package: Package) -> bytes:
    return _as_file(_joined(package, {"kind": package.kind, "content": package.content}, []))


def package_from_file(data: bytes, kind: str) -> Package:
    stream = io.BytesIO(_content_of(data))
    with undamaged():
        header = _header(stream, kind)
        content, attachments = dict(header["content"]), _attachments(header, stream)
        return Package(kind, header["name"], header["settings"], content, attachments)


@contextmanager
def undamaged() -> Iterator[None]:
    """For code that takes a saved analysis apart: content of the wrong form gets a message."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _damaged() from None


def _as_file(plain: bytes) -> bytes:
    return b"%s%d\n%s" % (MAGIC, VERSION, zlib.compress(plain, 1))


def _content_of(data: bytes) -> bytes:
    version, _, packed = data.removeprefix(MAGIC).partition(b"\n")
    _check_version(version[:20].decode("latin-1"))
    return _inflate(packed, limits.UNPACKED.value * limits.MB)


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
        "shape": values.shape,
        "entries": values.size if is_sparse(values) else None,
        "rows": None if is_numbered(matrix.row_labels) else matrix.row_labels,
        "columns": None if is_numbered(matrix.col_labels) else matrix.col_labels,
        "groups": matrix.groups,
    }
    if isinstance(matrix, SavedMatrix) and matrix.origin:
        header["origin"] = asdict(matrix.origin)
    arrays = [stored(values).astype("<f8", copy=False)]
    if is_sparse(values):
        arrays += [values.indices.astype("<i4", copy=False), values.indptr.astype("<i8")]
    return _joined(saved, header, [array.tobytes() for array in arrays])


def _joined(saved: Saved | Package, own: dict[str, Any], values: list[bytes]) -> bytes:
    """The header's line, the values and the attachments. `own` is the kind's part of the header."""
    sizes = {key: [file.name, file.size] for key, file in saved.attachments.items()}
    header = {"name": saved.name, **own, "settings": dict(saved.settings), "attachments": sizes}
    line = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    _check_text([line])  # or the file could not be opened again
    return b"".join([line, b"\n", *values, *(file.read() for file in saved.attachments.values())])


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
    """Each version only adds keys to the header, so one reading serves them all."""
    content = io.BytesIO(plain)
    with undamaged():
        header = _header(content, "matrix")
        matrix = _matrix(header, _values(header, content))
        return Saved(matrix, header["name"], header["settings"], _attachments(header, content))


def _header(content: io.BytesIO, kind: str) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(content.readline())
    checked_texts([header["name"], *header["settings"].values()])
    if (found := header.get("kind", "matrix")) != kind:
        raise InputError(
            msg(
                "This is a saved analysis of another kind. Open it on the {page} page.",
                page=_PAGES[found],
            )
        )
    return header


def _attachments(header: dict[str, Any], content: io.BytesIO) -> dict[str, File]:
    """They end the content."""
    attachments = {
        key: File(checked_texts([name])[0], _take(content, size))
        for key, (name, size) in header.get("attachments", {}).items()
    }
    if content.read(1):
        raise ValueError
    return attachments


def _values(header: dict[str, Any], content: io.BytesIO) -> Any:
    def numbers(kind: str, count: int) -> Any:
        return np.frombuffer(_take(content, count * np.dtype(kind).itemsize), kind).astype(kind[1:])

    (m, n), entries = header["shape"], header.get("entries")
    if not (type(m) is type(n) is int and m > 0 and (n > 0 or (n == 0 and header["groups"]))):
        raise ValueError
    if entries is None:
        limits.check_shape(m, n)
        values = numbers("<f8", m * n).reshape(m, n)
        if np.isinf(values).any() or (n and np.isnan(values).all()):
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
        checked_texts(header[key] or numbered(size), size)
        for key, size in (("rows", m), ("columns", n))
    )
    groups = {name: checked_texts(texts, m) for name, texts in header["groups"].items()}
    reading = Reading([], distinct(columns), list(range(n)))
    notes: list[str] = [msg("Format: saved analysis.")]
    origin = _origin(**header["origin"]) if "origin" in header else None
    return SavedMatrix(values, rows, columns, notes, [], groups, reading, origin=origin)


def _origin(overrides: Any, has_header: Any, width: Any, layouts: Any) -> Origin:
    if not all(isinstance(value, str | int | float) for value in overrides.values()):
        raise ValueError
    checked_texts([text for layout in layouts for text in layout.values()])
    return Origin(overrides, bool(has_header), int(width), tuple(layouts))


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


def checked_texts(value: Any, length: int | None = None) -> list[str]:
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
