"""Messages in the reader's language. Results are shared, so translate only when showing them."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from svdcore.messages import Catalogue, english, msg, render

LANGUAGES = {"en": "English", "ja": "日本語"}
_language = ContextVar("language", default="en")


def language() -> str:
    return _language.get()


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Holds for this thread alone, so visitors can use different languages at once."""
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def translated(text: str) -> str:
    """A message in the current language. Plain text stays as it is."""
    return str(render(text, _catalogue(language())))


def tr(template: str, /, **values: Any) -> str:
    """A message that is shown at once, such as a widget's label or a chart's title."""
    return translated(msg(template, **values))


def catalogue_path(code: str) -> Path:
    return Path(__file__).parent / code / "LC_MESSAGES" / "svdlab.po"


@cache
def _catalogue(code: str) -> Catalogue:
    if code == "en":
        return english
    from babel.messages.pofile import read_po

    with catalogue_path(code).open("rb") as file:
        # Japanese has one form for every count.
        texts = {
            (entry.id[0] if entry.pluralizable else entry.id): (
                entry.string[0] if entry.pluralizable else entry.string
            )
            for entry in read_po(file)
            if entry.string
        }
    return lambda template, many, count: str(texts.get(template) or english(template, many, count))
