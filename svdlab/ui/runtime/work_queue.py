"""First come, first served, with a fixed number of jobs running at once."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

POLL_SECONDS = 0.25


class WorkQueue:
    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._tickets: list[object] = []
        self._changed = threading.Condition()

    @contextmanager
    def slot(self, on_wait: Callable[[int], None] = lambda ahead: None) -> Iterator[None]:
        """Wait for a turn. `on_wait` is told how many jobs are ahead, and 0 at the start.

        If it raises, the job leaves the queue without ever running.
        """
        ticket = object()
        with self._changed:
            self._tickets.append(ticket)
        try:
            patience = 0.0
            while ahead := self._ahead_of(ticket, patience):
                on_wait(ahead)
                patience = POLL_SECONDS
            on_wait(0)
            yield
        finally:
            with self._changed:
                self._tickets.remove(ticket)
                self._changed.notify_all()

    def _ahead_of(self, ticket: object, patience: float) -> int:
        with self._changed:
            self._changed.wait_for(lambda: ticket in self._tickets[: self._slots], patience)
            place = self._tickets.index(ticket)
            return place if place >= self._slots else 0
