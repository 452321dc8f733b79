"""The decisions that a user may take over from the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from svdcore import InputError
from svdcore.messages import listed, msg, sentences
from svdlab.roles.profile import LABEL_MARK
from svdlab.wording import quoted

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " ", "::": "::"}
_COUNTS = ("skip_rows", "skip_footer", "header_rows", "label_columns")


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

    def with_defaults(self, defaults: Mapping[str, Any]) -> "Overrides":
        return replace(self, **{n: x for n, x in defaults.items() if getattr(self, n) is None})


def parse_overrides(given: Mapping[str, Any]) -> Overrides:
    chosen = {name: value for name, value in given.items() if value is not None}
    for name, value in chosen.items():
        _check(name, value)
    if "separator" in chosen:
        chosen["separator"] = _separator(str(chosen["separator"]))
    if "decimal" in chosen:
        chosen["decimal"] = _decimal_mark(str(chosen["decimal"]))
    if isinstance(chosen.get("columns"), str | int):
        chosen["columns"] = [chosen["columns"]]
    return Overrides(**chosen)


def _check(name: str, value: object) -> None:
    known = [option.name for option in fields(Overrides)]
    if name not in known:
        raise InputError(
            msg(
                "There is no option {name}. Use one of: {known}.",
                name=quoted(name),
                known=listed(known, len(known)),
            )
        )
    given = {"name": name, "value": quoted(value)}
    if name in _COUNTS and not (isinstance(value, int) and value >= 0):
        raise InputError(msg("{name} is {value}, but must be a whole number from 0.", **given))
    if name == "missing_code" and not isinstance(value, int | float):
        raise InputError(msg("{name} is {value}, but must be a number.", **given))


def _separator(name: str) -> str:
    mark = {**SEPARATORS, "\\t": "\t"}.get(name, name)
    if mark != "::" and (len(mark) != 1 or mark in '"\r\n' or mark.isalnum()):
        raise InputError(
            msg(
                "The separator {name} is not one punctuation mark, nor one of: {known}.",
                name=quoted(name),
                known=listed(SEPARATORS),
            )
        )
    return mark


def _decimal_mark(name: str) -> str:
    mark = {"point": ".", "comma": ","}.get(name, name)
    if mark not in (".", ","):
        raise InputError(msg("The decimal mark {name} must be point or comma.", name=quoted(name)))
    return mark


def find_column(wanted: str | int, names: Sequence[str]) -> int:
    """The index of a column given by its name, or by its number from 1."""
    return _find(wanted, names, msg("There is no column {name}.", name=quoted(wanted)))


def find_sheet(wanted: str | int, names: Sequence[str]) -> int:
    return _find(wanted, names, msg("There is no sheet {name}.", name=quoted(wanted)))


def _find(wanted: str | int, names: Sequence[str], absence: str) -> int:
    if isinstance(wanted, str) and wanted in names:
        return names.index(wanted)
    labelled = [
        place for place, name in enumerate(names) if name.startswith(f"{wanted}{LABEL_MARK}")
    ]
    if len(labelled) == 1:
        return labelled[0]
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    advice = msg(
        "Give a number from 1 to {last}, or a name such as {name}.",
        last=len(names),
        name=quoted(names[0]),
    )
    raise InputError(sentences(absence, advice))
