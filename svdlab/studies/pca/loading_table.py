"""The table of loadings as a paper prints it: on the page, in the report, in a file and as text."""

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np

from svdcore.arrays import Floats, Indices
from svdcore.messages import msg, sentences
from svdlab.exports.report import Block
from svdlab.exports.tables import matrix_csv
from svdlab.figures.labels import text_width
from svdlab.locale import translated
from svdlab.wording import number, shortened

_SMALL = 0.3  # the usual cut in papers: under a tenth of the column's variance
# The longest questionnaires fit whole. A wider table shows each component's strongest columns.
_MOST_ROWS, _STRONGEST = 300, 10
_MOST_COMPONENTS = 20
# Styles are inline and greys are mid-tones, so that the table survives pasting and either theme.
_STYLES = {"": "", "main": "font-weight:bold;", "small": "color:#8b9099;"}
_RULE = "1px solid #8b9099;"


class _Cell(NamedTuple):
    text: str
    style: str = ""


_Section = list[list[_Cell]]


@dataclass(frozen=True, eq=False)
class LoadingTable:
    """`weights` are the columns' shares of the variance, and `correlations` the components'."""

    labels: list[str]
    weights: Floats
    names: list[str]
    loadings: Floats
    communalities: Floats
    variances: Floats
    shares: Floats
    correlations: Floats | None

    @property
    def order(self) -> Indices:
        """The columns by the component that they load on most, and the strongest first."""
        sizes = np.abs(self.loadings).round(12)
        return np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))

    @property
    def _shown(self) -> Indices:
        order = self.order
        if len(order) <= _MOST_ROWS:
            return order
        contributions = self.weights[:, None] * self.loadings[:, :_MOST_COMPONENTS] ** 2
        strongest = np.argsort(-contributions, axis=0)[:_STRONGEST]
        return order[np.isin(order, strongest)]

    @property
    def caption(self) -> str:
        meaning = (
            msg("A loading is a column's correlation with a component.")
            if self.correlations is None
            else msg("A loading is a component's weight in a column, with the others held fixed.")
        )
        is_cut = len(self._shown) < len(self.labels) or len(self.names) > _MOST_COMPONENTS
        return sentences(
            meaning,
            msg("Communality is the share of a column's variance that these components hold."),
            msg("This is a part of the table; loading_table.csv has it all.") if is_cut else "",
        )

    def _sections(self) -> list[_Section]:
        """The heading, the loadings, the variances, and any correlations."""
        names = self.names[:_MOST_COMPONENTS]

        def line(label: str, texts: list[str]) -> list[_Cell]:
            return list(map(_Cell, [translated(label), *texts[: len(names)], ""]))

        body = [
            [
                _Cell(self.labels[row]),
                *_loading_cells(self.loadings[row])[: len(names)],
                _Cell(_two_decimals(self.communalities[row])),
            ]
            for row in self._shown
        ]
        percents = 100 * self.shares
        variances = [
            line(msg("Variance"), list(map(_variance, self.variances))),
            line(msg("% of variance"), [f"{share:.1f}" for share in percents]),
            line(msg("Cumulative %"), [f"{share:.1f}" for share in percents.cumsum()]),
        ]
        header = list(map(_Cell, ["", *names, translated(msg("Communality"))]))
        sections = [[header], body, variances]
        if self.correlations is None:
            return sections
        correlations = [
            line(msg("Correlation with {name}", name=name), list(map(_two_decimals, row)))
            for name, row in zip(names, self.correlations, strict=False)
        ]
        return [*sections, correlations]

    def html(self) -> Block:
        lines = []
        for place, section in enumerate(self._sections()):
            for index, cells in enumerate(section):
                rules = f"border-top:{_RULE}" * (index == 0)
                rules += f"border-bottom:{_RULE}" * (index == len(section) - 1)
                lines.append(_html_row("td" if place else "th", cells, rules))
        opening = '<table class="svd-loadings" style="border-collapse:collapse">'
        return Block(f"{opening}{''.join(lines)}</table>")

    def _texts(self) -> list[list[str]]:
        """A label may hold tabs, line breaks or a terminal's commands."""
        return [
            ["".join(x if x.isprintable() else " " for x in cell.text) for cell in cells]
            for section in self._sections()
            for cells in section
        ]

    def lines(self) -> list[str]:
        """In aligned columns, for a terminal."""
        rows = [[shortened(text, 40) for text in texts] for texts in self._texts()]
        widths = [max(map(text_width, column)) for column in zip(*rows, strict=True)]
        lines = []
        for texts in rows:
            gaps = [" " * (width - text_width(x)) for x, width in zip(texts, widths, strict=True)]
            figures = (gap + text for gap, text in zip(gaps[1:], texts[1:], strict=True))
            lines.append("  ".join([texts[0] + gaps[0], *figures]).rstrip())
        return lines

    def csv(self) -> bytes:
        order = self.order
        body = np.column_stack([self.loadings[order], self.communalities[order]])
        footer = np.column_stack([[self.variances, self.shares], [np.nan, np.nan]])
        labels = [*(self.labels[row] for row in order), "variance", "share"]
        return matrix_csv(np.vstack([body, footer]), labels, [*self.names, "communality"])


def _two_decimals(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}"


def _variance(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= value < 1000 else number(value, 3)


def _loading_cells(loadings: Floats) -> list[_Cell]:
    sizes = np.abs(loadings)
    styles = np.where(sizes.round(2) < _SMALL, "small", np.where(sizes == sizes.max(), "main", ""))
    return list(map(_Cell, map(_two_decimals, loadings), styles))


def _html_row(tag: str, cells: list[_Cell], rules: str) -> str:
    written = (
        f'<{tag} style="padding:1px 8px;border:0;{rules}{_STYLES[cell.style]}'
        f'text-align:{"right" if place else "left"}">{escape(cell.text)}</{tag}>'
        for place, cell in enumerate(cells)
    )
    return f"<tr>{''.join(written)}</tr>"
