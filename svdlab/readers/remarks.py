"""What a reader has to say about a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from svdcore import InputError
from svdcore.errors import message_of
from svdcore.messages import msg, sentences
from svdlab.wording import quoted


class SheetError(InputError):
    """A fault in one sheet, where choosing one of the other `sheets` may help."""

    def __init__(self, message: str, sheets: list[str]) -> None:
        super().__init__(message)
        self.sheets = sheets


@dataclass
class Remarks:
    """The decisions taken, and what the file left open.

    `sheets` is what the `sheet` override chooses among: sheets, arrays or an archive's files.
    """

    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""

    def copy(self) -> "Remarks":
        return Remarks(list(self.notes), list(self.doubts), self.sheets, self.sheet)

    @contextmanager
    def offering_sheets(self) -> Iterator[None]:
        """A refusal inside says which sheet it is about, and keeps the others on offer."""
        try:
            yield
        except InputError as error:
            if not self.sheets:
                raise
            where = msg("{name} could not be read.", name=quoted(self.sheet)) if self.sheet else ""
            raise SheetError(sentences(where, message_of(error)), self.sheets) from None
