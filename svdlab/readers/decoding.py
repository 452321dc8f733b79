"""Bytes to lines of text."""

import codecs
import io
import re
from itertools import islice

import chardet

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.readers.formats import Format, refusal
from svdlab.readers.packing import Content
from svdlab.wording import quoted

_DETECTED = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp", "cp1252"]
# Any bytes pass for Windows-1252, and Chinese or Korean text passes for EUC-JP.
_GUESSES = ("cp1252", "euc_jp", "euc_jis_2004")
_CELL = re.compile(r'[^,;\t|"]+')
_SPARE_LINES = 1000  # for titles, comments and footnotes


def decode_lines(content: Content, rows: limits.Limit = limits.SIDE) -> list[str]:
    """The lines, without their line ends. `rows` is the limit on what a line stands for."""
    if content.format is not Format.TEXT:
        raise refusal(content.format)
    name, shown = encoding_of(content)
    # There is room for a blank line after every row.
    most = 2 * max(rows.value, limits.SIDE.value) + _SPARE_LINES
    try:
        stream = io.TextIOWrapper(io.BytesIO(content.data), name)
        lines = [line.rstrip("\n") for line in islice(stream, most)]
    except LookupError:
        raise InputError(
            msg("There is no encoding {name}. Try utf-8 or cp932.", name=quoted(name))
        ) from None
    except ValueError:
        raise InputError(
            msg("The file is not {name} text. Choose its encoding.", name=quoted(name))
        ) from None
    if len(lines) == most:
        rows.check(most, msg("The file has {lines:,} lines or more.", lines=most))
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    if not any(map(str.strip, lines)):
        raise InputError(msg("The file is empty. Check that it was saved or exported completely."))
    content.remarks.notes.append(msg("Encoding: {name}.", name=shown))
    if not content.overrides.encoding and codecs.lookup(name).name in _GUESSES:
        content.remarks.doubts += _guess_shown(lines, shown)
    return lines


def _guess_shown(lines: list[str], encoding: str) -> list[Advice]:
    """With the first cell that the guess decides, since only its reader can tell if it is right."""
    line = next((line for line in lines if not line.isascii()), "")
    if not (label := next((cell for cell in _CELL.findall(line) if not cell.isascii()), "")):
        return []
    doubt = msg(
        "The encoding was guessed as {encoding}, which gives {label}. If that looks wrong, "
        "choose the encoding.",
        encoding=encoding,
        label=quoted(label, 30),
    )
    return [Advice("guessed-encoding", doubt)]


def encoding_of(content: Content) -> tuple[str, str]:
    """Its name for Python, and for the user."""
    if name := content.overrides.encoding:
        return name, quoted(name)
    # Any byte may decide the encoding, except in ASCII, where a long search finds nothing new.
    reach = 2000 if (is_ascii := content.data.isascii()) else len(content.data)
    name = chardet.detect(content.data, max_bytes=reach, include_encodings=_DETECTED)["encoding"]
    if name is None:
        raise InputError(
            msg("This file holds binary data, not text. Save it as CSV, or choose its encoding.")
        )
    return name, "ASCII" if is_ascii else quoted(name)
