"""The `svdlab` command: opens the app, or runs a page's study on a file."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from svdcore import InputError
from svdcore.arrays import check_k
from svdcore.errors import message_of
from svdcore.messages import listed, msg, sentences
from svdlab import limits
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.flags import chosen_settings, flags_beyond, parser_for
from svdlab.readers.packing import load_bytes
from svdlab.stages import at_once
from svdlab.studies.study import Data, Study
from svdlab.wording import quoted

# Each is a module of svdlab.studies, imported only when it is asked for.
COMMANDS = {
    "decompose": "Read a matrix and print its SVD.",
    "pca": "Find the principal components of a table.",
    "solve": "Solve Ax = b by least squares, with the pseudoinverse.",
    "recommend": "Suggest items to every user, from ratings or a log of purchases.",
    "topics": "Find the topics and groups in documents.",
}
ON_DASK = "decompose", "pca"
_LIFTED_ON_DASK = limits.UPLOAD, limits.CELLS, limits.SIDE

Outcome = tuple[dict[str, Any], list[str]]  # the JSON, and the same in words


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console that lacks σ or kanji must not fail
        sys.stdout.reconfigure(errors="backslashreplace")
    if not words or words[0] not in COMMANDS:
        return _serve(words)
    study = import_module(f"svdlab.studies.{words[0]}").STUDY
    try:
        parser = parser_for(study, COMMANDS[words[0]], on_dask=study.key in ON_DASK)
        given = parser.parse_args(words[1:])
        _print(*(_run if given.scheduler is None else _run_on_dask)(study, given), given.json)
    except InputError as error:
        print(f"svdlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("svdlab: stopped.", file=sys.stderr)
        return 130
    return 0


def _serve(words: list[str]) -> int:
    commands = ", ".join(COMMANDS)
    parser = argparse.ArgumentParser(
        prog="svdlab",
        description="Open SVD Lab on 127.0.0.1. Other flags go to `streamlit run`.",
        epilog=f"To analyse a file without the app, see `svdlab COMMAND --help`: {commands}.",
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    options, extra = parser.parse_known_args(words)
    if extra and not extra[0].startswith("-"):
        parser.error(f"unknown command {quoted(extra[0])}; the commands are {commands}")
    from streamlit.web.cli import main as streamlit

    package = Path(__file__).parent
    # A wheel carries the app inside the package; a checkout has it beside the package.
    script = (
        package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"
    )
    port = [f"--server.port={options.port}"] if options.port else []
    streamlit(["run", str(script), "--server.address=127.0.0.1", *port, *extra], prog_name="svdlab")
    return 0


def _run(study: Study[Any, Any, Any], given: argparse.Namespace) -> Outcome:
    # A pivot needs the lines as they are, even where they would pass for a list of entries.
    overrides = ({"layout": "table"} if "pivot" in given.settings else {}) | given.overrides
    data = _read(study, given.files, overrides)
    attachments = {key: _open(path) for key, path in given.attachments.items()}
    data = replace(data, attachments={**data.attachments, **attachments})
    settings = chosen_settings(given)
    options, _ = study.options.parse({**data.settings, **settings})
    result = study.run(data, options, at_once)
    ranks = study.ranks(result)
    k = check_k(options.k, ranks.least, ranks.most) if "k" in settings else ranks.clamp(options.k)
    if given.out:
        _write(
            study.files(result, options, k), given.out, [*given.files, *given.attachments.values()]
        )
    return study.record(result, options, k), study.summary(result, options, k)


def _read(study: Study[Any, Any, Any], paths: list[str], overrides: dict[str, Any]) -> Data[Any]:
    try:
        return study.kind.read([_open(path) for path in paths], overrides)
    except InputError as error:
        is_past_limit = any(limit.variable in str(error) for limit in _LIFTED_ON_DASK)
        if study.key not in ON_DASK or not (is_past_limit or Path(paths[0]).is_dir()):
            raise
        way_out = msg("--scheduler local reads .npy, Parquet or CSV of any size, or a folder.")
        raise InputError(sentences(message_of(error), way_out)) from None


def _run_on_dask(study: Study[Any, Any, Any], given: argparse.Namespace) -> Outcome:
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
    path, overrides = Path(given.files[0]), given.overrides
    with closing(Meter(sys.stderr)) as meter:
        return large.run(study.key, path, overrides, options, given.scheduler, given.out, meter)


def _print(record: dict[str, Any], summary: list[str], as_json: bool) -> None:
    if as_json:
        print(json.dumps(record, indent=2))
        return
    title, *rest = summary or [""]
    notes = (f"  {note}" for note in record["notes"])
    print(title, *notes, *(f"Doubt: {doubt}" for doubt in record["doubts"]), *rest, sep="\n")


def _open(path: str) -> File:
    return File(Path(path).name, load_bytes(path))


def _write(files: Builders, folder: Path, inputs: Sequence[str]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        existing = [folder / name for name in files if (folder / name).exists()]
        for path in inputs:
            if any(target.samefile(path) for target in existing):
                raise InputError(
                    msg(
                        "The results would replace {path}. Choose another --out.", path=quoted(path)
                    )
                )
        for name, build in files.items():
            (folder / name).write_bytes(build())
    except OSError as error:
        raise InputError(
            msg(
                "Cannot write to {folder}: {cause}. Choose another --out.",
                folder=quoted(folder, 200),
                cause=error.strerror,
            )
        ) from None
