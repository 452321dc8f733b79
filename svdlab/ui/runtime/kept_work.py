"""Work that waits on the server for its tab to come back."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from svdlab import limits
from svdlab.ui.runtime.workspace import Workspace

# What all departed tabs may hold together, in tabs of the largest size, and in number.
_FULL_TABS, _MOST_TABS = 10, 1000


def size_of(workspace: Workspace) -> int:
    settings = workspace.current.settings.values() if workspace.current else ()
    texts = [*settings, *workspace.drafts.values()]
    return sum(file.size for file in set(workspace.files)) + sum(map(len, texts))


def part_to_keep(workspace: Workspace) -> Workspace | None:
    """The whole if it fits, else the current work without what it replaced, else nothing."""
    parts = workspace, replace(workspace, replaced=None)
    return next((part for part in parts if size_of(part) <= limits.KEPT.value * limits.MB), None)


@dataclass
class KeptWork:
    session: str
    workspaces: Mapping[str, Workspace]
    language: str | None
    last_seen: float = 0.0


class KeptWorkStore:
    """Holds files and settings, never results. Only the token that a tab was given opens it."""

    def __init__(
        self, is_connected: Callable[[str], bool], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._is_connected, self._clock = is_connected, clock
        self._kept: dict[str, KeptWork] = {}
        self._lock = threading.Lock()

    def keep(self, token: str, work: KeptWork) -> None:
        work.last_seen = self._clock()
        with self._lock:
            self._kept[token] = work

    def claim(self, token: str) -> KeptWork | None:
        """A duplicated tab claims work that is still in use, which then stays here too."""
        with self._lock:
            work = self._kept.get(token)
            if work and not self._is_connected(work.session):
                del self._kept[token]
            return work

    def sweep(self) -> None:
        """Drop departed tabs' work when its time is up, and the oldest when there is too much."""
        now, room, places = self._clock(), _FULL_TABS * limits.KEPT.value * limits.MB, _MOST_TABS
        with self._lock:
            for token, work in sorted(self._kept.items(), key=lambda item: -item[1].last_seen):
                if self._is_connected(work.session):
                    work.last_seen = now
                    continue
                size = sum(map(size_of, work.workspaces.values()))
                if now - work.last_seen > 60 * limits.kept_minutes() or size > room or not places:
                    del self._kept[token]
                else:
                    room, places = room - size, places - 1
