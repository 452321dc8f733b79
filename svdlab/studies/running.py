"""A study run from start to end without a page, as the command and the Python functions do."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple

from svdcore import InputError
from svdcore.arrays import check_k
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.readers.packing import load_bytes
from svdlab.shaping.in_use import with_annotations_left_out
from svdlab.stages import at_once
from svdlab.studies import load_study
from svdlab.studies.set_up import set_up
from svdlab.studies.study import Chosen, Content, Data, Result, Study
from svdlab.wording import quoted

FilePath = str | os.PathLike[str]


class Account(NamedTuple):
    """What is said of a result: its `record` for programs, and its `summary` in lines of text."""

    record: dict[str, Any]
    summary: list[str]

    @property
    def advice(self) -> list[Advice]:
        """What was applied, then the doubts, then what is merely on offer."""
        texts = dict.fromkeys([*self.record["doubts"], *self.record.get("advice", ())])
        advice = [text if isinstance(text, Advice) else Advice("doubt", text) for text in texts]
        return sorted(advice, key=lambda one: not one.applied)

    def text(self, spell: Callable[[Advice], str]) -> str:
        """`spell` gives the flags or keywords that take a piece of advice, if there are any."""
        title, *rest = self.summary or [""]
        lines = [title, *(f"  {note}" for note in self.record["notes"])]
        for advice in self.advice:
            way = "".join(filter(str.isprintable, spell(advice)))
            if advice.applied:
                lines.append(f"Applied: {advice} ({way or advice.action})")
                continue
            lines.append(f"Doubt: {advice}" if advice in self.record["doubts"] else f"  {advice}")
            if way:
                lines.append(f"  {advice.action or 'To change that'}: add {way}")
        return "\n".join([*lines, *rest])


@dataclass(frozen=True, eq=False)
class Outcome(Generic[Content, Chosen, Result]):
    """It names its study by `key`, so that it can be pickled."""

    key: str
    data: Data[Content]
    options: Chosen
    result: Result
    k: int
    applied: Sequence[Advice] = ()

    @property
    def study(self) -> Study[Content, Chosen, Result]:
        return load_study(self.key)

    def files(self) -> Builders:
        return self.study.files(self.result, self.options, self.k)

    def account(self) -> Account:
        record = self.study.record(self.result, self.options, self.k)
        record["advice"] = [*self.applied, *record.get("advice", ())]
        return Account(record, self.study.summary(self.result, self.options, self.k))


def local_path(path: FilePath) -> Path:
    # Two letters at least, since one is a Windows drive.
    if re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+://", os.fspath(path)):
        raise InputError(
            msg(
                "{path} is an address, and SVD Lab uses only local files. Copy or mount it first.",
                path=quoted(path, 200),
            )
        )
    return Path(path)


def open_file(path: FilePath) -> File:
    local = local_path(path)
    return File(local.name, load_bytes(local))


def read_files(
    study: Study[Content, Chosen, Result],
    paths: Sequence[FilePath],
    overrides: Mapping[str, Any],
    settings: Mapping[str, str],
) -> Data[Content]:
    # A pivot needs the lines as they are, even where they would pass for a list of entries.
    layout = {"layout": "table"} if "pivot" in settings else {}
    return study.kind.read([open_file(path) for path in paths], {**layout, **overrides})


def run_study(
    study: Study[Content, Chosen, Result], data: Data[Content], settings: Mapping[str, str]
) -> Outcome[Content, Chosen, Result]:
    """`settings` are the user's own, and win over those that came with the data."""
    # A link's k is clamped to what is computed. One that is asked for here is computed, or refused.
    reach = {"components": settings["k"]} if "k" in settings else {}
    if isinstance(data.content, Matrix):
        settings = with_annotations_left_out(settings, data.content, data.attachments)
    data = replace(data, settings={**data.settings, **reach, **settings})
    options, applied = set_up(study, data, data.settings, at_once)
    result = study.run(data, options, at_once)
    ranks = study.ranks(result)
    k = check_k(options.k, ranks.least, ranks.most) if reach else ranks.clamp(options.k)
    return Outcome(study.key, data, options, result, k, applied)
