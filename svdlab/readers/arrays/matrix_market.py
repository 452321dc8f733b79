"""Matrix Market, as coordinates or as an array."""

import io
import re
from typing import Any

from svdcore import InputError
from svdcore.messages import msg, plural
from svdlab.advice import Advice
from svdlab.readers.arrays.stored import check_dense, check_sparse
from svdlab.readers.formats import damaged
from svdlab.readers.packing import Content

_PREFACE = re.compile(rb"(?:[ \t]*(?:%[^\n]*)?\n)*+[^\n]*\n")  # up to the line of sizes
_NUMBER = rb"(?:[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?+\d++)?+|[-+]?+(?:nan|inf(?:inity)?))"
_BLANK_LINE = re.compile(rb"(?m)^[ \t]*+$")
_NUMBER_BYTES = b"0123456789+-.eE"
_VALUES_BY_FIELD = {"pattern": 0, "complex": 2}


def read_matrix_market(content: Content, keep_sparse: bool) -> Any:
    try:
        return _read(_normalised(content.data), content, keep_sparse)
    except InputError:
        raise
    except (ValueError, OverflowError, RuntimeError):
        raise damaged("Matrix Market") from None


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
    start = next(_PREFACE.finditer(data)).end()
    width = _VALUES_BY_FIELD.get(field, 1) + (0 if layout == "array" else 2)
    declared = _array_entries(rows, columns, symmetry) if layout == "array" else entries
    if (found := _count_entries(data, start, width)) != declared:
        raise InputError(
            msg(
                "This Matrix Market file is cut off or damaged: it declares {declared:,} entries, "
                "and holds {found:,}. Save it again.",
                declared=declared,
                found=found,
            )
        )
    kind = f"{layout}, {field}, {symmetry}"  # the banner's own words
    content.remarks.notes.append(msg("Format: Matrix Market ({kind}).", kind=kind))
    # scipy would cut 0.5 to 0, and 1e3 to 1.
    if "integer" in field and any(data.find(mark, start) >= 0 for mark in b".eEnN"):
        data = re.sub(rb"(?i)(unsigned-)?integer", b"real", data, count=1)
        doubt = msg("The banner says integer, but some values are not. All were read as written.")
        content.remarks.doubts.append(Advice("integer-banner", doubt))
    matrix = scipy.io.mmread(io.BytesIO(data), spmatrix=False)
    if layout == "array":
        return matrix
    summed = matrix.tocsr()
    if summed.nnz < matrix.nnz:
        content.remarks.doubts.append(_repeats(symmetry))
    return summed


def _array_entries(rows: int, columns: int, symmetry: str) -> int:
    if symmetry == "general":
        return rows * columns
    below_diagonal = rows * (rows - 1) // 2
    return below_diagonal if symmetry == "skew-symmetric" else below_diagonal + rows


def _count_entries(data: bytes, start: int, width: int) -> int:
    """Each is a line of `width` numbers. scipy would drop any more, and would read 7,5 as 7."""
    gaps = data.translate(None, _NUMBER_BYTES)[len(data[:start].translate(None, _NUMBER_BYTES)) :]
    lines = gaps.count(b"\n")
    # As most programs write it. One number to a line leaves no gap to tell it from a blank line.
    if gaps == (b" " * (width - 1) + b"\n") * lines and (width > 1 or b"\n\n" not in data):
        return lines
    entry = rb"%b(?:[ \t]++%b){%d}" % (_NUMBER, _NUMBER, width - 1)
    if odd := re.compile(rb"(?im)^(?![ \t]*+(?:%b)?[ \t]*+$)" % entry).search(data, start):
        raise InputError(
            plural(
                "This Matrix Market file is damaged: line {n} is not {count} plain number. "
                "Correct that line.",
                "This Matrix Market file is damaged: line {n} is not {count} plain numbers. "
                "Correct that line.",
                width,
                n=data.count(b"\n", 0, odd.start()) + 1,
            )
        )
    return lines + 1 - len(_BLANK_LINE.findall(data, start))


def _repeats(symmetry: str) -> Advice:
    if symmetry == "general":
        doubt = msg("Some cells are listed more than once, and their values were added up.")
    else:
        doubt = msg(
            "Some cells are listed more than once, and their values were added up. A symmetric "
            "file lists one triangle only: if this one has both, write general in its banner."
        )
    return Advice("repeated-entries", doubt)
