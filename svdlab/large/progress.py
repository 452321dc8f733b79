"""How far a pass has come, for a terminal or a log."""

import time
from typing import TextIO

from svdcore.messages import msg

_SECONDS_BETWEEN_LOG_LINES = 5.0


class Meter:
    """A terminal gets one line that changes. A log gets a line now and then, and at each end."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._last, self._shown = stream, time.monotonic(), ""

    def __call__(self, doing: str, done: int, total: int) -> None:
        line = msg(
            "{doing}: {share:.0%} ({done:,} of {total:,} blocks)",
            doing=doing,
            share=done / total,
            done=done,
            total=total,
        )
        if self._stream.isatty():
            self._show(line)
        elif done == total or time.monotonic() - self._last > _SECONDS_BETWEEN_LOG_LINES:
            print(line, file=self._stream, flush=True)
            self._last = time.monotonic()

    def close(self) -> None:
        if self._shown:
            self._show("")

    def _show(self, line: str) -> None:
        print(f"\r{' ' * len(self._shown)}\r{line}", end="", file=self._stream, flush=True)
        self._shown = line
