"""The Text page's groups: their sizes and cards, a column against them, and new documents."""

from functools import partial

import streamlit as st

from svdcore.messages import msg, sentences
from svdlab.locale import language, tr
from svdlab.studies.topics import figures
from svdlab.studies.topics.crosstab import holds_numbers
from svdlab.studies.topics.files import new_documents_csv
from svdlab.studies.topics.placing import placement_finding
from svdlab.studies.topics.result import NEW_DOCUMENTS, Topics, limits_met
from svdlab.ui.panels.text_input import Here
from svdlab.ui.panels.text_names import name_groups
from svdlab.ui.runtime.downloads import download
from svdlab.ui.runtime.uploads import attachment
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, literal, records, say

_MOST_MEMBERS, _LONGEST_TEXT = 1000, 2000


def groups(here: Here, topics: Topics) -> None:
    corpus, index, grouping, options = topics.corpus, topics.index, topics.grouping, here.options
    suggested = msg("The number of groups is a suggestion: change it until you can name each.")
    chart(figures.group_bars(grouping), "sizes-of-groups")
    found, left = len(grouping.given_names), len(grouping.groups)
    merged = msg("You have merged {found} groups into {left}.", found=found, left=left)
    notes = [
        None if options.groups or options.names else suggested,
        merged if left < found else None,
        *limits_met(index, grouping, options),
    ]
    aside(sentences(*notes))
    naming = st.expander(tr("Name and merge groups"), key="name-groups", on_change="rerun")
    if naming.open:
        with naming:
            name_groups(here, topics)
    key = index.k, options.groups, options.names, language()
    cards = partial(figures.group_cards, corpus, index, grouping)
    st.html(here.work(msg("Describing the groups"), key, 0.0, cards))
    say(figures.CARDS_MEANING)
    if topics.comparable:
        _crosstab(here, topics)
    reading = st.expander(tr("Read a whole group"), key="read-group", on_change="rerun")
    if reading.open and grouping.groups:
        with reading:
            _members(here, topics)


def _crosstab(here: Here, topics: Topics) -> None:
    options, columns = here.options, {name: name for name in topics.comparable}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = here.settings.choice("by", msg("Tabulate against"), columns, width=340)
        if holds_numbers(topics.corpus.column(name)):
            _kind_switch(here, name, name not in topics.amounts)
    key = topics.index.k, options.groups, options.names, name, name in topics.amounts
    seconds = len(topics.corpus.texts) / 3e5
    table = here.work(msg("Comparing the groups"), key, seconds, partial(topics.crosstab, name))
    records(figures.crosstab_cells(table, topics.grouping))
    st.markdown("\n".join(f"- {literal(finding)}" for finding in table.findings))


def _kind_switch(here: Here, name: str, is_category: bool) -> None:
    settings, options = here.settings, here.options

    def choose(as_category: bool) -> None:
        for option, is_in in ("categories", as_category), ("amounts", not as_category):
            others = [other for other in getattr(options, option) if other != name]
            settings.set(option, (*others, name) if is_in else others or None)

    key = here.visit.bind(f"kind.{here.workspace.inputs.id}.{name}", is_category, choose)
    st.toggle(tr("These numbers are categories, such as codes"), is_category, key)


def _members(here: Here, topics: Topics) -> None:
    corpus, grouping = topics.corpus, topics.grouping
    numbers = [group.number for group in grouping.groups]
    place = numbers.index(here.options.group) if here.options.group in numbers else 0
    titles = {group.number: group.title for group in grouping.groups}
    # The browser remembers a choice by its label, so other names need another widget.
    key = f"group.{here.workspace.inputs.id}.{hash(tuple(titles.values()))}"
    key = here.visit.bind(key, numbers[place], partial(here.settings.set, "group"))
    st.selectbox(tr("Group"), numbers, place, titles.__getitem__, key, width=340)
    rows = grouping.groups[place].members[:_MOST_MEMBERS]
    records(
        {
            msg("document"): [corpus.labels[row] for row in rows],
            msg("typicality"): grouping.typicality[rows].round(2),
            msg("text"): [corpus.texts[row][:_LONGEST_TEXT] for row in rows],
        },
        "members",
    )
    say(
        msg(
            "Up to {most:,} documents, from the most typical. Double-click a text to read it.",
            most=_MOST_MEMBERS,
        )
    )


def new_documents(here: Here, topics: Topics) -> None:
    grouping, placement = topics.grouping, topics.placement
    attachment(here, NEW_DOCUMENTS, msg("Documents to place in these groups"))
    if not placement:
        aside(msg("The groups stay as they are, and you see how their shares have changed."))
        return
    say(placement_finding(grouping, placement))
    records(figures.share_cells(grouping, placement))
    if len(apart := placement.unplaced[:_MOST_MEMBERS]):
        st.subheader(tr("Documents that fit no group"), anchor=False)
        corpus = placement.corpus
        texts = [corpus.texts[row][:_LONGEST_TEXT] for row in apart]
        records({msg("document"): [corpus.labels[row] for row in apart], msg("text"): texts})
    aside(msg("To keep them with the others, save the analysis again under Download."))
    name, build = "new_documents.csv", partial(new_documents_csv, grouping, placement)
    download(here, name, name, build, k=topics.index.k, seconds=len(placement.fits) / 1e5)
