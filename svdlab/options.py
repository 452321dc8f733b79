"""One frozen declaration behind link parameters, saved settings, command flags and cache keys."""

import json
import math
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Generic, NamedTuple, Self, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Spelling(Generic[T]):
    """A value as the text of a link. `parse` raises ValueError for text that does not fit."""

    parse: Callable[[str], T]
    spell: Callable[[T], str] = str
    choices: tuple[str, ...] = ()


def choice(*keys: str) -> Spelling[Any]:
    return Spelling(lambda text: keys[keys.index(text)], choices=keys)


def nested(build: Callable[[Any], T]) -> Spelling[T]:
    """Tuples, spelled as JSON. `build` turns the parsed JSON into a hashable value, or raises."""

    def parse(text: str) -> T:
        try:
            return build(json.loads(text))
        except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
            raise ValueError(text) from error

    return Spelling(parse, lambda x: json.dumps(x, ensure_ascii=False, separators=(",", ":")))


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _texts(items: Any) -> tuple[str, ...]:
    if not isinstance(items, list):
        raise ValueError(items)
    "".join(items).encode()  # fails on anything but well-formed text
    return tuple(items)


SWITCH = Spelling(lambda text: bool(("0", "1").index(text)), lambda on: str(int(on)))
WHOLE = Spelling(int)
NUMBER = Spelling(_finite)
TEXT = Spelling(str)
TEXTS = nested(_texts)


class Flag(NamedTuple):
    """A command flag. With `sets` it takes no value; `values` names those of a `TEXTS` option.

    ("ROW", "COLUMN") takes exactly two values, and ("NAME", "...") one or more.
    """

    name: str
    help: str
    values: tuple[str, ...] = ()
    sets: Any = None


class Declaration(NamedTuple):
    spelling: Spelling[Any]
    flags: tuple[Flag, ...]
    view: bool
    private: bool


def option(
    default: Any, spelling: Spelling[Any], *flags: Flag, view: bool = False, private: bool = False
) -> Any:
    """A field of an `Options`. Its name is its link parameter, and None stands for "not set".

    A `view` option changes what is shown but not the result, so it is no part of the cache key.
    A `private` one holds data, and never enters the browser's address.
    """
    return field(default=default, metadata={"as": Declaration(spelling, flags, view, private)})


@dataclass(frozen=True)
class Options:
    @classmethod
    def declared(cls) -> Mapping[str, Declaration]:
        return {one.name: one.metadata["as"] for one in fields(cls)}

    @classmethod
    def parse(cls, settings: Mapping[str, str]) -> tuple[Self, list[str]]:
        """The options that `settings` spell, and the names of the settings that do not fit."""
        values, unfit = {}, []
        for name, declaration in cls.declared().items():
            try:
                if name in settings:
                    values[name] = declaration.spelling.parse(settings[name])
            except ValueError:
                unfit.append(name)
        return cls(**values), unfit

    def settings(self) -> dict[str, str]:
        """Those that differ from their defaults, spelled as in a link."""
        declared = self.declared()
        return {
            one.name: declared[one.name].spelling.spell(value)
            for one in fields(self)
            if (value := getattr(self, one.name)) not in (one.default, None)
        }

    def key(self, part: "type[Options] | None" = None) -> tuple[Hashable, ...]:
        """What a result depends on: all but the view options, or those of the base class `part`."""
        declared = part.declared() if part else self.declared()
        return tuple(getattr(self, name) for name, one in declared.items() if not one.view)
