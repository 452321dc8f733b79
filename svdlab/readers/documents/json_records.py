"""JSON Lines, or a JSON list, as a table with a column for each field."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell

# Prose may open with a bracket too, but not with a quoted name or a record after it.
_START = re.compile(r'\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:|\s*\[\s*"(\\.|[^"\\])*"\s*,')
_ASIDE = re.compile(r"\s*(#|//|```)")
_DEEPEST = 3


def is_json(lines: list[str]) -> bool:
    return bool(_START.match("".join(line[:2000] for line in _bare(lines[:50]))))


def json_grid(lines: list[str], remarks: Remarks) -> Grid:
    items = _items(_bare(lines))
    limits.DOCUMENTS.check(len(items))
    records = [dict(_fields(item, "", 0)) for item in items]
    names = list(dict.fromkeys(name for record in records for name in record))
    limits.check_shape(len(records), len(names))
    remarks.notes.append(msg("Read as JSON, with a row for each record."))
    rows = [names, *([record.get(name, "") for name in names] for record in records)]
    # JSON can spell half a character, which no file could be written with.
    joined = [JOINER.join(map(plain_cell, row)).encode(errors="replace").decode() for row in rows]
    known = {"skip_rows": 0, "header_rows": 1, "skip_footer": 0, "decimal": "."}
    return Grid(joined, np.arange(len(joined)), known=known)


def _bare(lines: list[str]) -> list[str]:
    """With comments and code fences blanked, so that the other lines keep their numbers."""
    return ["" if _ASIDE.match(line) else line for line in lines]


def _items(lines: list[str]) -> list[Any]:
    filled = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    first = filled[0][1].strip()
    if len(filled) > 1 and first.startswith("{") and first.endswith("}"):
        return [_parsed(line, number) for number, line in filled]
    whole = _parsed("\n".join(lines), 1)
    # An export may wrap its list, as in {"count": 2, "answers": [...]}.
    candidates = whole.values() if isinstance(whole, dict) else [whole]
    return max((x for x in candidates if isinstance(x, list)), key=len, default=[whole])


def _parsed(text: str, first_line: int) -> Any:
    try:
        return json.loads(text, parse_int=str, parse_float=str, strict=False)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            msg(
                "Line {n} is not valid JSON. Correct it, or export the file again.",
                n=first_line + getattr(error, "lineno", 1) - 1,
            )
        ) from None


def _fields(value: Any, name: str, depth: int) -> Iterator[tuple[str, str]]:
    """A nested field is named by its path, as in user.city."""
    if isinstance(value, dict) and depth < _DEEPEST:
        for key, inner in value.items():
            yield from _fields(inner, f"{name}.{key}" if name else key[:200], depth + 1)
    else:
        items = value if isinstance(value, list) else [value]
        yield name[:200] or "text", ", ".join(str(x) for x in items if isinstance(x, str | bool))
