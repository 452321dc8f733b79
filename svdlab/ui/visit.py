"""What one visitor has chosen. It lives in the session, and so survives a change of page."""

import hashlib
import tempfile
import threading
import weakref
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from svdlab.limits import MB


class Upload:
    """A file's bytes, kept so that it can be read again with other settings.

    A large one waits in a nameless temporary file, which vanishes with the session.
    """

    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.size, self.start = name, len(data), data[:8]
        self.digest = hashlib.sha256(data).hexdigest()
        self._lock = threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(MB)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        if self.size > MB:
            self._file.rollover()
        self._file.write(data)

    def read(self) -> bytes:
        with self._lock:
            self._file.seek(0)
            return self._file.read()


@dataclass(frozen=True)
class Source:
    """An example by its key, or files with the overrides to read them by."""

    example: str | None = None
    files: tuple[Upload, ...] = ()
    overrides: Mapping[str, Any] = field(default_factory=dict)
    link: str | None = None

    @property
    def name(self) -> str:
        return self.files[0].name if len(self.files) == 1 else f"{len(self.files)} files"

    @property
    def identity(self) -> str:
        """The same for the same bytes, however they are read."""
        parts = [(file.name, file.digest) for file in self.files]
        return self.example or hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def key(self) -> tuple[str, str]:
        return self.identity, repr(sorted(self.overrides.items()))


@dataclass
class Workspace:
    """One kind of data. An `offered` source replaces the `current` one only once it has read."""

    current: Source | None = None
    offered: Source | None = None
    refused: Source | None = None
    problem: Exception | None = None
    settings: dict[str, str] = field(default_factory=dict)
    extras: dict[str, Upload] = field(default_factory=dict)
    loads: int = 0


@dataclass
class Visit:
    workspaces: dict[str, Workspace] = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)
    uploads: int = 0
    shown_view: int = 0


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        # The address is read once. After that it only mirrors the visit.
        st.session_state["visit"] = Visit(link=st.query_params.to_dict())
    visit: Visit = st.session_state["visit"]
    return visit
