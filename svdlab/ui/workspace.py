"""A visitor's work on one kind of data: its source, its settings and its further files."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from svdcore.messages import plural
from svdlab.files import File


@dataclass(frozen=True)
class Source:
    """An example by its key, or files with the overrides to read them by."""

    example: str | None = None
    files: tuple[File, ...] = ()
    overrides: Mapping[str, Any] = field(default_factory=dict)
    link: str | None = None

    @property
    def name(self) -> str:
        if len(self.files) == 1:
            return self.files[0].name
        return plural("{count:,} file", "{count:,} files", len(self.files))

    @property
    def identity(self) -> str:
        """The same for the same bytes, however they are read."""
        parts = [(file.name, file.digest) for file in self.files]
        return self.example or hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def key(self) -> tuple[str, str]:
        return self.identity, repr(sorted(self.overrides.items()))


@dataclass(eq=False)
class Desk:
    """One source and all that was chosen for it, with `settings` spelled as in a link.

    A `fresh` desk has yet to take over the settings and attachments that its data brings.
    Widgets belong to an `id`, so that a choice made for other data never reaches this.
    """

    source: Source
    settings: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, File] = field(default_factory=dict)
    fresh: bool = True
    id: str = field(default_factory=lambda: secrets.token_hex(6))

    def copy(self, **changes: Any) -> "Desk":
        own: dict[str, Any] = {
            "settings": dict(self.settings),
            "attachments": dict(self.attachments),
        }
        return replace(self, **(own | changes))

    def renewed(self) -> "Desk":
        """The same work, on which every widget starts afresh."""
        return Desk(self.source, self.settings, self.attachments, self.fresh)

    @property
    def files(self) -> list[File]:
        return [*self.source.files, *self.attachments.values()]


@dataclass(frozen=True)
class Refusal:
    desk: Desk
    name: str
    problem: Exception


@dataclass
class Workspace:
    """An `offered` desk replaces the `current` one only once it has been read and analysed."""

    current: Desk | None = None
    offered: Desk | None = None
    refused: Refusal | None = None
    address: dict[str, str] = field(default_factory=dict)
    heard: float | None = None

    @property
    def desk(self) -> Desk:
        assert self.current is not None
        return self.current

    def offer(self, source: Source) -> None:
        """New data starts clean."""
        self.offered = Desk(source)

    def offer_attachment(self, key: str, file: File) -> None:
        desk = (self.offered or self.desk).copy()
        desk.attachments[key] = file
        self.offered = desk

    def set(self, name: str, text: str | None) -> None:
        """A choice made while new data is on its way is meant for that data."""
        settings = (self.offered or self.desk).settings
        if text is None:
            settings.pop(name, None)
        else:
            settings[name] = text

    @property
    def desks(self) -> list[Desk]:
        return [desk for desk in (self.current, self.offered) if desk]

    @property
    def files(self) -> list[File]:
        return [file for desk in self.desks for file in desk.files]

    def copy(self) -> "Workspace":
        current, offered = (desk and desk.copy() for desk in (self.current, self.offered))
        return Workspace(current, offered, None, dict(self.address), self.heard)
