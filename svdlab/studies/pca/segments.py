"""Segments as they are told: in sentences, on cards and in files."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from svdcore.arrays import Indices
from svdcore.components.segmentation import Segmentation
from svdcore.messages import listed, msg, plural, sentences
from svdlab.exports.report import Block, heading, paragraph
from svdlab.exports.tables import Builders, records_csv
from svdlab.figures.cards import Card, as_html, cards_html
from svdlab.figures.points import parts_of
from svdlab.matrix import distinct, numbered
from svdlab.shaping.table import Table
from svdlab.studies.pca.findings import Findings, Part
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.traits import Profile, Trait
from svdlab.studies.pca.view import Mark, View
from svdlab.wording import percent, quoted, shortened

_SCRIPT = """\
# Segments, from the centres that the app's seeded k-means found. Each row belongs to the nearest
# centre, and each centre is the mean of its rows.
centres = np.array({centres})
points = scores[:, : centres.shape[1]]
segments = np.argmin([norm(points - centre, axis=1) for centre in centres], axis=0) + 1
save("segments", segments)
print("rows in each segment:", np.bincount(segments)[1:])"""


@dataclass(frozen=True, eq=False)
class Described:
    """The segments of `table`'s rows, with each one's traits and its most typical rows."""

    table: Table
    found: Segmentation
    profile: Profile
    traits: list[list[Trait]]
    typical: list[Indices]

    @cached_property
    def typical_labels(self) -> list[list[str]]:
        """A label that does not tell its row apart gives way to the row's number."""
        labels, positions = self.table.row_labels, self.table.positions
        tells_apart = len(set(labels)) == len(labels)
        return [
            [labels[row] if tells_apart else str(positions[row] + 1) for row in rows]
            for rows in self.typical
        ]


