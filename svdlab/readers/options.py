"""The decisions a user may take over from the reader, and the record of those it took."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from svdcore import InputError
from svdlab.wording import quoted

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " ", "::": "::"}


@dataclass(frozen=True)
class Overrides:
    """None leaves a decision to the reader. Sheets and columns are named, or counted from 1."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: str | int | None = None
    skip_rows: int | None = None
    skip_footer: int | None = None
    header_rows: int | None = None
    label_columns: int | None = None
    missing_code: float | None = None
    columns: Sequence[str | int] | None = None


def parse_overrides(given: Mapping[str, Any]) -> Overrides:
    known = [option.name for option in fields(Overrides)]
    chosen = {name: value for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        if name not in known:
            raise InputError(f"There is no option {quoted(name)}. Use one of: {', '.join(known)}.")
        is_count = name in ("skip_rows", "skip_footer", "header_rows", "label_columns")
        if is_count and not (isinstance(value, int) and value >= 0):
            raise InputError(f"{name} is {quoted(value)}, but must be a whole number from 0.")
    if not isinstance(chosen.get("missing_code", 0), int | float):
        raise InputError(f"missing_code is {quoted(chosen['missing_code'])}, but must be a number.")
    if "separator" in chosen:
        name = str(chosen["separator"])
        chosen["separator"] = mark = {**SEPARATORS, "\\t": "\t"}.get(name, name)
        if mark != "::" and (len(mark) != 1 or mark in '"\r\n' or mark.isalnum()):
            raise InputError(
                f"The separator {quoted(name)} is not one punctuation mark, nor one of: "
                f"{', '.join(SEPARATORS)}."
            )
    if "decimal" in chosen:
        chosen["decimal"] = {"point": ".", "comma": ","}.get(chosen["decimal"], chosen["decimal"])
        if chosen["decimal"] not in (".", ","):
            raise InputError(
                f"The decimal mark {quoted(chosen['decimal'])} must be point or comma."
            )
    if isinstance(chosen.get("columns"), str | int):
        chosen["columns"] = [chosen["columns"]]
    return Overrides(**chosen)


def find_named(wanted: str | int, names: Sequence[str], kind: str) -> int:
    """The index of a sheet or column given by its name, or by its number from 1."""
    if isinstance(wanted, str) and wanted in names:
        return names.index(wanted)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    raise InputError(
        f"There is no {kind} {quoted(wanted)}. Give a number from 1 to {len(names)}, or a name "
        f"such as {quoted(names[0])}."
    )


@dataclass
class Remarks:
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
