"""All that the PCA page, its files and its report are made from."""

from dataclasses import dataclass

from svdcore.components.horn import Horn
from svdcore.messages import msg, plural, sentences
from svdlab.analysis import Analysis
from svdlab.components.associations import Association
from svdlab.components.contingency import Contingency
from svdlab.components.projection import Projection
from svdlab.components.space import Axes, Space
from svdlab.components.view import Palette
from svdlab.matrix import Matrix
from svdlab.wording import percent


@dataclass(frozen=True, eq=False)
class Findings:
    """`fit` is the PCA's analysis, or the correspondence analysis. The last two are PCA's alone."""

    name: str
    matrix: Matrix
    doubts: list[str]
    fit: Analysis | Contingency
    space: Space
    axes: Axes
    palette: Palette
    associations: dict[str, Association]
    horn: Horn | None = None
    projection: Projection | None = None

    @property
    def shaping_notes(self) -> list[str]:
        return self.fit.notes if isinstance(self.fit, Analysis) else self.space.table.notes

    @property
    def notes(self) -> list[str]:
        return self.matrix.notes + self.shaping_notes

    @property
    def dominance(self) -> str:
        """Names a column that decides the result, unless doubts have more to say."""
        if self.doubts or not isinstance(self.fit, Analysis):
            return ""
        return self.fit.dominance_sentence()

    def kept_sentence(self, k: int) -> str:
        if isinstance(self.fit, Analysis):
            return sentences(self.fit.kept_sentence(k), self.fit.advice_sentence())
        kept = plural(
            "{count:,} dimension keeps {share} of the inertia.",
            "{count:,} dimensions keep {share} of the inertia.",
            k,
            share=percent(min(round(self.space.shares[:k].sum(), 12), 1)),
        )
        return sentences(kept, self.fit.sentence)

    @property
    def method_sentence(self) -> str:
        if isinstance(self.fit, Contingency):
            return msg("Correspondence analysis, with rows and columns in principal coordinates.")
        if self.fit.fit.scaling.mode == "center":
            return msg("PCA of the centred columns.")
        return msg("PCA of the standardised columns.")

    @property
    def horn_sentence(self) -> str:
        if self.horn is None:
            return msg("Horn's parallel analysis assumes normal data, so a sparse matrix has none.")
        return msg(
            "Horn's parallel analysis keeps {k}: those before the first bar under the chance line.",
            k=self.horn.k,
        )
