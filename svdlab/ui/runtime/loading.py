"""From a link or an offer to the current data. Bad input leaves the work as it was."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.locale import SOURCE_LANGUAGE, language, language_name
from svdlab.matrix import Matrix
from svdlab.studies.set_up import SetUp, set_up
from svdlab.studies.study import Chosen, Content, Data, DataKind, Study
from svdlab.ui.runtime.compute import CachedStage, Progress
from svdlab.ui.runtime.failures import log_failure
from svdlab.ui.runtime.workspace import Inputs, Refusal, Source, Workspace
from svdlab.wording import quoted

_TINY_BYTES = 10_000  # about what a link can hold
_MOST_SHARED_CELLS = 2000  # shared work skips the queue, and its results outlast the visitor


def landing_inputs(study: Study[Any, Any, Any]) -> Inputs:
    """A page in another language opens on the example named after it, such as "japanese"."""
    examples, local = study.kind.examples, language_name(language(), SOURCE_LANGUAGE).lower()
    if language() != SOURCE_LANGUAGE and local in examples:
        return Inputs(Source(local))
    return Inputs(Source(study.landing or next(iter(examples))))


def linked_inputs(study: Study[Any, Any, Any], link: dict[str, str]) -> Inputs:
    settings = {name: text for name, text in link.items() if name not in ("example", "data")}
    if "data" in link and study.kind.from_link:
        return Inputs(
            Source(files=(study.kind.from_link(link["data"]),), link=link["data"]), settings
        )
    if "example" not in link:
        return landing_inputs(study).copy(settings=settings)
    if link["example"] not in study.kind.examples:
        raise InputError(
            msg("There is no example {name}. Pick one from the list.", name=quoted(link["example"]))
        )
    return Inputs(Source(link["example"]), settings)


def load(
    study: Study[Content, Any, Any], inputs: Inputs, progress: Progress
) -> tuple[Data[Content], CachedStage]:
    """The data, and the stage for work on it."""
    source = inputs.source
    is_tiny = not source.example and sum(file.size for file in inputs.files) <= _TINY_BYTES
    work = CachedStage(progress, (study.kind.key, *source.key), bool(source.example), is_tiny)
    seconds = sum(file.seconds_to_read for file in source.files)
    data = work(msg("Reading the data"), (), seconds, lambda: _read(study.kind, source))
    if inputs.fresh:
        inputs.settings = {**data.settings, **inputs.settings}
        inputs.attachments = {**data.attachments, **inputs.attachments}
        inputs.fresh = False
    declared = study.options.declared()
    if inputs.attachments or any(
        declared[name].private for name in declared.keys() & inputs.settings
    ):
        work = replace(work, shared=False)
    elif source.link and _is_small(data.content):  # a whole class may open the same link
        work = replace(work, shared=True)
    return replace(data, attachments=dict(inputs.attachments)), work


def _is_small(content: object) -> bool:
    return isinstance(content, Matrix) and math.prod(content.values.shape) <= _MOST_SHARED_CELLS


def recommended(
    study: Study[Content, Chosen, Any], inputs: Inputs, data: Data[Content], stage: CachedStage
) -> SetUp[Chosen]:
    """Only a new upload is set up. An example, a link or a saved analysis opens as it was made."""
    is_upload = bool(inputs.source.files) and not data.is_saved
    return set_up(study, data, inputs.settings, stage, auto=is_upload)


def try_offer(study: Study[Any, Any, Any], workspace: Workspace, progress: Progress) -> None:
    inputs, before = workspace.offered, workspace.inputs
    if inputs is None:
        return
    problem = None
    try:
        _carry_choices(study, inputs, before, progress)
        work = _vet_with_lasting_files(study, inputs, before, progress)
    except InputError as error:
        # Its traceback would keep the whole half-read file in memory.
        error.__context__ = None
        problem = error.with_traceback(None)
    except Exception as error:
        log_failure(error)
        problem = InputError(msg("Something went wrong in reading it. Try saving it again."))
    if workspace.offered is not inputs:  # a later run has dealt with it
        return
    workspace.offered = None
    if problem:
        added = [file for file in inputs.attachments.values() if file not in before.files]
        name = added[0].name if added and inputs.source is before.source else inputs.source.name
        workspace.refused = Refusal(inputs, name, problem)
    else:
        workspace.accept(inputs)
        work.forget_others()


def _carry_choices(
    study: Study[Any, Any, Any], inputs: Inputs, before: Inputs, progress: Progress
) -> None:
    """When the same files are read in another way, the choices follow their columns."""
    old, new = before.source, inputs.source
    if (
        study.kind.follow
        and not inputs.fresh
        and old.identity == new.identity
        and old.key != new.key
    ):
        was, now = (load(study, one, progress)[0].content for one in (before, inputs))
        inputs.settings, inputs.dropped = study.kind.follow(was, now, before.settings)


def _vet_with_lasting_files(
    study: Study[Any, Any, Any], inputs: Inputs, before: Inputs, progress: Progress
) -> CachedStage:
    """A newer upload takes over the lasting files, unless they do not fit it."""
    data, work = load(study, inputs, progress)
    vet, options = study.vet or study.run, recommended(study, inputs, data, work).options
    is_newer = inputs.source.files and inputs.source is not before.source
    lasting = {one.key for one in study.attachments if one.lasting and is_newer}
    if kept := {key: file for key, file in before.attachments.items() if key in lasting}:
        with suppress(InputError):
            vet(replace(data, attachments=kept | inputs.attachments), options, work)
            inputs.attachments = kept | inputs.attachments
    vet(replace(data, attachments=dict(inputs.attachments)), options, work)
    return work


def _read(kind: DataKind[Content], source: Source) -> Data[Content]:
    if source.example:
        return kind.example(source.example)
    limits.UPLOAD.check(sum(file.size for file in source.files) / limits.MB)
    return kind.read(source.files, source.overrides)
