"""The Text page's options."""

import re
from dataclasses import dataclass
from typing import get_args

from svdcore import InputError
from svdcore.arrays import check_k
from svdcore.components.weighting import Weighting
from svdcore.messages import listed, msg
from svdlab.options import SWITCH, TEXT, TEXTS, WHOLE, Flag, Spelling, choice, nested, option
from svdlab.studies.study import StudyOptions
from svdlab.studies.topics.groups import MOST_GROUPS
from svdlab.studies.topics.naming import GroupName, parse_names
from svdlab.studies.topics.search import Method
from svdlab.studies.topics.words.cutter import WordRules
from svdlab.studies.topics.words.word import PARTS_OF_SPEECH, STOP_WORDS
from svdlab.wording import quoted

# Every phrase costs a pass over the text.
_MOST_PHRASES = 300
WORD_OPTIONS = "weighting", "min", "stop", "ignore", "phrases", "parts"


@dataclass(frozen=True)
class TopicsOptions(StudyOptions):
    weighting: Weighting = option(
        "log-entropy",
        choice("log-entropy", "tf-idf", "counts"),
        Flag("--weighting", "default: log-entropy"),
    )
    min: int = option(1, WHOLE, Flag("--min", "documents a term must occur in", ("N",)))
    stop: str = option(" ".join(sorted(STOP_WORDS)), TEXT)
    ignore: str = option("", TEXT, Flag("--ignore", "more stop words, between commas", ("WORDS",)))
    phrases: str = option("", TEXT, Flag("--phrases", "phrases to keep whole, between commas"))
    parts: tuple[str, ...] = option(
        PARTS_OF_SPEECH,
        TEXTS,
        Flag("--parts", "the Japanese words to keep: noun, verb, adjective", ("PART", "...")),
    )
    leave_out: tuple[str, ...] = option(
        (), TEXTS, Flag("--leave-out", "columns to keep out of every file", ("COLUMN", "..."))
    )
    q: str = option("", TEXT, Flag("--query", "words to search for", ("WORDS",)), view=True)
    method: Method = option(
        "blend",
        choice(*get_args(Method)),
        Flag("--method", "of search (default: blend)"),
        view=True,
    )
    hits: int = option(6, WHOLE, view=True)
    wordless: bool = option(False, SWITCH, view=True)
    groups: int | None = option(
        None,
        Spelling(lambda text: check_k(int(text), 1, MOST_GROUPS)),
        Flag("--groups", f"how many, up to {MOST_GROUPS} (default: the clearest)", ("N",)),
        view=True,
    )
    by: str | None = option(
        None, TEXT, Flag("--by", "a column to set against the groups", ("COLUMN",)), view=True
    )
    categories: tuple[str, ...] = option(
        (),
        TEXTS,
        Flag("--as-categories", "columns whose numbers are codes", ("COLUMN", "...")),
        view=True,
    )
    amounts: tuple[str, ...] = option(
        (),
        TEXTS,
        Flag("--as-amounts", "columns whose numbers are to be averaged", ("COLUMN", "...")),
        view=True,
    )
    names: tuple[GroupName, ...] = option((), nested(parse_names), view=True, private=True)
    group: int = option(1, WHOLE, view=True)
    colour: str = option("", TEXT, view=True)
    document: str | None = option(None, TEXT, view=True)
    first: int | None = option(None, WHOLE, view=True)
    plane: bool | None = option(None, SWITCH, view=True)


def word_rules(options: TopicsOptions) -> WordRules:
    stop_words = re.split(r"[\s,，、]+", f"{options.stop} {options.ignore}")
    phrases = tuple(filter(None, map(str.strip, re.split(r"[\n,，、]", options.phrases))))
    if len(phrases) > _MOST_PHRASES:
        raise InputError(msg("List at most {most} phrases to keep whole.", most=_MOST_PHRASES))
    if unknown := sorted(set(options.parts) - set(PARTS_OF_SPEECH)):
        raise InputError(
            msg(
                "There is no part of speech {name}. Use one of: {known}.",
                name=quoted(unknown[0]),
                known=listed(PARTS_OF_SPEECH),
            )
        )
    parts = tuple(part for part in PARTS_OF_SPEECH if part in options.parts)
    return WordRules(frozenset(filter(None, stop_words)), phrases, parts)
