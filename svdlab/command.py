"""One study as a command: from its flags to its files and the text that it prints."""

import argparse
import json
import shlex
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.advice import Advice
from svdlab.exports.folder import write_file, write_result
from svdlab.flags import flags_beyond, flags_for, parser_for
from svdlab.studies import COMMANDS, load_study
from svdlab.studies.running import Account, local_path, open_file, read_files, run_study
from svdlab.studies.study import AnyStudy

_LIFTED_ON_DASK = limits.UPLOAD, limits.CELLS, limits.SIDE


def run_command(key: str, words: list[str]) -> str:
    study = load_study(key)
    given = parser_for(study).parse_args(words)
    account = (_in_memory if given.scheduler is None else _on_dask)(study, given)
    if given.json:
        advice = [_as_json(study, one) for one in account.advice]
        return json.dumps(account.record | {"advice": advice}, indent=2)
    return account.text(partial(_hint, study))


def _in_memory(study: AnyStudy, given: argparse.Namespace) -> Account:
    try:
        data = read_files(study, given.files, given.overrides, given.settings)
    except InputError as error:
        is_past_limit = any(limit.variable in str(error) for limit in _LIFTED_ON_DASK)
        if not (COMMANDS[study.key].on_dask and (is_past_limit or Path(given.files[0]).is_dir())):
            raise
        way_out = msg("--scheduler local reads .npy, Parquet or CSV of any size, or a folder.")
        raise InputError(sentences(message_of(error), way_out)) from None
    attachments = {key: open_file(path) for key, path in given.attachments.items()}
    data = replace(data, attachments={**data.attachments, **attachments})
    outcome = run_study(study, data, given.settings)
    account = outcome.account()
    inputs = [Path(path) for path in (*given.files, *given.attachments.values())]
    if given.out:
        write_result(outcome.files(), local_path(given.out), inputs)
    if study.saved and given.save:
        saved = study.saved(data, outcome.result, outcome.options, outcome.k)
        write_file(saved, local_path(given.save), inputs)
    return account


def _on_dask(study: AnyStudy, given: argparse.Namespace) -> Account:
    from svdlab.large.progress import Meter
    from svdlab.studies import large

    if flags := flags_beyond(study, given, large.SETTINGS + large.OVERRIDES):
        raise InputError(
            msg(
                "--scheduler cannot be combined with {flags}. Leave out one or the other.",
                flags=listed(flags),
            )
        )
    if len(given.files) > 1:
        raise InputError(msg("--scheduler takes one file, or one folder that holds all the parts."))
    options, _ = study.options.parse(given.settings)
    path, out = local_path(given.files[0]), local_path(given.out) if given.out else None
    with closing(Meter(sys.stderr)) as meter:
        return large.run(study.key, path, given.overrides, options, given.scheduler, out, meter)


def _as_json(study: AnyStudy, advice: Advice) -> dict[str, object]:
    return {
        "code": advice.code,
        "text": str(advice),
        "columns": advice.columns,
        "rows": advice.rows,
        "flags": flags_for(study, advice.changes),
        "applied": advice.applied,
    }


def _hint(study: AnyStudy, advice: Advice) -> str:
    return shlex.join(flags_for(study, advice.changes))
