"""A file's lines of text, and a document for each line or paragraph."""

import re

from svdcore import InputError
from svdcore.messages import msg
from svdlab import limits
from svdlab.advice import Advice
from svdlab.matrix import numbered
from svdlab.readers.decoding import decode_lines
from svdlab.readers.documents.corpus import (
    Corpus,
    are_mostly_numbers,
    only_numbers,
    opening_question,
)
from svdlab.readers.documents.docx import docx_lines
from svdlab.readers.formats import Format
from svdlab.readers.packing import Content

_PROLOGUE = r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_REFUSED = {
    r"\s*\{\\rtf": msg("This is an RTF file. Save it as plain text or .docx, or paste its text."),
    rf"{_PROLOGUE}<(!DOCTYPE\s+)?svg\b": msg(
        "This is an SVG picture, not text. Upload documents as plain text, .docx or a table."
    ),
}
_MARKUP = rf"\s*<\?xml|{_PROLOGUE}<(!DOCTYPE|html)\b"


def text_lines(content: Content) -> list[str]:
    """Of plain text or a Word file. Some pictures and documents are text only in form."""
    if content.format is Format.WORD_PROCESSOR:
        return docx_lines(content)
    lines = decode_lines(content, limits.DOCUMENTS)
    start = " ".join(line[:2000] for line in lines[:50])
    for pattern, refusal in _REFUSED.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(refusal)
    if re.match(_MARKUP, start, re.IGNORECASE):
        content.remarks.doubts.append(
            Advice(
                "markup",
                msg(
                    "This is HTML or XML: its lines are seldom documents, and its scripts count as "
                    "words. Save it as plain text instead."
                ),
            )
        )
    return lines


def from_lines(lines: list[str], layout: str | None, content: Content) -> Corpus:
    overrides, remarks = content.overrides, content.remarks
    limits.TEXT.check(sum(map(len, lines)))
    text = "\n".join(map(str.strip, lines[overrides.skip_rows or 0 :])).strip()
    if layout is None and re.match(r"\.I \d+\n", text):  # SMART, as in the classic collections
        pieces = re.split(r"(?m)^\.I \d+$", re.sub(r"(?m)^\.[A-Z]$", "", text))
        remarks.notes.append(msg("Layout: a document per .I record."))
    elif layout == "paragraphs":
        pieces = text.split("\n\n")
        remarks.notes.append(msg("Layout: a document per paragraph."))
    else:
        pieces = text.split("\n")
        remarks.notes.append(msg("Layout: a document per line."))
        if layout is None and 2 < text.count("\n\n") < len(pieces) / 4:
            remarks.doubts.append(
                Advice(
                    "paragraphs",
                    msg(
                        "Each line was read as a document, but blank lines suggest paragraphs. If "
                        "those are the documents, choose one per paragraph."
                    ),
                )
            )
    texts = [" ".join(piece.split()) for piece in pieces if piece.strip()]
    texts = texts[overrides.header_rows or 0 : max(len(texts) - (overrides.skip_footer or 0), 0)]
    if layout is None and are_mostly_numbers(texts):
        raise only_numbers()
    if overrides.header_rows is None:
        remarks.doubts += opening_question(texts)
    return Corpus(numbered(len(texts)), texts, remarks)
