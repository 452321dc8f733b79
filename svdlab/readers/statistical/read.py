"""An SPSS or Stata file as a typed frame."""

import math
import os
import pickle
import subprocess
import sys
from collections import Counter
from collections.abc import Mapping
from typing import Any

import pandas as pd

from svdcore import InputError
from svdcore.messages import listed, msg, plural
from svdlab import limits
from svdlab.readers.expansion import Expansion
from svdlab.readers.formats import Format, damaged
from svdlab.readers.packing import Content
from svdlab.readers.remarks import Remarks
from svdlab.readers.statistical import worker
from svdlab.roles.profile import LABEL_MARK
from svdlab.roles.scales import is_no_answer
from svdlab.wording import number, quoted

_KINDS = {Format.SPSS: ("sav", "SPSS"), Format.STATA: ("dta", "Stata")}
_SECONDS = 120  # several times what a file at the default limits takes
_START_BYTES, _BYTES_PER_CELL = 500 * limits.MB, 80  # for the interpreter, and a float in a list
_FEWEST_IN_BATTERY = 3  # questions that share their answers are a scale
_FEWEST_POINTS = 4  # fewer ordered answers are better taken as classes

Labels = Mapping[Any, str]


def read_statistical(content: Content, row_limit: limits.Limit) -> pd.DataFrame:
    columns, described = _read_apart(content, row_limit)
    content.remarks.notes.append(msg("Format: {kind}.", kind=_KINDS[content.format][1]))
    if declared := [*described["missing_ranges"], *described["missing_user_values"]]:
        names = listed(map(quoted, declared), 4)
        note = msg(
            "Values that the file declares missing count as missing in {names}.", names=names
        )
        content.remarks.notes.append(note)
    frame = pd.DataFrame(columns).infer_objects()
    _apply_value_labels(frame, described, content.remarks)
    return frame.rename(
        columns={
            name: f"{name}{LABEL_MARK}{label}"
            for name, label in described["column_names_to_labels"].items()
            if label and label.strip() not in ("", name)
        }
    )


def _read_apart(content: Content, row_limit: limits.Limit) -> tuple[Any, dict[str, Any]]:
    suffix, kind = _KINDS[content.format]
    memory = _START_BYTES + _BYTES_PER_CELL * limits.CELLS.value + limits.UNPACKED.value * limits.MB
    bounds = map(str, (limits.CELLS.value, row_limit.value, memory))
    try:
        done = subprocess.run(
            [sys.executable, "-P", worker.__file__, suffix, *bounds],
            input=content.data,
            capture_output=True,
            timeout=_SECONDS,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise damaged(kind) from None
    if done.returncode == worker.OUT_OF_MEMORY:
        raise InputError(msg("The file is too large once unpacked."))
    if done.returncode:
        raise damaged(kind)
    columns, described = pickle.loads(done.stdout)
    width = described["number_columns"]
    rows = max(map(len, columns.values())) if columns else described["number_rows"] or 0
    context = msg("The table is {rows:,}×{columns:,}.", rows=rows, columns=width)
    row_limit.check(rows, context)
    limits.CELLS.check(rows * width, context)
    if not (rows and width):
        raise InputError(msg("The file is empty. Check that it was saved or exported completely."))
    _check_text(columns, described["readstat_variable_types"])
    return columns, described


def _check_text(columns: Mapping[str, list[Any]], types: Mapping[str, str]) -> None:
    expansion = Expansion()
    for name in (name for name, kind in types.items() if kind == "string"):
        for length, copies in Counter(len(text or "") for text in columns[name]).items():
            expansion.add(length, copies)
    expansion.check()


def _apply_value_labels(frame: pd.DataFrame, described: dict[str, Any], remarks: Remarks) -> None:
    """Codes for classes become their labels. The points of a scale stay numbers."""
    labelled: dict[str, Labels] = described["variable_value_labels"]
    sharing = Counter(tuple(labels.items()) for labels in labelled.values())
    scales: dict[tuple[tuple[Any, str], ...], list[str]] = {}
    unanswered: dict[str, None] = {}
    for name, labels in labelled.items():
        codes, measure = sorted(frame[name].dropna().unique()), described["variable_measure"][name]
        is_scale = pd.api.types.is_numeric_dtype(frame[name]) and (
            not set(codes) <= labels.keys()
            or sharing[tuple(labels.items())] >= _FEWEST_IN_BATTERY
            or (measure in ("ordinal", "scale") and len(codes) >= _FEWEST_POINTS)
        )
        if not is_scale:
            words = {code: labels.get(code, code) for code in codes}
            levels = list(dict.fromkeys(words.values()))
            frame[name] = pd.Categorical(frame[name].map(words), levels, measure == "ordinal")
            continue
        silent = _codes_for_no_answer(codes, labels)
        frame[name] = frame[name].mask(frame[name].isin(silent))
        unanswered |= {labels[code]: None for code in silent}
        if coding := tuple((x, labels[x]) for x in codes if x in labels and x not in silent):
            scales.setdefault(coding, []).append(name)
    remarks.notes += [_coding_note(coding, names) for coding, names in scales.items()]
    if shown := listed(map(quoted, unanswered), 4):
        note = msg("Codes with these labels count as missing: {labels}.", labels=shown)
        remarks.notes.append(note)


def _codes_for_no_answer(codes: list[Any], labels: Labels) -> list[Any]:
    """Only those above the scale, or under it and 1, since "Not sure" may also be its middle."""
    silent = {code for code, label in labels.items() if is_no_answer(label)}
    # Stata's own codes for missing values are letters.
    scale = [code for code in {*codes, *labels} - silent if not isinstance(code, str)]
    least, most = min([*scale, 1]), max(scale, default=math.inf)
    return [code for code in codes if code in silent and not least <= code <= most]


def _coding_note(coding: tuple[tuple[Any, str], ...], names: list[str]) -> str:
    return plural(
        "{names} keeps its numbers: {coding}.",
        "{names} keep their numbers: {coding}.",
        len(names),
        names=listed(map(quoted, names), 3),
        coding=listed((f"{number(code)} = {quoted(label, 30)}" for code, label in coding), 7),
    )
