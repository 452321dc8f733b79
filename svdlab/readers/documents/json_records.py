"""JSON Lines, or a JSON list, as a table with a column for each field."""

import json
import re
from collections import Counter
from typing import Any

import numpy as np

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.readers.remarks import Remarks
from svdlab.readers.tables.grid import JOINER, Grid, plain_cell
from svdlab.wording import quoted

# Prose may open with a bracket too, but not with a quoted name or a record after it.
_START = re.compile(r'\s*(\[\s*)?\{\s*"(\\.|[^"\\])*"\s*:|\s*\[\s*"(\\.|[^"\\])*"\s*,')
_NAME = re.compile(r"(?i).*\.(jsonl?|ndjson)(\.\w+)?")
_ASIDE = re.compile(r"\s*(#|//|```)")
_DEEPEST = 8
# Shorter entries of a list are tags, and no documents.
_SHORTEST_DOCUMENT = 20

# Fields by their paths, as in user.city. A value is a text or a list.
Record = dict[str, Any]


def is_json(name: str, lines: list[str]) -> bool:
    """Lines in quotes or brackets are JSON only if the file's name says so too."""
    start = "".join(line[:2000] for line in _bare(lines[:50])).lstrip()
    return bool(_START.match(start) or (_NAME.fullmatch(name) and start.startswith(('"', "["))))


def json_grid(lines: list[str], remarks: Remarks) -> Grid:
    items = _items(_bare(lines))
    limits.DOCUMENTS.check(len(items))
    nested = [_flattened(item, "", 0) for item in items]
    for _ in range(_DEEPEST):
        if not (path := _list_of_documents(nested)):
            break
        remarks.notes.append(msg("Each entry of the list {name} is a record.", name=quoted(path)))
        limits.DOCUMENTS.check(sum(len(_entries(record, path)) for record in nested))
        nested = [row for record in nested for row in _rows_for_entries(record, path)]
    records = [_cells(record) for record in nested]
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


def _flattened(value: Any, path: str, depth: int) -> Record:
    if not isinstance(value, dict):
        return {path or "text": value}
    record: Record = {}
    for key, inner in value.items() if depth < _DEEPEST else ():
        record |= _flattened(inner, (f"{path}.{key}" if path else key)[:200], depth + 1)
    return record


def _entries(record: Record, path: str) -> list[Any]:
    value = record.get(path)
    return value if isinstance(value, list) else [] if value is None else [value]


def _list_of_documents(records: list[Record]) -> str | None:
    """The list that holds more text than any other field, if its entries are long enough."""
    sizes: Counter[str] = Counter()
    entries: Counter[str] = Counter()
    seen = set()
    for record in records:
        for path, value in record.items():
            # A field that the entries of one list share counts once.
            if id(value) not in seen:
                seen.add(id(value))
                sizes[path] += max(map(len, _cells({path: value}).values()), default=0)
                entries[path] += len(value) if isinstance(value, list) else 0
    path = max(sizes, key=sizes.__getitem__, default="")
    return path if entries[path] and sizes[path] >= _SHORTEST_DOCUMENT * entries[path] else None


def _rows_for_entries(record: Record, path: str) -> list[Record]:
    """Each with the other fields of the record."""
    shared = {name: value for name, value in record.items() if name != path}
    return [shared | _flattened(entry, path, 0) for entry in _entries(record, path)]


def _cells(record: Record, depth: int = 0) -> dict[str, str]:
    """The entries of a list are joined, field by field."""
    pieces: dict[str, list[str]] = {}
    for path, value in record.items():
        if not isinstance(value, list):
            pieces[path] = [str(value)] if isinstance(value, str | bool) else []
            continue
        for entry in value if depth < _DEEPEST else ():
            for name, cell in _cells(_flattened(entry, path, 0), depth + 1).items():
                pieces.setdefault(name, []).append(cell)
    return {name: ", ".join(filter(None, texts)) for name, texts in pieces.items()}
