"""Sentences that keep their template and values apart, so that they can be translated later."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, Self

# (template, plural template or None, count) -> the template in another language
Catalogue = Callable[[str, str | None, int], str]


def english(template: str, many: str | None, count: int) -> str:
    return template if many is None or count == 1 else many


class Message(str):
    """Its text is the English. A value that is a message is translated along with it."""

    template: str
    many: str | None
    values: Mapping[str, Any]

    def __new__(cls, template: str, many: str | None, values: Mapping[str, Any]) -> Self:
        chosen = english(template, many, values.get("count", 1))
        message = super().__new__(cls, chosen.format_map(values))
        message.template, message.many, message.values = template, many, values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.template, self.many, self.values)

    def render(self, catalogue: Catalogue) -> str:
        values = {name: render(value, catalogue) for name, value in self.values.items()}
        return catalogue(self.template, self.many, values.get("count", 1)).format_map(values)


class Joined(str):
    """Sentences in a row, or the items of a list. Languages differ in the separator too."""

    separator: str
    parts: tuple[str, ...]

    def __new__(cls, separator: str, parts: Iterable[str]) -> Self:
        kept = tuple(parts)
        joined = super().__new__(cls, separator.join(kept))
        joined.separator, joined.parts = separator, kept
        return joined

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.separator, self.parts)

    def render(self, catalogue: Catalogue) -> str:
        separator: str = render(self.separator, catalogue)
        return separator.join(map(partial(render, catalogue=catalogue), self.parts))


def render(value: Any, catalogue: Catalogue) -> Any:
    """A message in the catalogue's language; anything else, such as a user's text, as it is."""
    return value.render(catalogue) if isinstance(value, Message | Joined) else value


def msg(template: str, /, **values: Any) -> Message:
    """`template` is a literal: a whole sentence or label, with named `str.format` fields.

    >>> msg("Row {row} is {value:.1f}.", row=2, value=0.5)
    'Row 2 is 0.5.'
    """
    return Message(template, None, values)


def plural(one: str, many: str, /, count: int, **values: Any) -> Message:
    """
    >>> plural("{count:,} row was dropped.", "{count:,} rows were dropped.", 1200)
    '1,200 rows were dropped.'
    """
    return Message(one, many, {"count": int(count), **values})


def sentences(*parts: str | None) -> str:
    """Whole sentences, one after another. Empty ones are skipped."""
    return Joined(msg(" "), filter(None, parts))


def listed(items: Iterable[object], most: int = 6) -> str:
    """
    >>> listed("abcd", 2)
    'a, b and 2 more'
    """
    names = [item if isinstance(item, str) else str(item) for item in items]
    shown = Joined(msg(", "), names[:most])
    if len(names) <= most:
        return shown
    return msg("{items} and {more:,} more", items=shown, more=len(names) - most)
