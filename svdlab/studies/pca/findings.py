"""All that the PCA page, its files and its report are made from.

A `Method` finds the components. A `Part` adds something to them, such as a rotation or segments.
Each gives its own share of the outputs, which `files`, `report` and `study` put together.
"""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, TypeVar

from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis
from svdlab.exports.report import Block
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.matrix import Matrix
from svdlab.shaping.table import Table
from svdlab.shaping.unused import notes_on_reading
from svdlab.studies.matrices import MatrixOptions
from svdlab.studies.pca.associations import Association
from svdlab.studies.pca.projection import Projection
from svdlab.studies.pca.score_plot import Captioned
from svdlab.studies.pca.space import Axes, Space
from svdlab.studies.pca.view import Mark, Palette, View
from svdlab.studies.study import Ranks


class Part:
    def files(self, found: "Findings", view: View) -> Builders:
        return {}

    def record(self, found: "Findings", view: View) -> dict[str, Any]:
        """Keys of the JSON."""
        return {}

    def summary(self, found: "Findings", view: View) -> list[str]:
        """Lines that the command prints."""
        return []

    def report(self, found: "Findings", view: View) -> list[Block]:
        return []

    def script(self, found: "Findings") -> str:
        """Lines of reproduce.py, which hold no text of the user's.

        The method's lines come first. They leave `scores`, unrotated and for at least `found.k`
        components, and `save(name, array)`.
        """
        return ""

    @property
    def columns_told(self) -> list[str]:
        """The columns whose figures it gives, which a link or a saved analysis must carry."""
        return []

    def marks(self) -> list[Mark]:
        """A class for each row: for scores.csv, and to colour the map."""
        return []

    def new_marks(self) -> list[Mark]:
        """The same for each new row."""
        return []


class Method(Part, ABC):
    """`key` names it in the JSON. Its `space` is never rotated.

    Unless it `has_rows`, the points of that space are the table's columns.
    """

    key: ClassVar[str]
    has_rows: ClassVar[bool] = True
    space: Space

    @property
    def analysis(self) -> Analysis | None:
        """The SVD of the table's centred columns, if that is what the components are."""
        return None

    @property
    def variables(self) -> Table:
        """The rows of `space`, with the columns as the user knows them."""
        return self.space.table

    @property
    def analysed(self) -> set[str]:
        """The names of the variables that shape the components."""
        return set(self.variables.col_labels)

    @property
    def notes(self) -> list[str]:
        """What was done to the table."""
        return self.space.table.notes

    @property
    def fine_print(self) -> list[str]:
        """Conventions and second opinions, for the end of the report."""
        return []

    @property
    @abstractmethod
    def ranks(self) -> Ranks: ...

    @property
    @abstractmethod
    def sentence(self) -> str:
        """Names the method."""

    @abstractmethod
    def title(self, name: str) -> str:
        """Of the report on the data called `name`."""

    @abstractmethod
    def kept_sentence(self, k: int) -> str: ...

    @abstractmethod
    def map(self, space: Space, view: View) -> Captioned:
        """The main plot. `space` is this method's, as rotated and named."""

    @abstractmethod
    def shares_plot(self, k: int) -> Captioned: ...

    def readings(self, found: "Findings") -> list[str]:
        """What the leading components stand for, a sentence each."""
        return []

    def project(self, file: File, matrix: Matrix, options: MatrixOptions) -> Projection | None:
        """The unrotated scores of new rows, if the method can place any."""
        return None


SomePart = TypeVar("SomePart", bound=Part)


@dataclass(frozen=True, eq=False)
class Findings:
    """`space` is the method's, as rotated and named. `key` is all that the method depends on."""

    name: str
    matrix: Matrix
    key: Hashable
    doubts: list[str]
    method: Method
    k: int
    space: Space
    axes: Axes
    palette: Palette
    associations: dict[str, Association]
    projection: Projection | None = None
    parts: tuple[Part, ...] = ()
    has_pixels: bool = False

    def adding(self, part: Part) -> "Findings":
        return replace(self, parts=(*self.parts, part), palette=self.palette.adding(part.marks()))

    def part(self, kind: type[SomePart]) -> SomePart | None:
        return next((part for part in self.parts if isinstance(part, kind)), None)

    @property
    def all_parts(self) -> tuple[Part, ...]:
        return self.method, *self.parts

    @property
    def columns_told(self) -> list[str]:
        return [name for part in self.parts for name in part.columns_told]

    @property
    def analysis(self) -> Analysis | None:
        return self.method.analysis

    @property
    def shape(self) -> tuple[int, int]:
        """Of the matrix that was factored, of which the table may be only a sample."""
        return self.analysis.overall.shape if self.analysis else self.space.table.values.shape

    @property
    def is_plain_table(self) -> bool:
        """Whether each column means something alone, as a pixel or a point of a curve does not."""
        return self.axes.columns is None and not self.has_pixels

    @property
    def notes(self) -> list[str]:
        method = self.method
        return notes_on_reading(self.matrix, method.space.table, method.analysed) + method.notes

    @property
    def shares_plot(self) -> Captioned:
        chart, meaning = self.method.shares_plot(self.k)
        rotated = "" if self.space.turn is None else msg("The bars are from before the rotation.")
        return Captioned(chart, sentences(meaning, rotated))

    @property
    def script(self) -> str:
        """The ending of reproduce.py."""
        return "\n\n".join(filter(None, (part.script(self) for part in self.all_parts)))

    def written(self, view: View) -> int:
        """Files hold the kept components, and any further ones that are plotted."""
        return max(self.k, max(view.components) + 1, min(self.space.count, 2))
