"""A document for each file: of several uploads, or of a zip."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.decoding import decode_lines
from svdlab.readers.documents.corpus import Corpus
from svdlab.readers.documents.lines import text_lines
from svdlab.readers.formats import Format, files_in, format_of, open_zip, read_member
from svdlab.readers.options import Overrides
from svdlab.readers.packing import Content, unpack
from svdlab.readers.remarks import Remarks
from svdlab.wording import quoted

NamedBytes = tuple[str, bytes]

TABLE_NAME = re.compile(r"(?i).*\.([ct]sv|xlsx?|ods|parquet|jsonl?|ndjson)(\.(gz|bz2|xz|zip))?")
_TEXT_NAME = re.compile(r"(?i).*\.(txt|text|md|rst|docx|\d+)|(.*/)?[^./]+")
_PAPERWORK = re.compile(r"(?i)(.*/)?((readme|licen[cs]e)(\.\w+)?|~\$.*)")
_UTF8_NAME = 0x800


def is_zip_of_texts(data: bytes) -> bool:
    """Rather than of a table, perhaps with a note or two beside it."""
    if format_of(data) is not Format.ZIP:
        return False
    archive = open_zip(data)
    tables = list(filter(TABLE_NAME.fullmatch, files_in(archive)))
    return len(_text_members(archive)) > max(1, 2 * len(tables))


def from_files(files: Sequence[NamedBytes], overrides: Overrides) -> Corpus:
    remarks = Remarks([msg("Layout: a document per file.")])
    names, texts, empty, size, characters = [], [], [], 0, 0
    for name, data in _members(files, remarks):
        text, unpacked = _text_of(name, data, overrides, remarks) if data.strip() else ("", 0)
        size, characters = size + unpacked, characters + len(text)
        limits.UNPACKED.check(size / limits.MB)
        limits.TEXT.check(characters)
        if text:
            names.append(name)
            texts.append(text)
        else:
            empty.append(name)
    if empty:
        remarks.notes.append(msg("Left out as empty: {names}.", names=listed(map(quoted, empty))))
    if table := next(filter(TABLE_NAME.fullmatch, names), None):
        remarks.doubts.append(
            Advice(
                "table-as-document",
                msg(
                    "The table {name} was read as one document. For a document per row, upload it "
                    "alone.",
                    name=quoted(table),
                ),
            )
        )
    remarks.doubts[:] = dict.fromkeys(remarks.doubts)
    # Folders often sort the files into kinds, which can then be set against the groups.
    folders = [PurePosixPath(name).parent.name for name in names]
    return Corpus(names, texts, remarks, {"folder": folders} if len(set(folders)) > 1 else {})


def _members(files: Sequence[NamedBytes], remarks: Remarks) -> Iterator[NamedBytes]:
    for name, data in files:
        if not is_zip_of_texts(data):
            yield name, data
            continue
        archive = open_zip(data)
        members, shown = _text_members(archive), _shown_names(archive)
        limits.DOCUMENTS.check(len(members))
        if others := sorted(set(files_in(archive)) - set(members)):
            remarks.doubts.append(
                Advice(
                    "archive-members-left-out",
                    msg(
                        "Only the text and Word files of the archive were read. Left out: {names}.",
                        names=listed(quoted(shown[other]) for other in others),
                    ),
                )
            )
        yield from ((shown[member], read_member(archive, member)) for member in members)


def _text_members(archive: zipfile.ZipFile) -> list[str]:
    return [x for x in files_in(archive) if _TEXT_NAME.fullmatch(x) and not _PAPERWORK.fullmatch(x)]


def _shown_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """Windows and macOS write names in an encoding of their own, which zipfile takes for cp437."""
    shown = {name: name for name in archive.namelist()}
    unmarked = [x.filename for x in archive.infolist() if not x.flag_bits & _UTF8_NAME]
    if not (listing := "\n".join(unmarked)).isascii():
        content = Content(listing.encode("cp437", "replace"), Format.TEXT, Overrides(), Remarks())
        shown |= zip(unmarked, decode_lines(content), strict=False)
    return shown


def _text_of(name: str, data: bytes, overrides: Overrides, remarks: Remarks) -> tuple[str, int]:
    """The text, and how many bytes were unpacked for it."""
    try:
        content = unpack(data, overrides)
        text = "\n".join(text_lines(content)).strip()
    except InputError as error:
        where = msg("{name} could not be read.", name=quoted(name))
        raise InputError(sentences(where, message_of(error))) from None
    remarks.doubts += content.remarks.doubts
    if content.format is Format.WORD_PROCESSOR:
        return text, sum(part.file_size for part in open_zip(content.data).infolist())
    return text, len(content.data)
