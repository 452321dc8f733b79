"""Looking names up in vocabulary.toml, which explains how its phrases are written."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

_LONGEST_NAME = 120
_WORD_BREAK = re.compile(r"[\s_./:・'-]+|(?<=[a-z\d])(?=[A-Z])|(?<=[^\0-\u2fff])(?=[A-Za-z])")
_REMARK = re.compile(r"(?<=.)[(\[][^(\[]*[)\]]$")
_PHRASE_PART = re.compile(r"\{\w+\}|^\* | \*$|.")
_SIGNS = {"* ": "(?:.* )?", " *": "(?: .*)?", "*": ".*", " ": " ?", "(": "(?:", ")": ")?"}


def means(name: str, *topics: str) -> bool:
    """Whether a name is a phrase of one of the topics.

    >>> means("StoreID", "code"), means("lipid", "code"), means("合 計", "total")
    (True, False, True)
    """
    return any(map(_pattern(topics).fullmatch, _spellings(name)))


def ranked(topic: str, names: Sequence[str]) -> list[int]:
    """The places of the names that fit a topic, the surest wording first."""
    fitting = [place for place, name in enumerate(names) if means(name, topic)]

    def first_line(place: int) -> int:
        spellings = _spellings(names[place])
        return [any(map(line.fullmatch, spellings)) for line in _lines(topic)].index(True)

    return sorted(fitting, key=first_line) if len(fitting) > 1 else fitting


def section(name: str) -> Any:
    """One table of the file, as it is written."""
    return _file()[name]


@cache
def _file() -> dict[str, Any]:
    return tomllib.loads(files("svdlab.roles").joinpath("vocabulary.toml").read_text("utf-8"))


@lru_cache(maxsize=4096)
def _spellings(name: str) -> frozenset[str]:
    """In lower case, with one space between its words and with none."""
    text = unicodedata.normalize("NFKC", name[:_LONGEST_NAME]).strip()
    text = _REMARK.sub("", text.removeprefix("#") or text).strip('<>()[]【】"*★ ')
    words = _WORD_BREAK.sub(" ", text).lower().split()
    return frozenset((" ".join(words), "".join(words)))


@cache
def _pattern(topics: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(_topic_expression, topics)))


@cache
def _lines(topic: str) -> list[re.Pattern[str]]:
    return [re.compile(_expression(line)) for line in section("topics")[topic]]


def _topic_expression(topic: str) -> str:
    phrases = "|".join(map(_expression, section("topics")[topic]))
    if exceptions := section("exceptions").get(topic):
        return f"(?!(?:{_expression(exceptions)})$)(?:{phrases})"
    return f"(?:{phrases})"


def _expression(line: str) -> str:
    def translated(found: re.Match[str]) -> str:
        part = found[0]
        if part.endswith("}"):
            return _topic_expression(part[1:-1])
        return _SIGNS.get(part) or re.escape(part)

    return "|".join(_PHRASE_PART.sub(translated, phrase) for phrase in line.split(", "))
