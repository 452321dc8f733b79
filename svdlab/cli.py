"""The `svdlab` command: opens the app, or runs a study on a file. It imports only what it runs."""

import argparse
import io
import os
import runpy
import sys
from collections.abc import Sequence
from pathlib import Path

from svdcore import InputError
from svdlab.studies import COMMANDS
from svdlab.wording import quoted

# What a shell reports for a program that the signal ended.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console that lacks σ or kanji must not fail
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        try:
            (_analyse if words and words[0] in COMMANDS else _serve)(words)
        finally:
            sys.stdout.flush()
    except InputError as error:
        print(f"svdlab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("svdlab: stopped.", file=sys.stderr)
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes once more as it exits, which would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return 0


def _analyse(words: list[str]) -> None:
    from svdlab.command import run_command

    print(run_command(words[0], words[1:]))


def _serve(words: list[str]) -> None:
    purposes = "\n".join(f"  {key:<11}{listing.purpose}" for key, listing in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="svdlab",
        description="Open SVD Lab on 127.0.0.1. Other flags go to `streamlit run`.",
        epilog=f"To analyse a file without the app, see `svdlab COMMAND --help`:\n{purposes}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--port", type=int, help="default: 8501, or the next free one")
    options, extra = parser.parse_known_args(words)
    if extra and not extra[0].startswith("-"):
        parser.error(f"unknown command {quoted(extra[0])}; the commands are {', '.join(COMMANDS)}")
    package = Path(__file__).parent
    # A wheel carries the app inside the package; a checkout has it beside the package.
    script = (
        package / "_app" / "app.py" if (package / "_app").is_dir() else package.parent / "app.py"
    )
    port = [f"--server.port={options.port}"] if options.port else []
    sys.argv = ["svdlab", "run", str(script), "--server.address=127.0.0.1", *port, *extra]
    runpy.run_module("streamlit", run_name="__main__")
