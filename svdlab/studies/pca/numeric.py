"""What PCA of a table shares with PCA of its covariance matrix: k, loadings and their tests."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from svdcore.arrays import Floats
from svdcore.components.adequacy import Adequacy, adequacy
from svdcore.components.horn import Horn
from svdcore.messages import msg, sentences
from svdcore.rank.worth_reading import Worth
from svdlab.exports.report import Block
from svdlab.exports.tables import Builders
from svdlab.studies.pca.counting import Counted
from svdlab.studies.pca.files import columns_csv, measures_csv
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.readings import adequacy_verdict, readings
from svdlab.studies.pca.report import shares_table
from svdlab.studies.pca.space import NO_VARIANCE, Space
from svdlab.studies.pca.view import View

_MOST_TESTED = 1000  # columns: the work grows with the cube of their number


@dataclass(frozen=True, eq=False)
class Numeric(Counted):
    """`weights` are the columns' shares of the variance. `rank` counts the nonzero components."""

    key = "pca"

    space: Space
    weights: Floats
    observations: int
    rank: int
    horn: Horn | None
    worth: Worth

    @abstractmethod
    def variances(self, count: int) -> Floats:
        """Those of the first components, with rounding noise as 0."""

    @property
    def possible(self) -> int:
        return min(self.observations - 1, len(self.weights))

    @property
    def fine_print(self) -> list[str]:
        if self.horn is None:
            return [
                msg("Horn's parallel analysis assumes normal data, so a sparse matrix has none.")
            ]
        return [msg("Horn's parallel analysis, at the 95th percentile, keeps {k}.", k=self.horn.k)]

    def title(self, name: str) -> str:
        return msg("PCA of {name}", name=name)

    def loadings(self, count: int) -> Floats:
        """Each column's correlation with each of the first components. A constant one has none."""
        shares = self.space.shares[:count] * (np.arange(count) < self.rank)
        spreads = np.where(self.weights > NO_VARIANCE, np.sqrt(self.weights), np.inf)
        return np.asarray(self.space.columns[:, :count] * np.sqrt(shares) / spreads[:, None])

    def readings(self, found: Findings) -> list[str]:
        return readings(found.space, found.k) if found.is_plain_table else []

    @cached_property
    def adequacy(self) -> Adequacy | None:
        varies = self.weights > NO_VARIANCE
        if self._why_untested:
            return None
        return adequacy(self.loadings(int(varies.sum()))[varies], self.observations)

    @property
    def _why_untested(self) -> str:
        count = np.count_nonzero(self.weights > NO_VARIANCE)
        if count < 2:
            return msg("KMO and Bartlett's test need at least two columns that vary.")
        if self.observations <= count:
            return msg("KMO and Bartlett's test need more observations than columns.")
        if count > min(self.space.count, _MOST_TESTED):
            return msg("There are too many columns here for KMO and Bartlett's test.")
        if self.rank < count:
            return msg(
                "KMO and Bartlett's test cannot be had while a column follows from the others, "
                "as a total does."
            )
        return ""

    @property
    def adequacy_sentence(self) -> str:
        if (found := self.adequacy) is None:
            return self._why_untested
        has_gaps = self.space.table.filled is not None
        caveat = msg("Both count filled cells as observed.") if has_gaps else ""
        return sentences(adequacy_verdict(found), caveat)

    def files(self, found: Findings, view: View) -> Builders:
        space, count = self.space, found.written(view)
        measures = {"variance": self.variances(count), "share": space.shares[:count]}
        return {
            "loadings.csv": lambda: columns_csv(unrotated(found), count),
            "variances.csv": lambda: measures_csv(unrotated(found).names(count), measures),
        }

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        tests = self.adequacy
        return {
            "suggested_k": self.worth.k,
            "horn_k": self.horn and self.horn.k,
            "kmo": tests and tests.kmo,
            "bartlett": tests and {"chi2": tests.chi2, "df": tests.df, "p": tests.p},
        }

    def report(self, found: Findings, view: View) -> list[Block]:
        return [
            shares_table(
                unrotated(found), found.k, {msg("variance"): self.variances(self.space.count)}
            )
        ]


def unrotated(found: Findings) -> Space:
    """The method's own components, with the user's names unless those belong to rotated ones."""
    return found.space if found.space.turn is None else found.method.space
