"""Runs of a page take turns. Python runs one thread at a time, so runs that overlap would each
be as slow as all of them together."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """A run that outlasts its turn goes on beside the next, so it holds nobody up for long."""

    def __init__(self, turn_seconds: float) -> None:
        self._turn_seconds, self._line = turn_seconds, threading.Lock()
        self._ahead, self._turn_ends = threading.Event(), 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        done = threading.Event()
        with self._line:
            self._ahead.wait(max(self._turn_ends - time.monotonic(), 0))
            self._ahead, self._turn_ends = done, time.monotonic() + self._turn_seconds
        try:
            yield
        finally:
            done.set()


# Redrawing a page is quick, and should not wait behind those who open a page or new data.
REDRAWS, OPENINGS = Turns(0.15), Turns(0.4)
