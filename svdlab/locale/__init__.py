"""Messages in the reader's language. Results are shared, so translate only when showing them."""

import gettext
import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from svdcore.messages import Catalogue, english, msg, render

SOURCE_LANGUAGE = "en"
_FOLDER = Path(__file__).parent
_language = ContextVar("language", default=SOURCE_LANGUAGE)


@cache
def languages() -> tuple[str, ...]:
    """The codes of English, and of every language that has a catalogue."""
    found = (folder.name for folder in _FOLDER.iterdir() if catalogue_path(folder.name).is_file())
    return SOURCE_LANGUAGE, *sorted(found)


@cache
def language_name(code: str, spoken_in: str) -> str:
    from babel import Locale

    return Locale.parse(code).get_display_name(spoken_in) or code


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
    return _FOLDER / code / "LC_MESSAGES" / "svdlab.po"


@cache
def _catalogue(code: str) -> Catalogue:
    """gettext reads only compiled catalogues, so the .po file is compiled in memory."""
    if code == SOURCE_LANGUAGE:
        return english
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with catalogue_path(code).open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    translations = gettext.GNUTranslations(compiled)

    def look_up(template: str, many: str | None, count: int) -> str:
        if many is None:
            return translations.gettext(template)
        return translations.ngettext(template, many, count)

    return look_up
