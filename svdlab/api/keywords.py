"""A study's keywords: its flags with underscores, and its options by their names in a link."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

import numpy as np

from svdcore import InputError
from svdlab.api.inputs import Given
from svdlab.api.labels import Labels
from svdlab.options import SWITCH, TEXT, TEXTS, WHOLE, Spelling
from svdlab.studies.study import AnyStudy

# As scikit-learn and R spell them.
_AS_OTHERS_SAY = {"n_components": "k", "scale": "standardize"}
_IN_WORDS = {"int": "give a whole number", "bool": "give True or False"}


class Keyword(NamedTuple):
    """It gives a value to `target`, or if it is True the value `sets`. One without `help` is
    accepted, but not listed."""

    group: Literal["setting", "attachment", "override"]
    target: str
    help: str = ""
    annotation: str = "Any"
    sets: Any = None


def keywords_of(study: AnyStudy) -> dict[str, Keyword]:
    keywords = {}
    for name, declared in study.options.declared().items():
        annotation = _annotation(declared.spelling)
        for flag in declared.flags:
            shown = annotation if flag.sets is None else "bool"
            keywords[_word(flag.name)] = Keyword("setting", name, flag.help, shown, flag.sets)
    for one in study.attachments:
        keywords[_word(one.flag.name)] = Keyword("attachment", one.key, one.flag.help)
    for override in study.kind.overrides:
        keyword = Keyword("override", override.name, override.help)
        keywords.setdefault(_word(override.flag or override.name), keyword)
        keywords.setdefault(override.name, keyword._replace(help=""))
    for name, declared in study.options.declared().items():
        flags = ", ".join(_word(flag.name) for flag in declared.flags)
        also = f"the same as {flags}" if flags else ""
        keywords.setdefault(name, Keyword("setting", name, also, _annotation(declared.spelling)))
    return keywords


def _word(flag: str) -> str:
    return flag.lstrip("-").replace("-", "_")


def _annotation(spelling: Spelling[Any]) -> str:
    if spelling.choices:
        return "Literal[{}]".format(", ".join(f'"{choice}"' for choice in spelling.choices))
    return {SWITCH: "bool", WHOLE: "int"}.get(spelling, "Any")


def check_keywords(study: AnyStudy, words: Iterable[str]) -> None:
    known = keywords_of(study)
    for word in (word for word in words if word not in known):
        listed = [name for name, keyword in known.items() if keyword.help]
        meant = _AS_OTHERS_SAY.get(word, word)
        nearest = difflib.get_close_matches(meant, listed, 1, 0)[0]
        raise TypeError(f"{study.key}() has no keyword {word!r}. Did you mean {nearest!r}?")


def overrides_in(study: AnyStudy, values: Mapping[str, Any]) -> dict[str, Any]:
    known = keywords_of(study)
    return {
        known[word].target: value.item() if isinstance(value, np.generic) else value
        for word, value in values.items()
        if known[word].group == "override"
    }


def settings_in(study: AnyStudy, values: Mapping[str, Any], given: Given) -> dict[str, str]:
    """In the order of declaration, so that standardize=True goes further than center=True."""
    declared, defaults = study.options.declared(), study.options()
    settings: dict[str, str] = {}
    for word, keyword in keywords_of(study).items():
        if word not in values or keyword.group != "setting":
            continue
        name, value, spelling = keyword.target, values[word], declared[keyword.target].spelling
        names_rows = name == "drop_rows" and not values.get("transpose")
        try:
            if keyword.sets is None:
                settings[name] = _spelled(
                    value, spelling, given.rows if names_rows else given.columns
                )
            elif _truth(value):
                settings[name] = spelling.spell(keyword.sets)
            else:  # a refusal is a choice too, which an automatic set-up must respect
                off = not keyword.sets if spelling is SWITCH else getattr(defaults, name)
                settings.setdefault(name, spelling.spell(off))
        except (TypeError, ValueError):
            fitting = (
                _IN_WORDS.get(keyword.annotation) or ", ".join(spelling.choices) or keyword.help
            )
            raise InputError(f"{word}={value!r:.80} does not fit: {fitting}") from None
    return settings


def _truth(value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(value)
    return bool(value)


def _spelled(value: Any, spelling: Spelling[Any], labels: Labels | None) -> str:
    """The text of a link. Wherever names are asked for, the user's own labels will do."""
    if spelling is SWITCH:
        return spelling.spell(_truth(value))
    if spelling in (TEXT, TEXTS):
        is_several = isinstance(value, Iterable) and not isinstance(value, str)
        texts = [
            labels.text_of(x) if labels else str(x) for x in (value if is_several else [value])
        ]
        value = texts if spelling is TEXTS else ", ".join(texts)
    spelling.parse(text := spelling.spell(value))
    return text


def keywords_for(study: AnyStudy, changes: Mapping[str, Any], given: Given) -> str:
    """The arguments that make these changes."""
    known, arguments = keywords_of(study), []
    for name, value in changes.items():
        fitting = (w for w, x in known.items() if x.target == name and x.sets in (value, None))
        word = next(fitting)
        if isinstance(value, tuple):
            labels = given.rows if name == "drop_rows" else given.columns
            own = labels.find(value) if labels else None
            value = list(value if own is None else own)
        arguments.append(f"{word}={value if known[word].sets is None else True!r}")
    return ", ".join(arguments)
