"""The recommended set-up: a layer of advice taken over the user's own settings, which win."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple

from svdcore import InputError
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.options import SWITCH, TEXTS, Flag, Options, option
from svdlab.shaping.advising import LISTS, changed_options
from svdlab.stages import Stage
from svdlab.studies.study import Chosen, Content, Data, Study


@dataclass(frozen=True)
class SetUpOptions(Options):
    """For a study that has a set-up. `declined` holds the codes of steps that were undone."""

    auto: bool = option(
        False, SWITCH, Flag("--auto", "take the recommended advice", sets=True), view=True
    )
    declined: tuple[str, ...] = option((), TEXTS)


class SetUp(NamedTuple, Generic[Chosen]):
    options: Chosen
    applied: tuple[Advice, ...] = ()


def set_up(
    study: Study[Content, Chosen, Any],
    data: Data[Content],
    settings: Mapping[str, str],
    stage: Stage,
    *,
    auto: bool = False,
) -> SetUp[Chosen]:
    """The options that `settings` spell, with advice taken if they or the caller say `auto`."""
    options, _ = study.options.parse(settings)
    if not (isinstance(options, SetUpOptions) and (auto or options.auto)):
        return SetUp(options)
    chosen = {name for name, one in options.declared().items() if name in settings and not one.view}
    files = sorted((key, file.digest) for key, file in data.attachments.items())
    key = study.key, options.key(), frozenset(chosen), *files
    applied = stage(
        msg("Choosing a set-up"), key, 0, lambda: _steps(study, data, options, chosen, stage)
    )
    for step in applied:
        options = _after(step, options)
    return SetUp(options, applied)


def _steps(
    study: Study[Content, Chosen, Any],
    data: Data[Content],
    options: Chosen,
    chosen: set[str],
    stage: Stage,
) -> tuple[Advice, ...]:
    """One at a time, since each changes the table that the next is about."""
    steps: list[Advice] = []
    while study.advise:
        try:
            doubts = study.advise(data, options, stage)
        except InputError:  # the last step does not suit the table, or the user's options do not
            return tuple(steps[:-1])
        possible = (_permitted(doubt, chosen) for doubt in doubts)
        step = next((x for x in possible if x and _after(x, options) != options), None)
        if step is None:
            break
        steps.append(step.but(applied=True))
        options = _after(step, options)
        chosen = chosen | step.changes.keys()
    return tuple(steps)


def _permitted(doubt: str, chosen: set[str]) -> Advice | None:
    """Recommended advice, less what was chosen already. The rest hangs on its first change."""
    if not (isinstance(doubt, Advice) and doubt.recommended and doubt.changes):
        return None
    free = {name: x for name, x in doubt.changes.items() if name in LISTS or name not in chosen}
    return doubt.but(changes=free) if next(iter(doubt.changes)) in free else None


def _after(step: Advice, options: Chosen) -> Chosen:
    return replace(options, **changed_options(options, step.changes))
