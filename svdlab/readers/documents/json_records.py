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
_NAME = re.compile(r"(?i).*\.(jsonl?|ndjson)(\.\w+)?")
_ASIDE = re.compile(r"\s*(#|//|```)")
_DEEPEST = 3


def is_json(name: str, lines: list[str]) -> bool:
    """Lines in quotes or brackets are JSON only if the file's name says so too."""
    start = "".join(line[:2000] for line in _bare(lines[:50])).lstrip()
    return bool(_START.match(start) or (_NAME.fullmatch(name) and start.startswith(('"', "["))))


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
    if len(filled) > 1 and first[0] + first[-1] in ("{}", "[]", '""') and len(first) > 1:
        return [_parsed(line, number) for number, line in filled]
    whole = _parsed("\n".join(lines), 1)
    return whole if isinstance(whole, list) else _unwrapped(whole)


def _unwrapped(whole: Any) -> list[Any]:
    """Records by their ids, columns by their names, or a list as in {"n": 2, "rows": [...]}."""
    if not isinstance(whole, dict):
        return [whole]
    lists = {name: dict(enumerate(x)) for name, x in whole.items() if isinstance(x, list)}
    inner = lists or {name: x for name, x in whole.items() if isinstance(x, dict)}
    longest = max(inner.values(), key=len, default={})
    columns = {name: part for name, part in inner.items() if part.keys() == longest.keys()}
    if not lists and len(inner) > len(longest):  # a table has more records than fields
        return list(whole.values())
    if len(columns) > 1:
        return [{name: part[row] for name, part in columns.items()} for row in longest]
    return list(longest.values()) or [whole]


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
