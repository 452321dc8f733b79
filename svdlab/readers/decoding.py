"""Bytes to lines of text."""

import io
from itertools import islice

import chardet

from svdcore import InputError
from svdlab import limits
from svdlab.readers.options import Remarks
from svdlab.wording import quoted

_DETECTED = ["utf-8", "utf-8-sig", "utf-16", "cp932", "cp1252"]


def decode_lines(data: bytes, encoding: str | None, remarks: Remarks) -> list[str]:
    """The lines, without their line ends, whichever kind those are."""
    if data.startswith(b"%PDF"):
        raise InputError(
            "This is a PDF, whatever its name says. Export its content as CSV or text."
        )
    # Any byte may decide the encoding, except in ASCII, where a long search finds nothing new.
    reach = 2000 if (is_ascii := data.isascii()) else len(data)
    name = (
        encoding or chardet.detect(data, max_bytes=reach, include_encodings=_DETECTED)["encoding"]
    )
    if name is None:
        raise InputError(
            "This file holds binary data, not text. Unpack it if it is an archive, save it as "
            "CSV, or choose its encoding."
        )
    most = 2 * limits.SIDE.value  # room for a blank line after every row
    try:
        lines = [
            line.rstrip("\n") for line in islice(io.TextIOWrapper(io.BytesIO(data), name), most)
        ]
    except LookupError:
        raise InputError(f"There is no encoding {quoted(name)}. Try utf-8 or cp932.") from None
    except ValueError:
        raise InputError(f"The file is not {quoted(name)} text. Choose its encoding.") from None
    if len(lines) == most:
        limits.SIDE.check(most)
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    if not any(map(str.strip, lines)):
        raise InputError("The file is empty. Check that it was saved or exported completely.")
    remarks.notes.append(f"Encoding: {'ASCII' if is_ascii and not encoding else quoted(name)}.")
    return lines
