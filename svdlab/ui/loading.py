"""From a link or an offer to the current data. Bad input leaves the work as it was."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.studies.study import Content, Data, DataKind, Study
from svdlab.ui.compute import Progress, Work
from svdlab.ui.process import log_failure
from svdlab.ui.workspace import Desk, Refusal, Source, Workspace
from svdlab.wording import quoted


def landing_desk(study: Study[Any, Any, Any]) -> Desk:
    return Desk(Source(study.landing or next(iter(study.kind.examples))))


def linked_desk(study: Study[Any, Any, Any], link: dict[str, str]) -> Desk:
    settings = {name: text for name, text in link.items() if name not in ("example", "data")}
    if "data" in link and study.kind.from_link:
        return Desk(
            Source(files=(study.kind.from_link(link["data"]),), link=link["data"]), settings
        )
    if "example" not in link:
        return landing_desk(study).copy(settings=settings)
    if link["example"] not in study.kind.examples:
        raise InputError(
            msg("There is no example {name}. Pick one from the list.", name=quoted(link["example"]))
        )
    return Desk(Source(link["example"]), settings)


def load(
    study: Study[Content, Any, Any], desk: Desk, progress: Progress
) -> tuple[Data[Content], Work]:
    """The desk's data, and the stage for work on it."""
    source = desk.source
    work = Work(progress, (study.kind.key, *source.key), shared=bool(source.example))
    seconds = sum(file.seconds_to_read for file in source.files)
    data = work(msg("Reading the data"), (), seconds, lambda: _read(study.kind, source))
    if desk.fresh:
        desk.settings = {**data.settings, **desk.settings}
        desk.attachments = {**data.attachments, **desk.attachments}
        desk.fresh = False
    declared = study.options.declared()
    if desk.attachments or any(declared[name].private for name in declared.keys() & desk.settings):
        work = replace(work, shared=False)
    return replace(data, attachments=dict(desk.attachments)), work


def try_offer(study: Study[Any, Any, Any], workspace: Workspace, progress: Progress) -> None:
    desk, before = workspace.offered, workspace.desk
    if desk is None:
        return
    problem = None
    try:
        work = _vet_with_lasting_files(study, desk, before, progress)
    except InputError as error:
        # Its traceback would keep the whole half-read file in memory.
        error.__context__ = None
        problem = error.with_traceback(None)
    except Exception as error:
        log_failure(error)
        problem = InputError(msg("Something went wrong in reading it. Try saving it again."))
    if workspace.offered is not desk:  # a later run has dealt with it
        return
    workspace.offered = None
    if problem:
        added = [file for file in desk.attachments.values() if file not in before.files]
        name = added[0].name if added and desk.source is before.source else desk.source.name
        workspace.refused = Refusal(desk, name, problem)
    else:
        workspace.current, workspace.refused = desk, None
        work.forget_others()


def _vet_with_lasting_files(
    study: Study[Any, Any, Any], desk: Desk, before: Desk, progress: Progress
) -> Work:
    """A newer upload takes over the lasting files, unless they do not fit it."""
    data, work = load(study, desk, progress)
    vet, options = study.vet or study.run, study.options.parse(desk.settings)[0]
    is_newer = desk.source.files and desk.source is not before.source
    lasting = {one.key for one in study.attachments if one.lasting and is_newer}
    if kept := {key: file for key, file in before.attachments.items() if key in lasting}:
        with suppress(InputError):
            vet(replace(data, attachments=kept | desk.attachments), options, work)
            desk.attachments = kept | desk.attachments
    vet(replace(data, attachments=dict(desk.attachments)), options, work)
    return work


def _read(kind: DataKind[Content], source: Source) -> Data[Content]:
    if source.example:
        return kind.example(source.example)
    limits.UPLOAD.check(sum(file.size for file in source.files) / limits.MB)
    return kind.read(source.files, source.overrides)
