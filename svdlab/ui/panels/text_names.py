"""Naming and merging the Text page's groups. Groups that share a name are one."""

from collections.abc import Callable, Collection
from functools import partial

import numpy as np
import streamlit as st

from svdcore.messages import msg
from svdlab.locale import language, tr
from svdlab.studies.topics.groups import Grouping
from svdlab.studies.topics.naming import LONGEST_NAME, name_cluster
from svdlab.studies.topics.options import TopicsOptions
from svdlab.studies.topics.result import Topics
from svdlab.ui.panels.text_input import Here
from svdlab.ui.widgets.elements import aside, literal
from svdlab.wording import quoted

_ACROSS, _WORDS = 3, 3
# Names that have lost their groups wait for them, but not without end.
_MOST_WAITING = 100


def name_groups(here: Here, topics: Topics) -> None:
    grouping, options, rename = topics.grouping, here.options, _renamer(here, topics)
    # Other groups need other widgets, or a name would be typed for one and land on another.
    basis = hash((topics.index.k, options.groups, options.key(), language()))
    prefix = f"name.{here.workspace.inputs.id}.{basis}"
    for place, group in enumerate(grouping.groups):
        if place % _ACROSS == 0:
            columns = st.columns(_ACROSS)
        clusters, given = _clusters(grouping, [place]), grouping.given_names[group.number - 1]
        words = ", ".join(topics.index.terms[term] for term in group.terms[:_WORDS])
        columns[place % _ACROSS].text_input(
            literal(quoted(f"{group.number}: {words}")),
            given,
            LONGEST_NAME,
            here.visit.bind(f"{prefix}.{clusters}", given, partial(rename, clusters)),
            placeholder=tr("Name"),
        )
    if len(grouping.groups) > 1:
        _merge(topics, f"{prefix}.merge.{hash(tuple(grouping.given_names))}", rename)
    aside(msg("Groups with one name count as one. To part them again, clear the name."))


def _clusters(grouping: Grouping, labels: list[int]) -> list[int]:
    return list(np.unique(grouping.clusters[np.isin(grouping.labels, labels)]).tolist())


def _merge(topics: Topics, key: str, rename: Callable[[Collection[int], str], None]) -> None:
    grouping, hint = topics.grouping, tr("Choose")
    titles = dict(enumerate(group.title for group in grouping.groups))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = st.multiselect(
            tr("Groups to merge"), list(titles), None, titles.__getitem__, key, placeholder=hint
        )
        names = [grouping.groups[label].name for label in chosen]
        first_words = " + ".join(name.partition(",")[0] for name in names)[:LONGEST_NAME]
        name = next((name for name in names if name in grouping.given_names), first_words)
        merge = partial(rename, _clusters(grouping, chosen), name)
        st.button(tr("Merge"), on_click=merge, disabled=len(chosen) < 2)


def _renamer(here: Here, topics: Topics) -> Callable[[Collection[int], str], None]:
    """It holds no texts, because a widget's callback outlives the visit."""
    texts, grouping, workspace = topics.corpus.texts, topics.grouping, here.workspace
    samples = [
        name_cluster("", texts, grouping.clusters, x) for x in range(len(grouping.given_names))
    ]
    pairs = zip(here.options.names, topics.named_clusters, strict=True)
    waiting = [name for name, cluster in pairs if cluster < 0][-_MOST_WAITING:]
    given, spelling = list(grouping.given_names), TopicsOptions.declared()["names"].spelling

    def rename(clusters: Collection[int], name: str) -> None:
        for cluster in clusters:
            given[cluster] = " ".join(name.split())
        named = [sample._replace(name=x) for sample, x in zip(samples, given, strict=True) if x]
        kept = [name for name in waiting if name.name not in given]
        workspace.set("names", spelling.spell((*kept, *named)))

    return rename
