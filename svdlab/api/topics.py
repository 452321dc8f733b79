"""The result of `svdlab.topics`."""

import plotly.graph_objects as go

from svdlab.api.result import Result
from svdlab.studies.topics.figures import group_bars
from svdlab.studies.topics.maps import island_map, topic_map


class Topics(Result):
    """The data is a list or Series of texts, or a table with a column of them. The result has
    `documents`, with each one's group and scores, and `groups`, `topics` and `terms`."""

    @property
    def figures(self) -> dict[str, go.Figure]:
        found = self._outcome.result
        parts = found.corpus, found.index, found.grouping
        by_topics = {"topics": topic_map(*parts, 0)}
        if not found.grouping.groups:
            return by_topics
        return by_topics | {"map": island_map(*parts), "groups": group_bars(found.grouping)}


RESULT = Topics
