"""How many components are worth reading: the suggestion, its chart and its sentence."""

from abc import abstractmethod

import numpy as np

from svdcore.messages import msg, plural, sentences
from svdcore.rank.worth_reading import ENOUGH, Worth
from svdlab.figures.spectrum import scree
from svdlab.locale import tr
from svdlab.studies.pca.findings import Method
from svdlab.studies.pca.score_plot import Captioned
from svdlab.studies.study import Ranks

_HARD_TO_SEE = 0.05  # a bar this much lower than the first cannot be told from the line
_LINES = {
    "chance": (
        msg("chance"),
        msg("The line is about what unrelated columns could give by chance."),
    ),
    "noise": (msg("above the noise"), msg("The line parts the patterns from the noise.")),
    "enough": (
        msg("enough for {share:.0%}", share=ENOUGH),
        msg("The line is drawn where {share:.0%} of the variance is reached.", share=ENOUGH),
    ),
}


class Counted(Method):
    """A method that suggests k, as the number of bars above a line."""

    worth: Worth

    @property
    @abstractmethod
    def possible(self) -> int:
        """How many components the table could have, computed or not."""

    @property
    def ranks(self) -> Ranks:
        return Ranks(1, self.space.count, self.worth.k)

    def kept_sentence(self, k: int) -> str:
        suggested = self.worth.k
        figure = msg("at least {figure}", figure=suggested) if self._may_be_more else suggested
        return sentences(self._kept(k), msg("Suggested k: {k}.", k=figure), self.worth.reason)

    def _kept(self, k: int) -> str:
        return plural(
            "{count:,} component keeps {share} of the variance.",
            "{count:,} components keep {share} of the variance.",
            k,
            share=self.space.held(range(k)),
        )

    @property
    def _may_be_more(self) -> bool:
        """Whether the suggestion took every component that was looked at, and there are others."""
        return self.worth.k == len(self.worth.line) < self.possible

    def shares_plot(self, k: int) -> Captioned:
        worth = self.worth
        name, meaning = _LINES[worth.rule]
        chart = scree(self.space.shares, k, self.space.prefix, {name: worth.line})
        if worth.k and self.space.shares[worth.k - 1] < _HARD_TO_SEE * self.space.shares[0]:
            ends = np.log10([100 * self.space.shares[worth.k - 1] / 100, 120])
            chart.update_yaxes(type="log", range=ends, dtick=1, title_text=tr("share (log scale)"))
        above = plural(
            "{count:,} bar is above it, and so worth reading.",
            "{count:,} bars are above it, and so worth reading.",
            worth.k,
        )
        if not worth.k:
            above = msg("No bar is above it, so the components may well be noise.")
        more = msg("Later components may be too.") if self._may_be_more else ""
        return Captioned(chart, sentences(self._kept(k), meaning, above, more))