@dataclass(frozen=True, eq=False)
class Segments(Part):
    """`names` has one for each segment, empty if unnamed. `compared` indexes the profile.

    The comparison `is_circular` if its column is one of those that the segments were formed from.
    """

    described: Described
    suggested: int
    names: list[str]
    compared: int | None
    is_circular: bool
    new_labels: Indices | None

    @property
    def sizes(self) -> list[int]:
        return list(map(int, self.described.found.sizes))

    @property
    def fingerprint(self) -> str:
        return "-".join(map(str, self.sizes))

    @property
    def column(self) -> str:
        """Where the segments go in scores.csv. The user's own column of that name stays."""
        table = self.described.table
        return "segment (found)" if "segment" in (*table.groups, *table.col_labels) else "segment"

    @property
    def compared_column(self) -> str | None:
        measures = self.described.profile.measures
        return None if self.compared is None else measures[self.compared].column

    @property
    def columns_told(self) -> list[str]:
        described = (trait.measure.column for one in self.described.traits for trait in one)
        return [*described, *filter(None, [self.compared_column])]

    def title(self, one: int) -> str:
        if name := self.names[one]:
            return msg("{n}: {name}", n=one + 1, name=name)
        return msg("Segment {n}", n=one + 1)

    def called(self, one: int) -> str:
        return quoted(self.names[one]) if self.names[one] else msg("segment {n}", n=one + 1)

    def size(self, one: int) -> str:
        share = percent(self.sizes[one] / sum(self.sizes))
        return plural(
            "{count:,} row, {share}", "{count:,} rows, {share}", self.sizes[one], share=share
        )

    def description(self, one: int) -> str:
        if not (traits := self.described.traits[one]):
            return msg("like {rows}", rows=listed(map(quoted, self.described.typical_labels[one])))
        return listed(
            msg("{trait} ({figures})", trait=x.phrase(), figures=x.figures) for x in traits
        )

    @property
    def verdict(self) -> str:
        """Empty if there are no real groups, which is a doubt."""
        found = self.described.found
        if not found.has_gaps:
            return ""
        if not found.touching:
            return msg("The data has real groups: few rows lie between these segments.")
        pairs = (msg("{a} and {b}", a=a + 1, b=b + 1) for a, b in found.touching)
        return msg(
            "The data has real groups, but these segments run into each other: {pairs}.",
            pairs=listed(pairs, 4),
        )

    @property
    def method_sentence(self) -> str:
        return plural(
            "Segments come from k-means on the first component. Suggested number: {suggested}.",
            "Segments come from k-means on the first {count} components. Suggested number: "
            "{suggested}.",
            self.described.found.centres.shape[1],
            suggested=self.suggested,
        )

    @property
    def comparison(self) -> str:
        if self.compared is None or len(self.sizes) < 2:
            return ""
        caveat = msg("That column helped to form the segments, which widens the difference.")
        return sentences(self._range(self.compared), caveat if self.is_circular else "")

    def _range(self, place: int) -> str:
        measure = self.described.profile.measures[place]
        means = self.described.profile.means[:, place]
        low, high = int(np.nanargmin(means)), int(np.nanargmax(means))
        ends = {
            "low": measure.spelled(means[low]),
            "high": measure.spelled(means[high]),
            "lowest": self.called(low),
            "highest": self.called(high),
            "column": quoted(measure.column),
        }
        if measure.level is None:
            return msg(
                "The mean of {column} runs from {low} in {lowest} to {high} in {highest}.", **ends
            )
        return msg(
            "The share of rows whose {column} is {level} runs from {low} in {lowest} to {high} in "
            "{highest}.",
            level=quoted(measure.level),
            **ends,
        )

    def cards(self, pictures: Pictures | None) -> str:
        places = np.arange(len(self.sizes))
        parts = parts_of(numbered(len(places)), places)
        cards = (self._card(one, part.colour, pictures) for one, part in enumerate(parts))
        return cards_html(cards, mark_per_line=True)

    def _card(self, one: int, colour: str, pictures: Pictures | None) -> Card:
        traits, short = self.described.traits[one], partial(shortened, most=40)
        profile = self.described.profile
        if self.compared is not None and profile.says_it_all(self.compared):
            compared = profile.trait(one, self.compared)
            traits = [compared, *(x for x in traits if x.measure.column != compared.measure.column)]
        marks = [trait.on_card(short) for trait in traits]
        rows = listed(map(short, self.described.typical_labels[one]))
        typical = as_html(msg("Typical rows: {rows}", rows=rows))
        if pictures:
            typical = pictures.thumbnails(self.described.typical[one])
        return Card(self.title(one), self.size(one), marks, [typical], colour)

    def marks(self) -> list[Mark]:
        return self._marks(self.described.found.labels)

    def new_marks(self) -> list[Mark]:
        return [] if self.new_labels is None else self._marks(self.new_labels)

    def _marks(self, labels: Indices) -> list[Mark]:
        """The numbers colour the map, so that naming a segment changes no colour."""
        numbers = numbered(len(self.sizes))
        legend = {n: f"{n}: {name}" for n, name in zip(numbers, self.names, strict=True) if name}
        names = distinct([name or number for name, number in zip(self.names, numbers, strict=True)])
        marks = [Mark(self.column, [numbers[one] for one in labels], legend=legend)]
        if legend:
            marks.append(Mark(f"{self.column} name", [names[one] for one in labels]))
        return marks

    def files(self, found: Findings, view: View) -> Builders:
        return {"segments.csv": self._csv}

    def _csv(self) -> bytes:
        described = self.described
        header = ["segment", "name", "rows", "share", "description", "typical rows"]
        records = (
            [
                one + 1,
                self.names[one],
                size,
                size / sum(self.sizes),
                self.description(one),
                ", ".join(described.typical_labels[one]),
                *("" if np.isnan(x) else x for x in described.profile.means[one].tolist()),
            ]
            for one, size in enumerate(self.sizes)
        )
        headings = distinct([*header, *(one.heading for one in described.profile.measures)])
        return records_csv([*header, *headings[len(header) :]], records)

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        segments = [
            {
                "segment": one + 1,
                "name": self.names[one],
                "size": size,
                "description": self.description(one),
                "typical_rows": self.described.typical_labels[one],
            }
            for one, size in enumerate(self.sizes)
        ]
        return {"segments": segments}

    def summary(self, found: Findings, view: View) -> list[str]:
        lines = [
            msg(
                "{title} ({size}): {description}.",
                title=quoted(self.title(one)) if self.names[one] else self.title(one),
                size=self.size(one),
                description=self.description(one),
            )
            for one in range(len(self.sizes))
        ]
        return [sentences(self.method_sentence, self.verdict), *lines, self.comparison]

    def report(self, found: Findings, view: View) -> list[Block]:
        about = sentences(self.verdict, self.comparison, self.method_sentence)
        return [heading(msg("Segments")), paragraph(about), Block(self.cards(found.part(Pictures)))]

    def script(self, found: Findings) -> str:
        return _SCRIPT.format(centres=self.described.found.centres.tolist())
