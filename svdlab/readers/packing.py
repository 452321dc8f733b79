"""The first stage of reading: a file's bytes, out of any gzip, bzip2, xz or zip."""

import bz2
import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from svdcore import InputError
from svdcore.messages import listed, msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.formats import (
    Format,
    damaged_archive,
    files_in,
    format_of,
    open_zip,
    read_member,
)
from svdlab.readers.options import Overrides, find_sheet
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted

PathOrBytes = str | os.PathLike[str] | bytes | bytearray

_COMPRESSED: dict[Format, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    Format.GZIP: lambda stream: gzip.GzipFile(fileobj=stream),
    Format.BZIP2: bz2.BZ2File,
    Format.XZ: lzma.LZMAFile,
}
_MOST_LAYERS = 3
_PAPERWORK = re.compile(
    r"(?i)(.*/)?(readme|licen[cs]e|metadata|citation|codebook)[^/]*|.*\.(pdf|html?|md|docx?|png|jpe?g)"
)


@dataclass(frozen=True)
class Content:
    """A file on its way through the stages, which follow `overrides` and add to `remarks`."""

    data: bytes
    format: Format
    overrides: Overrides
    remarks: Remarks


def load_bytes(source: PathOrBytes) -> bytes:
    if isinstance(source, bytes | bytearray):
        limits.UPLOAD.check(len(source) / limits.MB)
        return bytes(source)
    try:
        limits.UPLOAD.check(Path(source).stat().st_size / limits.MB)
        return Path(source).read_bytes()
    except OSError as error:
        raise InputError(
            msg(
                "Cannot open {path}: {cause}. Check the path.",
                path=quoted(source, 200),
                cause=error.strerror,
            )
        ) from None


def unpack(data: bytes, overrides: Overrides) -> Content:
    """Of a zip with several files, the one that `overrides.sheet` names, or else the largest."""
    content = Content(data, format_of(data), overrides, Remarks())
    with content.remarks.offering_sheets():
        for _ in range(_MOST_LAYERS):
            if content.format is Format.ZIP:
                content = _from_zip(content)
            elif content.format in _COMPRESSED:
                content = _decompressed(content)
    return content


def _decompressed(content: Content) -> Content:
    unpacked, too_large = io.BytesIO(), msg("The file is too large once unpacked.")
    try:
        with _COMPRESSED[content.format](io.BytesIO(content.data)) as stream:
            while block := stream.read(limits.MB):
                unpacked.write(block)
                limits.UNPACKED.check(unpacked.tell() / limits.MB, too_large)
    except (OSError, EOFError, zlib.error, lzma.LZMAError):
        raise damaged_archive() from None
    content.remarks.notes.append(msg("Unpacked from {kind}.", kind=content.format.name.lower()))
    data = unpacked.getvalue()
    return replace(content, data=data, format=format_of(data))


def _from_zip(content: Content) -> Content:
    archive, overrides, remarks = open_zip(content.data), content.overrides, content.remarks
    if not (names := files_in(archive)):
        raise InputError(msg("This archive is empty. Check that it was saved completely."))
    tables = [name for name in names if not _PAPERWORK.fullmatch(name)] or names
    chosen = max(tables, key=lambda name: archive.getinfo(name).file_size)
    if len(tables) > 1:
        remarks.sheets = tables
        if overrides.sheet is None:
            doubt = msg(
                "The archive holds several files ({names}), and the largest, {name}, was "
                "read. Choose another as the sheet if you meant it.",
                names=listed(map(quoted, tables)),
                name=quoted(chosen),
            )
            remarks.doubts.append(Advice("several-tables", doubt))
        else:
            chosen = tables[find_sheet(overrides.sheet, tables)]
        remarks.sheet, overrides = chosen, replace(overrides, sheet=None)
    remarks.notes.append(msg("Unpacked {name} from the archive.", name=quoted(chosen)))
    data = read_member(archive, chosen)
    return Content(data, format_of(data), overrides, remarks)
