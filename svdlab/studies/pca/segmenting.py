"""Finding segments of the rows on the kept components, and the doubts about them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from svdcore.components.segmentation import Segmentation, segment, suggested_count
from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.options import TEXT, TEXTS, Flag, Spelling, option
from svdlab.roles.vocabulary import ranked
from svdlab.shaping.options import RefiningOptions
from svdlab.shaping.table import Table
from svdlab.stages import Stage
from svdlab.studies.pca.coding import category_names
from svdlab.studies.pca.contingency import Contingency
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.pictures import Pictures
from svdlab.studies.pca.segments import Described, Segments
from svdlab.studies.pca.traits import Profile, profile
from svdlab.studies.pca.view import NOTHING
from svdlab.wording import quoted

AUTO, NO_SEGMENTS = "auto", "none"
MOST_SEGMENTS = 12  # as many as the map has colours
FEWEST_ROWS = 4
_ROWS_TO_SHOW_A_GAP = 50
_TYPICAL = 3
_MOST_SEARCHED = 200  # columns, for one whose name is that of an outcome


def _count(text: str) -> str:
    if text not in (AUTO, NO_SEGMENTS) and not 2 <= int(text) <= MOST_SEGMENTS:
        raise ValueError(text)
    return text


@dataclass(frozen=True)
class SegmentOptions(RefiningOptions):
    """`named_sizes` are the segments' sizes when they were named, which tells if they changed."""

    segments: str | None = option(
        None,
        Spelling(_count),
        Flag("--segments", f"group the rows: 2 to {MOST_SEGMENTS} segments, or auto", ("N|auto",)),
        view=True,
    )
    segment_names: tuple[str, ...] = option(
        (), TEXTS, Flag("--segment-names", "largest segment first", ("NAME", "...")), view=True
    )
    named_sizes: str = option("", TEXT, view=True)
    compare: str | None = option(
        None,
        TEXT,
        Flag("--compare", "compare the segments by it; - for none", ("COLUMN",)),
        view=True,
    )


def can_segment(found: Findings) -> bool:
    return found.method.has_rows and len(found.space.left) >= FEWEST_ROWS


def with_segments(found: Findings, options: SegmentOptions, stage: Stage) -> Findings:
    """On the method's own components, so that a rotation moves no row to another segment."""
    if options.segments in (None, NO_SEGMENTS) or not found.method.has_rows:
        return found
    space = found.method.space
    kept = range(min(max(found.k, 2), space.count))
    key, seconds = (found.key, len(kept)), len(space.left) * len(kept) / 2e6
    suggested = stage(
        msg("Counting the segments"), key, 0.3, lambda: suggested_count(space.scores(kept))
    )
    count = suggested if options.segments == AUTO else int(options.segments or 0)
    described = stage(
        msg("Finding the segments"),
        (key, count),
        seconds + space.table.values.size / 1e7,
        lambda: _describe(_describing(found, options), segment(space.scores(kept), count)),
    )
    new, count = found.projection, len(described.traits)
    given = [name.strip() for name in options.segment_names]
    compared = options.compare or _usual_comparison(found, described.profile)
    part = Segments(
        described,
        suggested,
        (given + [""] * count)[:count],
        described.profile.most_telling(compared),
        compared in found.method.analysed,
        described.found.place(new.scores[:, : len(kept)]) if new else None,
    )
    return replace(found.adding(part), doubts=[*found.doubts, *_doubts(found, part, options)])


def _usual_comparison(found: Findings, measured: Profile) -> str:
    """An outcome, or else the annotation in which the segments differ most, if they do."""
    variables = found.method.variables
    names = [*variables.groups, *variables.col_labels[:_MOST_SEARCHED]]
    if outcomes := ranked("outcome", names):
        return names[outcomes[0]]
    return measured.most_different(variables.groups.keys() - found.method.analysed)


def _describing(found: Findings, options: RefiningOptions) -> Table:
    """Logarithms go back to their own units. Single pixels say nothing about a picture."""
    table = found.method.variables
    if found.part(Pictures):
        return table.with_columns(np.zeros(len(table.col_labels), dtype=np.bool_))
    if isinstance(found.method, Contingency):  # which compares the rows' proportions
        return replace(table, values=table.values / table.values.sum(axis=1, keepdims=True))
    if options.transform in ("log", "log-cpm"):
        return replace(table, values=np.expm1(table.values * np.log(2)))
    return table


def _describe(table: Table, found: Segmentation) -> Described:
    measured, segments = profile(table, found.labels), range(len(found.centres))
    nearest_first = np.argsort(found.distances, kind="stable")
    typical = [nearest_first[found.labels[nearest_first] == one][:_TYPICAL] for one in segments]
    return Described(table, found, measured, [measured.traits(one) for one in segments], typical)


def _doubts(found: Findings, part: Segments, options: SegmentOptions) -> Iterator[Advice]:
    if options.compare not in (None, NOTHING) and part.compared is None:
        yield Advice(
            "nothing-to-compare",
            msg(
                "The segments cannot be compared by {name}: it is no column of numbers or classes.",
                name=quoted(str(options.compare)),
            ),
        )
    if any(part.names) and options.named_sizes not in ("", part.fingerprint):
        yield Advice(
            "segments-changed",
            msg("The segments have changed since they were named. Check that the names still fit."),
            action=msg("Keep the names"),
            changes={"named_sizes": part.fingerprint},
        )
    if part.described.found.has_gaps:
        return
    if sum(part.sizes) < _ROWS_TO_SHOW_A_GAP:
        yield Advice(
            "few-rows-for-groups",
            msg("There are too few rows to tell if the segments are real groups."),
        )
        return
    text = msg(
        "The data shows no real groups: the segments are slices of one cloud, with no clear gap "
        "between them."
    )
    table, doubt = found.method.variables, Advice("no-real-groups", text)
    if found.analysis and found.is_plain_table and category_names(table, found.matrix, options):
        doubt = doubt.but(action=msg("Use the categories too"), changes={"categories": True})
    yield doubt
