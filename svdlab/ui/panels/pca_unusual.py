"""The PCA page's tab on which rows stand out, among the fitted ones or new ones."""

from functools import partial

import numpy as np
import streamlit as st

from svdcore.arrays import Indices
from svdcore.components.alarms import FEWEST_ROWS
from svdcore.messages import msg, plural, sentences
from svdlab.analysis import Analysis
from svdlab.locale import language, tr, translated
from svdlab.shaping.new_rows import NEW_ROWS
from svdlab.studies.pca.alarms import (
    Alarms,
    causes_table,
    rate_text,
    run_sentence,
    run_sentences,
    run_title,
)
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.study import files
from svdlab.studies.pca.textbook import outlier_plot, outliers, projection_plot
from svdlab.studies.pca.view import View
from svdlab.studies.pca.watch import Checked
from svdlab.ui.panels.pca_plot import Here, show_plot
from svdlab.ui.runtime.downloads import download
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.widgets.advice import show_advice
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, labelled_table, literal, records, say

_RATES = 0.001, 0.005, 0.01, 0.02, 0.05
_MOST_RUNS, _MOST_ROWS, _MOST_CAUSES = 50, 10, 5
_RUNS_IN_WORDS = 3


def suits(found: Findings) -> bool:
    return found.analysis is not None


def draw(here: Here, found: Findings, view: View) -> None:
    if alarms := found.part(Alarms):
        _alarms(here, found, alarms)
    else:
        say(msg("Alarms need {count} fitted rows or more.", count=FEWEST_ROWS))
        _new_rows(here, found)
    if found.projection:
        fold = st.expander(tr("New rows on the map"), key="new-map", on_change="rerun")
        if fold.open:
            with fold:
                _on_the_map(here, found, view)
    fold = st.expander(tr("Hotelling's T² and the residual"), key="textbook", on_change="rerun")
    if fold.open and found.analysis:
        with fold:
            _textbook(here, found, found.analysis)


def _alarms(here: Here, found: Findings, alarms: Alarms) -> None:
    tables = alarms.watch.table, alarms.new_rows
    seconds = sum(table.values.size for table in tables if table) / 5e6
    plot = here.work(msg("Measuring the rows"), (alarms.rate, language()), seconds, alarms.chart)
    worded = partial(run_sentences, alarms.checked, _RUNS_IN_WORDS)
    lines = here.work(msg("Finding the causes"), alarms.rate, 0, worded)
    left, right = st.columns([5, 2], gap="medium")
    with left:
        st.markdown(f"**{literal(alarms.verdict)}**" + "".join(f"\n- {literal(x)}" for x in lines))
        picked = chart(plot.figure, "control-chart", plot.meaning, pick=True)
    with right:
        _new_rows(here, found)
        _rate(here)
        name = "alarms.csv"
        build = files(found, here.options, found.k)[name]
        download(here, name, name, build, k=found.k, seconds=len(alarms.checked.labels) / 1e5)
    if alarms.new:
        show_advice(here, alarms.doubts)
    _explanation(here, alarms, picked)


def _new_rows(here: Here, found: Findings) -> None:
    if not attachment(here, NEW_ROWS, msg("Upload new rows")):
        aside(msg("Laid out like the first file. They are checked without changing the fit."))
    if new := found.projection:
        show_advice(here, new.doubts)
        aside(sentences(*new.plain_notes))


def _rate(here: Here) -> None:
    chosen = here.options.alarm_rate
    rates = sorted({*_RATES, chosen})
    key = here.settings.bind("alarm_rate", chosen)
    label = tr("False-alarm rate")
    st.selectbox(label, rates, rates.index(chosen), rate_text, key)


def _explanation(here: Here, alarms: Alarms, picked: list[int]) -> None:
    """Of the points picked on the chart, or else of a run or row chosen from a list."""
    points, count = np.unique(np.array(picked, dtype=np.int64)), len(alarms.fitted.labels)
    added = points[points >= count] - count
    left, right = st.columns([2, 3], gap="medium")
    with left:
        if alarms.new and len(added) > 0 and added.max() < len(alarms.new.labels):
            checked, rows = alarms.new, added
        elif (points < count).any():
            checked, rows = alarms.fitted, points[points < count]
        elif chosen := _choose(here, alarms):
            checked, rows = chosen
        else:
            return
        say(run_sentence(checked, rows))
        aside(
            msg("Double-click the chart to choose from the list again.")
            if picked
            else msg("Click a point of the chart to explain that row.")
        )
        if alarms.can_drop_rows and not checked.are_new:
            _offer_to_leave_out(here, checked, rows)
    with right:
        records(causes_table(checked.explain(rows, _MOST_CAUSES)), "causes")
        expected = msg("The expected value follows from the row's other columns.")
        of_run = msg("These are the run's means, or the farthest row of a column that swings.")
        aside(sentences(expected, of_run if len(rows) > 1 else ""))


def _choose(here: Here, alarms: Alarms) -> tuple[Checked, Indices] | None:
    def listing() -> list[tuple[Checked, Indices]]:
        return [
            (checked, rows)
            for checked in filter(None, (alarms.new, alarms.fitted))
            for rows in _runs_and_rows(checked)
        ]

    def title(place: int) -> str:
        checked, rows = choices[place]
        text = run_title(checked, rows)
        return translated(
            msg("{rows} (fitted)", rows=text) if checked is not alarms.checked else text
        )

    choices = here.work(msg("Listing the runs"), alarms.rate, 0, listing)
    if not choices:
        return None
    key = f"explain.{id(alarms)}.{language()}"
    return choices[st.selectbox(tr("Explain"), range(len(choices)), 0, title, key)]


def _runs_and_rows(checked: Checked) -> list[Indices]:
    runs = checked.chief_runs(_MOST_RUNS)
    alone = {int(rows[0]) for rows in runs if len(rows) == 1}
    return runs + [np.array([row]) for row in checked.farthest(_MOST_ROWS) if row not in alone]


def _offer_to_leave_out(here: Here, checked: Checked, rows: Indices) -> None:
    names = list(map(checked.timeline.name, rows))
    label = plural("Leave out {count:,} row", "Leave out {count:,} rows", len(names))
    change = "drop_rows", (*here.options.drop_rows, *names)
    st.button(translated(label), "drop.unusual-rows", on_click=here.settings.set, args=change)


def _on_the_map(here: Here, found: Findings, view: View) -> None:
    if not (new := found.projection):
        return
    space, k = found.space, found.k
    if space.count > 1:
        show_plot(projection_plot(space, new, view), "new-rows")
    labelled_table(space.turned(new.scores)[:, :k], new.labels, space.names(k))
    name, label = "new_scores.csv", msg("Scores of the new rows")
    build = files(found, here.options, k)[name]
    download(here, label, name, build, k=k, seconds=new.scores.size / 1e6)


def _textbook(here: Here, found: Findings, analysis: Analysis) -> None:
    """For the new rows if there are any."""
    new, k = found.projection, found.k
    measure = partial(outliers, analysis, k, new.values if new else None)
    seconds = analysis.table.values.size / 5e7
    unusual = here.work(msg("Measuring T² and the residual"), k, seconds, measure)
    labels = new.labels if new else analysis.table.row_labels
    show_plot(outlier_plot(unusual, labels, k), "t2-and-residual")
    aside(
        msg(
            "These textbook limits assume independent, normal rows, and often raise more than 1% "
            "of false alarms. alarms.csv has both measures for every row."
        )
    )
