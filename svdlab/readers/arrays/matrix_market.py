"""Matrix Market, as coordinates or as an array."""

import io
import re
from typing import Any

from svdcore import InputError
from svdcore.messages import msg
from svdlab.readers.arrays.stored import check_dense, check_sparse
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content

_PREFACE = re.compile(rb"(?:[ \t]*(?:%[^\n]*)?\n)*+")
_ODD_LINE = re.compile(rb"(?im)^[-+.\de \t]*+(?!%|nan|inf)[^\n]")
_PLAIN_BYTES = b"0123456789+-.eE \t\n"


def read_matrix_market(content: Content, keep_sparse: bool) -> Any:
    try:
        return _read(_normalised(content.data), content, keep_sparse)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError) as error:
        raise damaged("Matrix Market", error) from None


def _normalised(data: bytes) -> bytes:
    """A large file that is in order is not copied."""
    if not data.startswith(b"%%MatrixMarket"):  # some collections write one %
        data = b"%%MatrixMarket" + data[data.lower().index(b"matrixmarket") + 12 :]
    data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\0", b"?")
    # scipy's parser reads past the end of a last line that has no line feed.
    return data if data.endswith(b"\n") else data + b"\n"


def _read(data: bytes, content: Content, keep_sparse: bool) -> Any:
    import scipy.io

    rows, columns, entries, layout, field, symmetry = scipy.io.mminfo(io.BytesIO(data))
    if symmetry != "general" and rows != columns:
        raise ValueError(f"{symmetry}, {rows}×{columns}")
    if layout == "array":
        check_dense((rows, columns))
    else:
        # One triangle of a symmetric matrix stands for both.
        stored = entries if symmetry == "general" else max(2 * entries - rows, entries)
        check_sparse((rows, columns), stored, keep_sparse)
        if entries > len(data):
            raise InputError(
                msg(
                    "This Matrix Market file is cut off: it declares {entries:,} entries. Save it "
                    "again.",
                    entries=entries,
                )
            )
    _check_plain(data)
    kind = f"{layout}, {field}, {symmetry}"  # the banner's own words
    content.remarks.notes.append(msg("Format: Matrix Market ({kind}).", kind=kind))
    return scipy.io.mmread(io.BytesIO(data), spmatrix=False)


def _check_plain(data: bytes) -> None:
    """scipy stops at the first odd character of a number, and would read 7,5 as 7."""
    preface = next(_PREFACE.finditer(data))[0]
    if len(data.translate(None, _PLAIN_BYTES)) == len(preface.translate(None, _PLAIN_BYTES)):
        return
    if odd := _ODD_LINE.search(data):
        raise InputError(
            msg(
                "This Matrix Market file is damaged: line {n} holds something other than plain "
                "numbers. Correct that line.",
                n=data.count(b"\n", 0, odd.start()) + 1,
            )
        )
