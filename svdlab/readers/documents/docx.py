"""The text of a Word file: a line for each paragraph, and for each row of a table."""

import re
from xml.parsers import expat

from svdcore.messages import msg
from svdlab.readers.formats import damaged, open_zip, read_member, refusal
from svdlab.readers.packing import Content

_BODY = re.compile(r"word/document\d*\.xml")
# A second copy of a text box, readings above kanji, and the old place of moved text.
_UNSEEN = {"Fallback", "rt", "moveFrom"}
_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def docx_lines(content: Content) -> list[str]:
    """A table's cells are set apart by tabs."""
    if not content.data.startswith(b"PK"):
        raise refusal(content.format)
    archive = open_zip(content.data)
    if not (body := next(filter(_BODY.fullmatch, archive.namelist()), None)):
        raise refusal(content.format)
    parser, text = expat.ParserCreate(), _Text()
    parser.StartElementHandler, parser.EndElementHandler = text.open, text.close
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text.add, _refuse_doctype
    try:
        parser.Parse(read_member(archive, body), True)
    except (expat.ExpatError, LookupError):
        raise damaged("Word") from None
    content.remarks.notes.append(msg("Read the paragraphs of a Word document."))
    return [line.removesuffix("\t") for line in "".join(text.pieces).split("\n")]


def _refuse_doctype(*_: object) -> None:
    """Word writes none, and its entities could swell the text past every limit."""
    raise expat.ExpatError("DOCTYPE")


class _Text:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._in_text, self._tables, self._unseen = False, 0, 0

    def open(self, tag: str, _: object) -> None:
        name = tag.rpartition(":")[2]
        self._in_text = name == "t"
        self._tables += name == "tbl"
        self._unseen += name in _UNSEEN

    def add(self, text: str) -> None:
        if self._in_text and not self._unseen:
            self.pieces.append(re.sub("[\t\r\n]", " ", text))

    def close(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        self._in_text = False
        self._tables -= name == "tbl"
        self._unseen -= name in _UNSEEN
        if not self._unseen and (mark := _MARKS.get(name) or self._ending(name)):
            self.pieces.append(mark)

    def _ending(self, name: str) -> str:
        if name == "p":
            return " " if self._tables else "\n"
        return {"tc": "\t", "tr": "\n"}.get(name, "") if self._tables == 1 else ""
