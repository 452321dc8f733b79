"""The Japanese catalogue against the templates in the source. `make messages` updates it."""

import ast
import re
from pathlib import Path
from string import Formatter

from babel.messages.pofile import read_po

from svdcore.messages import listed, plural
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


def entries():
    """(English forms, Japanese)"""
    with locale.catalogue_path("ja").open("rb") as file:
        for entry in read_po(file):
            if entry.pluralizable:
                yield entry.id, entry.string[0]
            elif entry.id:
                yield (entry.id,), entry.string


def fields(template):
    return {part[1:] for part in Formatter().parse(template) if part[1] is not None}


def test_the_catalogue_translates_every_template_and_no_other():
    found = list(templates())
    assert [place for place, first in found if not isinstance(first, ast.Constant)] == []
    translated = {forms[0] for forms, japanese in entries() if japanese}
    assert translated == {first.value for _, first in found}


def test_translations_keep_placeholders_and_formulas():
    def formulas(text):
        return set(re.findall(r"\$[^$]+\$", text))

    for forms, japanese in entries():
        assert fields(japanese) == fields(forms[-1]), forms
        assert formulas(japanese) == formulas(forms[-1]), forms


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
