"""Sentences for files that leave the app: they quote nothing that was left out."""

import re
from collections.abc import Callable
from typing import Any

from svdcore.messages import Joined, Message

_QUOTED = re.compile("“([^“”]*)”")
_WITHHELD = "“…”"


def quotes_in(text: str) -> list[str]:
    """The user's own texts, as `wording.quoted` marks them."""
    return _QUOTED.findall(text)


def withholding(text: Any, may_stay: Callable[[str], bool] = lambda _: False) -> Any:
    """A message that can still be translated, without the quotes that may not stay.

    >>> from svdcore.messages import listed, msg
    >>> withholding(msg("Rows {names}.", names=listed(["“a”", "“b”", "“c”"])), "a".__eq__)
    'Rows “a”, “…”.'
    """
    if isinstance(text, Message):
        values = {name: withholding(value, may_stay) for name, value in text.values.items()}
        return Message(text.template, text.many, values)
    if isinstance(text, Joined):
        parts = [withholding(part, may_stay) for part in text.parts]
        named = [part for part in parts if part != _WITHHELD]
        return Joined(text.separator, named + [_WITHHELD] * (len(named) < len(parts)))
    if isinstance(text, str):
        return _QUOTED.sub(lambda quote: quote[0] if may_stay(quote[1]) else _WITHHELD, text)
    return text
