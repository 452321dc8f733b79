"""Writes signatures.pyi, from which an editor learns the keywords without running any code."""

from pathlib import Path

from svdlab.api.functions import function_for, result_type
from svdlab.api.keywords import keywords_of
from svdlab.studies import COMMANDS, load_study

PATH = Path(__file__).with_name("signatures.pyi")
_OPENING = """\
# Generated from the studies' options by `python -m svdlab.api.stub`.
# ruff: noqa
# fmt: off
from typing import Any, Literal
"""


def stub() -> str:
    kinds = [result_type(key) for key in COMMANDS]
    imports = [f"from {kind.__module__} import {kind.__name__}" for kind in kinds]
    return "\n".join([_OPENING, *imports, *map(_function, COMMANDS)]) + "\n"


def _function(key: str) -> str:
    keywords = keywords_of(load_study(key))
    _, second, *others = function_for(key).__signature__.parameters  # type: ignore[attr-defined]
    first, *rest = (f"{word}: {keywords[word].annotation} = ..." for word in (second, *others))
    parameters = "".join(f"    {line},\n" for line in ("data: Any", first, "*", *rest))
    docstring = f'    """{COMMANDS[key].purpose} `help(svdlab.{key})` explains each keyword."""'
    return f"\ndef {key}(\n{parameters}) -> {result_type(key).__name__}:\n{docstring}"


if __name__ == "__main__":
    PATH.write_text(stub(), "utf-8")
