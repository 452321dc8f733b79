"""Each study of the registry as a function, with the keywords that its options declare."""

import inspect
import textwrap
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from svdlab import limits
from svdlab.api.inputs import attachment_of, is_path, read_source
from svdlab.api.keywords import check_keywords, keywords_of, overrides_in, settings_in
from svdlab.api.result import Result
from svdlab.studies import COMMANDS, load_study
from svdlab.studies.running import run_study

_ROW_BY_ROW = ("annotations", "b")  # the attachments that have a line for each row of the data


def result_type(key: str) -> type[Result]:
    """A study with no `RESULT` of its own here still has its tables, figures aside."""
    module = f"{__package__}.{key}"
    found: type[Result] = import_module(module).RESULT if find_spec(module) else Result
    return found


def function_for(key: str) -> Callable[..., Result]:
    study, kind = load_study(key), result_type(key)
    known = keywords_of(study)

    def function(data: Any, *arguments: Any, **keywords: Any) -> Result:
        check_keywords(study, keywords)
        positional = signature.bind(data, *arguments).arguments
        if twice := positional.keys() & keywords.keys():
            raise TypeError(f"{key}() got multiple values for {twice.pop()!r}")
        del positional["data"]
        values = kind._settled({w: x for w, x in (positional | keywords).items() if x is not None})
        # The limits guard against reading too much, and what is in memory has been read.
        with nullcontext() if is_path(data) else limits.lifted():
            read, given = read_source(study, data, overrides_in(study, values), values)
            files, others = dict(read.attachments), []
            for word in (word for word in values if known[word].group == "attachment"):
                target = known[word].target
                beside = given if target in _ROW_BY_ROW else None
                files[target], other = attachment_of(values[word], word, beside)
                others.append(other)
            settings = settings_in(study, values, given)
            result = kind(
                run_study(study, replace(read, attachments=files), settings), given, others
            )
        for doubt in result._warnings():
            warnings.warn(doubt, stacklevel=2)
        return result

    function.__name__ = function.__qualname__ = key
    function.__module__, function.__doc__ = "svdlab", _documentation(key)
    function.__signature__ = signature = _signature(key)  # type: ignore[attr-defined]
    return function


def _signature(key: str) -> inspect.Signature:
    Parameter, second = inspect.Parameter, result_type(key)._second_argument
    listed = [word for word, keyword in keywords_of(load_study(key)).items() if keyword.help]
    return inspect.Signature(
        [
            Parameter("data", Parameter.POSITIONAL_OR_KEYWORD),
            Parameter(second, Parameter.POSITIONAL_OR_KEYWORD, default=None),
            *(Parameter(x, Parameter.KEYWORD_ONLY, default=None) for x in listed if x != second),
        ]
    )


def _documentation(key: str) -> str:
    keywords = [
        textwrap.fill(f"{word}: {keyword.help}", 92, initial_indent="  ", subsequent_indent=" " * 6)
        for word, keyword in keywords_of(load_study(key)).items()
        if keyword.help
    ]
    paragraphs = [
        COMMANDS[key].purpose,
        "`data` is a DataFrame, an array, a sparse matrix or a path. Doubts are DoubtWarnings.",
        inspect.getdoc(result_type(key)) or "",
        "\n".join(["Keywords:", *keywords]),
    ]
    return "\n\n".join(paragraphs)
