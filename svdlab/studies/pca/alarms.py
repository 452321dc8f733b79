"""Which rows stand out, and why: in words, in alarms.csv, in the JSON and in the report."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from svdcore.arrays import Indices
from svdcore.components.alarms import FEWEST_ROWS
from svdcore.messages import listed, msg, plural, sentences
from svdlab.advice import Advice
from svdlab.analysis import Analysis
from svdlab.exports.report import Block, heading, paragraph, table
from svdlab.exports.tables import Builders, records_csv
from svdlab.options import Flag, Options, Spelling, option
from svdlab.roles.profile import CORNER
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.shaping.pipeline import Attachments
from svdlab.shaping.table import Table
from svdlab.shaping.transforms import ACROSS_ROWS
from svdlab.stages import Stage
from svdlab.studies.pca.control_chart import control_chart
from svdlab.studies.pca.findings import Findings, Part
from svdlab.studies.pca.score_plot import Captioned
from svdlab.studies.pca.textbook import outliers
from svdlab.studies.pca.view import View
from svdlab.studies.pca.watch import Cause, Checked, Watch
from svdlab.wording import number, quoted

_CAUSES = 3
_RUNS_IN_WORDS, _RUNS_IN_REPORT, _RUNS_IN_JSON = 5, 10, 100
_FARTHEST = 5
_MOST_IN_FLAG = 50  # the command prints the names of the rows to leave out
_RIVAL = 0.85  # a second cause with this share of the first's z-score is named too
_MANY_MISSING = 0.1  # with 5% of the cells missing the rate held, and with 25% it could triple


def _rate(text: str) -> float:
    if not 1e-6 <= (rate := float(text)) <= 0.2:
        raise ValueError(text)
    return rate


@dataclass(frozen=True)
class AlarmOptions(Options):
    alarm_rate: float = option(
        0.01,
        Spelling(_rate),
        Flag(
            "--alarm-rate",
            "the share of normal rows that may raise an alarm, up to 0.2 (default: 0.01)",
            ("SHARE",),
        ),
        view=True,
    )


@dataclass(frozen=True, eq=False)
class Alarms(Part):
    """Nothing is measured until an output asks for it, so the first chart does not wait."""

    watch: Watch
    rate: float
    new_rows: Table | None
    can_drop_rows: bool  # leaving a date out of a series only moves its change to the next

    @cached_property
    def fitted(self) -> Checked:
        return self.watch.fitted(self.rate)

    @cached_property
    def new(self) -> Checked | None:
        return self.watch.check(self.new_rows, self.rate) if self.new_rows else None

    @property
    def checked(self) -> Checked:
        """The new rows, if there are any."""
        return self.new or self.fitted

    @property
    def doubts(self) -> list[str]:
        """On whether the limit suits new rows."""
        return list(filter(None, [self.rate_doubt, self._gross_rows_doubt()]))

    @property
    def rate_doubt(self) -> Advice | None:
        """The farthest of n rows shows no more than a rate of 1 in n."""
        known, rows = round(self.watch.monitor.independent_rows), len(self.fitted.labels)
        text = msg("A false-alarm rate of {rate} is not assured.", rate=rate_text(self.rate))
        if known * self.rate >= 1:
            filled = self.watch.table.filled
            if filled is None or filled.mean() < _MANY_MISSING:
                return None
            cause = msg("{share:.0%} of the fitted cells are missing.", share=filled.mean())
            return Advice("gaps-for-rate", sentences(text, cause))
        if rows * self.rate < 1:
            cause = msg("{count:,} fitted rows are too few to show it.", count=rows)
        else:
            cause = msg(
                "The fitted rows follow one another so closely that they are worth about "
                "{count:,} separate ones.",
                count=known,
            )
        way_out = msg(
            "The limit is set cautiously, and may miss faults. Fit on {count:,} rows or more.",
            count=round(rows / max(known, 1) / self.rate),
        )
        return Advice("few-rows-for-rate", sentences(text, cause, way_out))

    def _gross_rows_doubt(self) -> Advice | None:
        if not (names := tuple(map(self.watch.timeline.name, self.watch.gross_rows))):
            return None
        text = plural(
            "{count:,} fitted row lies far beyond the rest: {names}. It counts as normal, so a "
            "fault like it may be missed.",
            "{count:,} fitted rows lie far beyond the rest: {names}. They count as normal, so "
            "faults like them may be missed.",
            len(names),
            names=listed(map(quoted, names)),
        )
        advice = Advice("gross-fitted-rows", text, rows=names)
        remedy = advice.but(action=msg("Leave out"), changes={"drop_rows": names})
        return remedy if self.can_drop_rows and len(names) <= _MOST_IN_FLAG else advice

    @property
    def verdict(self) -> str:
        checked = self.checked
        count, rows = int(checked.alarms.sum()), len(checked.labels)
        if self.new:
            found = plural(
                "Alarms: {alarms:,} of {count:,} new row.",
                "Alarms: {alarms:,} of {count:,} new rows.",
                rows,
                alarms=count,
            )
        else:
            found = msg("Unusual: {alarms:,} of {count:,} rows.", alarms=count, count=rows)
        limit = number(checked.limit, 3)
        if checked.limit < self.watch.monitor.limit(self.rate):
            reason = msg("The limit, {limit}, lies in a wide gap above the rest.", limit=limit)
        else:
            reason = msg(
                "The limit, {limit}, allows false alarms on {rate} of normal rows.",
                limit=limit,
                rate=rate_text(self.rate),
            )
        return sentences(found, reason)

    def chart(self) -> Captioned:
        meaning: str = msg(
            "A row's distance is large if a value is extreme, or if its values do not go together "
            "as they usually do."
        )
        if not self.new:
            meaning = sentences(meaning, _farthest_sentence(self.fitted), self.rate_doubt or "")
        return Captioned(control_chart(self.fitted, self.new), meaning)

    def files(self, found: Findings, view: View) -> Builders:
        def written(of_new: bool) -> bytes:
            return _alarms_csv(self.checked if of_new else self.fitted, found)

        files = {"alarms.csv": partial(written, True)}
        return files | ({"fitted_alarms.csv": partial(written, False)} if self.new_rows else {})

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        keys = {
            "alarms": int(self.checked.alarms.sum()),
            "alarm_rate": self.rate,
            "alarm_limit": self.checked.limit,
            "alarm_runs": _runs_record(self.checked),
            "unusual_rows": list(map(self.watch.timeline.name, self.fitted.farthest(_FARTHEST))),
        }
        if not self.new:
            return keys
        return keys | {"fitted_alarm_runs": _runs_record(self.fitted)}

    def summary(self, found: Findings, view: View) -> list[str]:
        lines = [self.verdict, *(f"  {line}" for line in run_sentences(self.checked))]
        caution = None if self.new else self.rate_doubt  # with new rows, it is among the doubts
        return [*lines, _farthest_sentence(self.fitted), caution or ""]

    def report(self, found: Findings, view: View) -> list[Block]:
        blocks = [heading(msg("Which rows stand out")), paragraph(self.verdict)]
        blocks += self.chart().blocks
        if self.new:
            blocks += map(paragraph, doubts_on_new_rows(found))
            blocks += _runs_report(self.new)
            blocks += [heading(msg("Among the fitted rows"))] * bool(self.fitted.runs)
        return [*blocks, *_runs_report(self.fitted)]


def doubts_on_new_rows(found: Findings) -> list[str]:
    alarms, new = found.part(Alarms), found.projection
    return [*(new.doubts if new else []), *(alarms.doubts if alarms and alarms.new else [])]


def with_alarms(found: Findings, options: Any, attachments: Attachments, stage: Stage) -> Findings:
    """The distance takes in every component, so it depends on neither k nor the scaling."""
    analysis = found.analysis
    if analysis is None or len(analysis.table.row_labels) < FEWEST_ROWS:
        return found
    # Where the user takes a blank for zero, it is a value like any other.
    fitted = replace(analysis.table, filled=None) if options.missing == "zero" else analysis.table
    watch = stage(msg("Learning what is normal"), found.key, 0, partial(Watch, fitted))
    new, file = found.projection.table if found.projection else None, attachments.get(NEW_ROWS)
    key = found.key, options.alarm_rate, new and file and file.digest
    alarms = partial(Alarms, watch, options.alarm_rate, new, options.transform not in ACROSS_ROWS)
    return found.adding(stage(msg("Setting the limit"), key, 0, alarms))


def run_sentences(checked: Checked, most: int = _RUNS_IN_WORDS) -> list[str]:
    lines = [run_sentence(checked, rows) for rows in checked.chief_runs(most)]
    if rest := len(checked.runs) - len(lines):
        more = plural(
            "{count:,} lesser run is in alarms.csv.",
            "{count:,} lesser runs are in alarms.csv.",
            rest,
        )
        return [*lines, more]
    return lines


def run_sentence(checked: Checked, rows: Indices) -> str:
    chief = checked.explain(rows, 2)
    if not chief:
        return run_title(checked, rows)
    causes, *rivals = (_leaning(cause) for cause in chief if cause.z >= _RIVAL * chief[0].z)
    if rivals:
        causes = msg("{first}, and {second}", first=causes, second=rivals[0])
    return msg("{rows}; mostly {causes}.", rows=run_title(checked, rows), causes=causes)


def run_title(checked: Checked, rows: Indices) -> str:
    label = checked.timeline.name(rows[0])
    first = label if checked.timeline.is_counted else quoted(label)
    if len(rows) == 1:
        return msg("Row {row}", row=first)
    return msg("From row {row}, {count:,} rows", row=first, count=len(rows))


def _farthest_sentence(checked: Checked) -> str:
    names = (quoted(checked.timeline.name(row), 30) for row in checked.farthest(_FARTHEST))
    return msg("The most unusual fitted rows: {names}.", names=listed(names))


def causes_table(causes: list[Cause]) -> dict[str, list[str]]:
    """With enough digits to tell each value from the one expected."""
    digits = [_digits(cause) for cause in causes]
    return {
        msg("column"): [cause.column for cause in causes],
        msg("value"): [number(x.value, n) for x, n in zip(causes, digits, strict=True)],
        msg("expected"): [number(x.expected, n) for x, n in zip(causes, digits, strict=True)],
        msg("standard deviations off"): [number(cause.z, 2) for cause in causes],
    }


def _digits(cause: Cause) -> int:
    ratio = abs(cause.value) / (abs(cause.value - cause.expected) or np.inf)
    return int(np.clip(np.log10(ratio + 1) + 3, 4, 8))


def _leaning(cause: Cause) -> str:
    name = quoted(cause.column, 30)
    if cause.side > 0:
        return msg("{name}, which is high", name=name)
    if cause.side < 0:
        return msg("{name}, which is low", name=name)
    return msg("{name}, which swings", name=name)


def rate_text(rate: float) -> str:
    return f"{100 * rate:.3g}%"


def _runs_report(checked: Checked) -> Iterator[Block]:
    for rows in checked.chief_runs(_RUNS_IN_REPORT):
        columns = causes_table(checked.explain(rows, _CAUSES))
        yield paragraph(run_sentence(checked, rows))
        yield table(list(columns), zip(*columns.values(), strict=True))
    yield from map(paragraph, run_sentences(checked, _RUNS_IN_REPORT)[_RUNS_IN_REPORT:])


def _runs_record(checked: Checked) -> list[dict[str, Any]]:
    return [
        {
            "first": checked.timeline.name(rows[0]),
            "last": checked.timeline.name(rows[-1]),
            "alarms": len(rows),
            "distance": float(checked.distances[rows].max()),
            "causes": [
                {"column": name, "value": value, "expected": usual, "z": z if z < np.inf else None}
                for name, value, usual, z, _ in checked.explain(rows, _CAUSES)
            ],
        }
        for rows in checked.chief_runs(_RUNS_IN_JSON)
    ]


def _alarms_csv(checked: Checked, found: Findings) -> bytes:
    """A line for each row, in the file's order. Only an alarm has a run and causes."""
    count, flagged = len(checked.labels), np.flatnonzero(checked.alarms)

    def of_alarms(cells: Any, known: Any = True) -> list[Any]:
        column = np.full(count, "", dtype=object)
        column[flagged] = np.where(known, np.asarray(cells, dtype=object), "")
        return list(column)

    runs = np.zeros(count, dtype=np.int64)
    for place, rows in enumerate(checked.runs, 1):
        runs[rows] = place
    chief, values, expected = (part.T for part in checked.chief_causes(flagged, _CAUSES))
    names = np.array(checked.timeline.table.col_labels, dtype=object)
    columns: dict[str, Any] = {
        "distance": np.where(np.isnan(checked.distances), "", checked.distances.astype(object)),
        "limit": [checked.limit] * count,
        "alarm": checked.alarms.astype(int).tolist(),
        **{f"cause {n}": of_alarms(names[one], one >= 0) for n, one in enumerate(chief, 1)},
    }
    for n, known in enumerate(chief >= 0):
        columns[f"value {n + 1}"] = of_alarms(values[n], known)
        columns[f"expected {n + 1}"] = of_alarms(expected[n], known)
    columns["run"] = of_alarms(runs[flagged])
    if analysis := found.analysis:
        new = found.projection.values if checked.are_new and found.projection else None
        columns |= _textbook_columns(analysis, found.k, new)
    return records_csv([CORNER, *columns], zip(checked.labels, *columns.values(), strict=True))


def _textbook_columns(analysis: Analysis, k: int, new: Any) -> dict[str, list[Any]]:
    (t2, residual), (t2_limit, residual_limit) = outliers(analysis, k, new)[:2]
    return {
        "T2": t2.tolist(),
        "T2 limit 99%": [t2_limit] * len(t2),
        "residual": residual.tolist(),
        "residual limit 99%": [residual_limit] * len(t2),
    }
