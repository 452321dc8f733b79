"""What a page and its command share: a kind of data, options, and a pure `run`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from svdcore.messages import msg
from svdlab import limits
from svdlab.examples import Example
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.options import TEXT, WHOLE, Flag, Options, option
from svdlab.stages import Stage


@dataclass(frozen=True)
class StudyOptions(Options):
    k: int | None = option(
        None, WHOLE, Flag("-k", "the components to keep (default: as suggested)"), view=True
    )
    tab: str = option("", TEXT, view=True)


Content = TypeVar("Content")
Chosen = TypeVar("Chosen", bound=StudyOptions)
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class Data(Generic[Content]):
    """What was read. An example or a saved analysis brings `settings` and `attachments` along."""

    name: str
    content: Content
    attachments: Mapping[str, File] = field(default_factory=dict)
    settings: Mapping[str, str] = field(default_factory=dict)
    is_saved: bool = False


class Override(NamedTuple):
    """A decision that the user may take over from the reader, as a command flag."""

    name: str
    help: str
    parse: Callable[[str], Any] = str
    several: bool = False
    flag: str | None = None  # where the name's own flag is taken


TABLE_OVERRIDES = (
    Override("encoding", "such as utf-8 or cp932"),
    Override("separator", "comma, semicolon, tab, pipe, space or one character"),
    Override("decimal", "point or comma"),
    Override("sheet", "a sheet or array: its name, or its number from 1"),
    Override("skip_rows", "lines above the table", int),
    Override("skip_footer", "rows below the table", int),
    Override("header_rows", "0 for no header", int),
    Override("label_columns", "0 for no row labels", int),
    Override("missing_code", "a number that marks missing cells", float),
    Override("columns", "the columns to analyse: names, or numbers from 1", several=True),
)


@dataclass(frozen=True)
class DataKind(Generic[Content]):
    """Studies of one kind share their data and settings. `upload` and `formats` are messages.

    `follow` carries settings from one reading of a file to the next, and names what it drops.
    """

    key: str
    read: Callable[[Sequence[File], Mapping[str, Any]], Data[Content]]
    examples: Mapping[str, Example[Content]]
    upload: str
    formats: str
    limit: limits.Limit
    overrides: Sequence[Override] = ()
    paste_hint: str = ""
    several: bool = False
    from_link: Callable[[str], File] | None = None
    follow: Callable[[Content, Content, Mapping[str, str]], tuple[dict[str, str], str]] | None = (
        None
    )
    sparse_limit: limits.Limit | None = None

    @property
    def stated_limit(self) -> str:
        limit, sparse = self.limit.stated, self.sparse_limit
        if sparse is None:
            return msg("Up to {limit}.", limit=limit)
        return msg("Up to {limit}, or {entries} if sparse.", limit=limit, entries=sparse.stated)

    def example(self, key: str) -> Data[Content]:
        example = self.examples[key]
        return Data(example.title, example.load(), settings=example.defaults)


class Attachment(NamedTuple):
    """A second file, which `run` reads. A `lasting` one stays with newer data that it fits."""

    key: str
    flag: Flag
    lasting: bool = False


class Ranks(NamedTuple):
    """The range of k. `usual` is shown as the suggested k if it is `advised`."""

    least: int
    most: int
    usual: int
    advised: bool = True

    def clamp(self, k: int | None) -> int:
        return min(max(self.usual if k is None else k, self.least), self.most)


@dataclass(frozen=True)
class Study(Generic[Content, Chosen, Result]):
    """`files`, `record` (the JSON) and `summary` (lines of text) take a result, options and k.

    `run` is called on every rerun, so all that is slow in it goes through its stage. Downloads
    have k in their names, apart from the files that are `same_for_every_k`. New data must
    pass `vet`, by default `run`, before it replaces the old. `saved` builds the file of `--save`.

    `advise` gives the doubts that need no result. A set-up takes those that are recommended.
    A record has `notes` and `doubts`, and under `advice` any that is no doubt.
    """

    key: str
    kind: DataKind[Content]
    options: type[Chosen]
    run: Callable[[Data[Content], Chosen, Stage], Result]
    ranks: Callable[[Result], Ranks]
    files: Callable[[Result, Chosen, int], Builders] = lambda *_: {}
    record: Callable[[Result, Chosen, int], dict[str, Any]] = lambda *_: {}
    summary: Callable[[Result, Chosen, int], list[str]] = lambda *_: []
    same_for_every_k: Collection[str] = ()
    attachments: Sequence[Attachment] = ()
    landing: str | None = None
    tabs_without_data: Collection[str] = ()
    vet: Callable[[Data[Content], Chosen, Stage], object] | None = None
    advise: Callable[[Data[Content], Chosen, Stage], list[str]] | None = None
    saved: Callable[[Data[Content], Result, Chosen, int], bytes] | None = None


AnyStudy = Study[Any, Any, Any]
