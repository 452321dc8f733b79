"""The catalogues against the templates in the source. `make generated` updates them."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

from svdcore.messages import listed, msg, plural
from svdlab import locale

ROOT = Path(__file__).parents[2]
SOURCES = [ROOT / "app.py"] + [
    path for folder in ("pages", "svdcore", "svdlab") for path in (ROOT / folder).rglob("*.py")
]


def templates():
    """(place, first argument) of each call that makes a message."""
    for path in set(SOURCES) - {Path(locale.__file__)}:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func) in ("msg", "tr", "plural"):
                yield f"{path.name}:{node.lineno}", node.args[0]


def entries(code):
    """(English forms, translated forms)"""
    with locale.catalogue_path(code).open("rb") as file:
        for entry in read_po(file):
            if entry.pluralizable:
                yield entry.id, entry.string
            elif entry.id:
                yield (entry.id,), (entry.string,)


def fields(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


@pytest.mark.parametrize("code", locale.languages()[1:])
def test_the_catalogue_translates_every_template_and_no_other(code):
    found = list(templates())
    assert [place for place, first in found if not isinstance(first, ast.Constant)] == []
    translated = {forms[0] for forms, texts in entries(code) if all(texts)}
    assert translated == {first.value for _, first in found}


@pytest.mark.parametrize("code", locale.languages()[1:])
def test_translations_keep_placeholders_and_formulas(code):
    def formulas(text):
        return set(re.findall(r"\$[^$]+\$", text))

    for forms, texts in entries(code):
        assert fields(texts[-1]) == fields(forms[-1]), forms
        assert formulas(texts[-1]) == formulas(forms[-1]), forms


def test_a_message_is_translated_with_its_values_but_a_users_text_is_not():
    message = plural(
        "Left out {count:,} row: {names}.",
        "Left out {count:,} rows: {names}.",
        1200,
        names=listed(["Download", "{x}"]),
    )
    with locale.speaking("ja"):
        assert locale.translated(message) == "1,200 行を除きました：Download、{x}。"
    assert locale.translated(message) == "Left out 1,200 rows: Download, {x}."


POLISH = r"""
msgid ""
msgstr ""
"Content-Type: text/plain; charset=utf-8\n"
"Plural-Forms: nplurals=3; plural=n==1 ? 0 : n%10>=2 && n%10<=4 && n%100/10!=1 ? 1 : 2;\n"

msgid "{count} file"
msgid_plural "{count} files"
msgstr[0] "{count} plik"
msgstr[1] "{count} pliki"
msgstr[2] "{count} plików"
"""


def test_a_third_language_is_one_catalogue_with_its_own_plural_rule(tmp_path, monkeypatch):
    monkeypatch.setattr(locale, "_FOLDER", tmp_path)
    locale.catalogue_path("pl").parent.mkdir(parents=True)
    locale.catalogue_path("pl").write_text(POLISH, encoding="utf-8")
    assert locale.languages.__wrapped__() == ("en", "pl")
    assert locale.language_name("pl", spoken_in="pl") == "polski"
    counts = [plural("{count} file", "{count} files", count) for count in (1, 3, 12, 22)]
    with locale.speaking("pl"):
        assert locale.translated(listed(counts)) == "1 plik, 3 pliki, 12 plików, 22 pliki"
        assert locale.translated(msg("Not translated yet")) == "Not translated yet"
