"""What a file is, told from its content and never from its name."""

import io
import re
import zipfile
from enum import Enum, auto

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits


class Format(Enum):
    TEXT = auto()
    WORKBOOK = auto()
    PARQUET = auto()
    NPY = auto()
    NPZ = auto()
    MAT = auto()
    MATRIX_MARKET = auto()
    SPSS = auto()
    STATA = auto()
    GZIP = auto()
    BZIP2 = auto()
    XZ = auto()
    ZIP = auto()
    WORD_PROCESSOR = auto()
    SLIDES = auto()
    PDF = auto()
    PICTURE = auto()
    HDF5 = auto()
    OTHER_ARCHIVE = auto()


ARRAY_FORMATS = (Format.NPY, Format.NPZ, Format.MAT, Format.MATRIX_MARKET)
_SIGNATURES = {
    rb"\x93NUMPY": Format.NPY,
    rb"\x89HDF|MATLAB 7\.3 MAT": Format.HDF5,
    rb".{124}(\x00\x01IM|\x01\x00MI)": Format.MAT,
    rb"(\xef\xbb\xbf)?\s*%%?(?i:MatrixMarket)\s": Format.MATRIX_MARKET,
    rb"PAR1[\x00-\x08\x15-\x1f]": Format.PARQUET,
    rb"\$FL[23]@\(#\)": Format.SPSS,
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": Format.STATA,
    rb"\x1f\x8b": Format.GZIP,
    rb"BZh[1-9]1AY&SY": Format.BZIP2,
    rb"\xfd7zXZ": Format.XZ,
    rb"PK\x03\x04|PK\x05\x06": Format.ZIP,
    rb"\xd0\xcf\x11\xe0": Format.WORKBOOK,
    rb"%PDF": Format.PDF,
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|\x00\x00..ftyp": Format.PICTURE,
    rb"7z\xbc\xaf|Rar!\x1a|.{257}ustar(\x00|  \x00)": Format.OTHER_ARCHIVE,
}
# Office files are zip archives, each with a part that the others lack.
_OFFICE_PARTS = {"xl": Format.WORKBOOK, "word": Format.WORD_PROCESSOR, "ppt": Format.SLIDES}
_OPEN_DOCUMENTS = {b".text": Format.WORD_PROCESSOR, b".presentation": Format.SLIDES}
_CLUTTER = re.compile(r"(?i)(.*/)?(__MACOSX/.*|\.[^/]*|thumbs\.db|desktop\.ini|)")
_REFUSALS = {
    Format.WORD_PROCESSOR: msg(
        "This is a Word or other word-processor document. Copy its table or text and paste it, "
        "or save it as CSV or plain text."
    ),
    Format.SLIDES: msg("This is a presentation. Copy its table or text and paste it."),
    Format.PDF: msg("This is a PDF, whatever its name says. Export its content as CSV or text."),
    Format.PICTURE: msg("This is a picture. Open it on the Image page."),
    Format.HDF5: msg(
        "This is an HDF5 file, such as .h5 or MATLAB's version 7.3. Save the matrix as .npy, "
        "Matrix Market or CSV, or in MATLAB with save(…, '-v7')."
    ),
    Format.OTHER_ARCHIVE: msg("This is a tar, 7z or RAR archive. Unpack it, and use a file in it."),
}


def format_of(data: bytes) -> Format:
    matches = (kind for start, kind in _SIGNATURES.items() if re.match(start, data[:512], re.S))
    kind = next(matches, Format.TEXT)
    if kind is Format.WORKBOOK and _is_old_word_file(data):
        return Format.WORD_PROCESSOR
    return _format_of_zip(open_zip(data)) if kind is Format.ZIP else kind


def refusal(kind: Format) -> InputError:
    """Why a file of this format is of no use where a table or text is needed."""
    return InputError(
        _REFUSALS.get(kind)
        or msg("This file holds no table or text that can be used here. Save it as CSV.")
    )


def open_zip(data: bytes) -> zipfile.ZipFile:
    """Members are read no further than their declared size, so the declared sum is a bound."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (zipfile.BadZipFile, ValueError, NotImplementedError, OverflowError):
        raise damaged_archive() from None
    size = sum(member.file_size for member in archive.infolist())
    limits.UNPACKED.check(size / limits.MB, msg("The file is too large once unpacked."))
    return archive


def read_member(archive: zipfile.ZipFile, name: str, most: int | None = None) -> bytes:
    try:
        with archive.open(name) as member:
            return member.read(most or archive.getinfo(name).file_size + 1)
    except Exception:  # each method of compression has errors of its own
        raise damaged_archive() from None


def files_in(archive: zipfile.ZipFile) -> list[str]:
    """The members' names, less folders and what operating systems slip in."""
    return [name for name in archive.namelist() if not _CLUTTER.fullmatch(name)]


def damaged_archive() -> InputError:
    return InputError(
        msg(
            "This archive or workbook is damaged, cut off or protected by a password. Download "
            "or save it again."
        )
    )


def damaged(kind: str) -> InputError:
    """`kind` is a format's name, the same in every language. No library's own words are shown."""
    return InputError(msg("This {kind} file is damaged or cut off. Save it again.", kind=kind))


def _is_old_word_file(data: bytes) -> bool:
    """A workbook may have a document embedded, so it must also lack a workbook's stream."""
    return "WordDocument".encode("utf-16-le") in data and "Workbook".encode("utf-16-le") not in data


def _format_of_zip(archive: zipfile.ZipFile) -> Format:
    names = files_in(archive)
    if "[Content_Types].xml" in names:
        folders = (name.partition("/")[0] for name in names)
        return next(filter(None, map(_OFFICE_PARTS.get, folders)), Format.WORKBOOK)
    if "mimetype" in names and "content.xml" in names:
        declared = read_member(archive, "mimetype", 100)
        return next((x for end, x in _OPEN_DOCUMENTS.items() if end in declared), Format.WORKBOOK)
    return Format.NPZ if names and all(name.endswith(".npy") for name in names) else Format.ZIP
