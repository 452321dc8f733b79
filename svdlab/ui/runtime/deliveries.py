"""A click on a download button, and its file on the way to the browser."""

import secrets
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from svdlab.files import File
from svdlab.limits import MB

# Streamlit drops a connection whose ping waits 30 s behind a piece, and the page waits as long.
# So pieces start small, and grow only while they take less than this.
_PIECE_SECONDS = 1.0
_SMALLEST_PIECE = MB // 8
_LARGEST_PIECE = 2 * MB  # 17 s, if the line falls to 1 Mbit/s


@dataclass(frozen=True)
class Click:
    """What was on screen: the page, the id of its inputs, and the slider's value if it had one."""

    id: int
    page: str
    inputs: str
    rank: int | None
    button: str
    label: str

    @classmethod
    def reported(cls, report: Mapping[str, Any]) -> "Click":
        page, inputs, button, label = (
            str(report.get(name)) for name in ("page", "inputs", "button", "label")
        )
        return cls(int(report["id"]), page, inputs, report.get("rank"), button, label)


@dataclass(eq=False)
class Delivery:
    """Once `build` has been called, there is a `file` or a `problem`."""

    click: int
    name: str
    build: Callable[[], bytes]
    seconds: float
    file: File | None = None
    problem: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    lock: "threading.RLock" = field(default_factory=threading.RLock)
    clock: Callable[[], float] = time.monotonic
    _received: int = 0
    _piece_size: int = _SMALLEST_PIECE
    _sent_at: float | None = None

    def next_piece(self) -> tuple[dict[str, Any], bytes]:
        """Its description and its bytes: the same until the browser confirms them."""
        assert self.file is not None
        if self._sent_at is None:
            self._sent_at = self.clock()
        place = {"start": self._received, "size": self.file.size}
        description = {"file": self.id, "click": self.click, "name": self.name, **place}
        return description, self.file.read(self._received, self._piece_size)

    def confirm(self, received: int) -> bool:
        """Notes how many bytes the browser has. True if that is the whole file."""
        if received > self._received and self._sent_at is not None:
            was_quick = self.clock() - self._sent_at < _PIECE_SECONDS
            size = self._piece_size * 2 if was_quick else self._piece_size // 4
            self._piece_size = min(max(size, _SMALLEST_PIECE), _LARGEST_PIECE)
            self._received, self._sent_at = received, None
        return self.file is not None and received >= self.file.size
