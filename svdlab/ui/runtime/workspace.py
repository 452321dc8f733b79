"""A visitor's work on one kind of data: its source, its settings and its further files."""

import hashlib
import secrets
from collections.abc import Collection, Hashable, Mapping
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
class Inputs:
    """One source and all that was chosen for it, with `settings` spelled as in a link.

    While `fresh`, they have yet to take over the settings and attachments that the data brings.
    Widgets' keys hold the `id`, so that a choice made for other data never reaches these.
    """

    source: Source
    settings: dict[str, str] = field(default_factory=dict)
    attachments: dict[str, File] = field(default_factory=dict)
    fresh: bool = True
    id: str = field(default_factory=lambda: secrets.token_hex(6))
    dropped: str = ""  # names the choices that did not outlast the latest reading

    def copy(self, **changes: Any) -> "Inputs":
        own: dict[str, Any] = {
            "settings": dict(self.settings),
            "attachments": dict(self.attachments),
        }
        return replace(self, **(own | changes))

    def renewed(self) -> "Inputs":
        """The same work, on which every widget starts afresh."""
        return Inputs(self.source, self.settings, self.attachments, self.fresh)

    def file_replaced_in(self, later: "Inputs") -> File | None:
        """An attachment that has another file in its place there."""
        files = self.attachments.items()
        return next((file for key, file in files if later.attachments.get(key, file) != file), None)

    @property
    def files(self) -> list[File]:
        return [*self.source.files, *self.attachments.values()]


@dataclass(frozen=True)
class Refusal:
    inputs: Inputs
    name: str
    problem: Exception
    id: str = field(default_factory=lambda: secrets.token_hex(6))


@dataclass
class Workspace:
    """`offered` inputs replace the `current` ones only once they have been read and analysed.

    `replaced` is what one click brings back.
    """

    current: Inputs | None = None
    offered: Inputs | None = None
    refused: Refusal | None = None
    replaced: Inputs | None = None
    address: dict[str, str] = field(default_factory=dict)
    rank_chosen_at: float | None = None
    drafts: dict[str, str] = field(default_factory=dict)  # typed text that belongs in no link

    @property
    def inputs(self) -> Inputs:
        assert self.current is not None
        return self.current

    def offer(self, source: Source) -> None:
        """New data starts clean."""
        self.offered = Inputs(source)

    def offer_attachment(self, key: str, file: File) -> None:
        inputs = (self.offered or self.inputs).copy()
        inputs.attachments[key] = file
        self.offered = inputs

    def accept(self, inputs: Inputs) -> None:
        before = self.inputs
        if inputs.source.identity == before.source.identity:
            is_replacement = before.file_replaced_in(inputs) is not None
        else:  # a look through the examples must not put the user's own files out of reach
            is_replacement = bool(before.files or inputs.files)
        if is_replacement:
            self.replaced = before
        elif self.replaced is inputs:
            self.replaced = None
        self.current, self.refused = inputs, None

    def bring_back(self) -> None:
        self.offered = self.replaced

    def state(self, ignored_settings: Collection[str]) -> Hashable:
        """Equal for as long as the work is the same."""
        if (inputs := self.current) is None:
            return None
        settings = frozenset(x for x in inputs.settings.items() if x[0] not in ignored_settings)
        files = frozenset((key, file.digest) for key, file in inputs.attachments.items())
        pending = self.offered is not None, self.refused and self.refused.id
        return inputs.id, inputs.source.key, settings, files, pending

    def set(self, name: str, text: str | None) -> None:
        """A choice made while new data is on its way is meant for that data."""
        settings = (self.offered or self.inputs).settings
        if text is None:
            settings.pop(name, None)
        else:
            settings[name] = text

    @property
    def all_inputs(self) -> list[Inputs]:
        return [inputs for inputs in (self.current, self.offered) if inputs]

    @property
    def files(self) -> list[File]:
        held = filter(None, (self.current, self.offered, self.replaced))
        return [file for inputs in held for file in inputs.files]

    def copy(self) -> "Workspace":
        return replace(
            self,
            current=self.current and self.current.copy(),
            offered=self.offered and self.offered.copy(),
            replaced=self.replaced and self.replaced.copy(),
            refused=None,
            address=dict(self.address),
            drafts=dict(self.drafts),
        )
