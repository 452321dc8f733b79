"""The Recommender page: each user's list, and how such lists compare with the best sellers."""

from functools import partial

import numpy as np
import streamlit as st

from svdcore.messages import listed, msg
from svdlab.locale import tr, translated
from svdlab.studies.recommend.catalogue import ItemCatalogue
from svdlab.studies.recommend.figures import hits_by_k
from svdlab.studies.recommend.quality import list_quality, order_quality
from svdlab.studies.recommend.recommender import Recommender
from svdlab.studies.recommend.study import STUDY, RecommendResult
from svdlab.ui.frame import show
from svdlab.ui.panels.ratings_input import Here, choose_user, log_controls
from svdlab.ui.panels.recommend_tabs import (
    download_tab,
    newcomer_tab,
    ratings_tab,
    suggestion_table,
    together_tab,
)
from svdlab.ui.runtime.partial_runs import redrawn_alone
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, literal, say
from svdlab.ui.widgets.rank import rank_control
from svdlab.wording import quoted

LONGEST_LIST = 100


def one_user(here: Here, catalogue: ItemCatalogue, recommender: Recommender) -> int:
    """Returns how long a list is asked for."""
    who, how_many = st.columns([2, 1])
    with who:
        user = choose_user(here, recommender.log.users)
    with how_many:
        count = here.settings.integer("top", msg("How many"), 1, LONGEST_LIST)
    if user is None:
        unknown = msg("There is no user {name}. Check the id.", name=quoted(here.options.user))
        st.warning(literal(unknown))
        return count
    suggestions = next(recommender.for_users(np.array([user]), count))
    suggestion_table(suggestions, catalogue, recommender)
    if own := recommender.favourites(user):
        names = listed(quoted(translated(catalogue.labels[item])) for item in own)
        aside(msg("This user's own favourites: {items}.", items=names))
    return count


def held_out_test(result: RecommendResult, k: int) -> None:
    is_better, headline, evidence = list_quality(result.comparison, result.log.kind, k)
    (st.success if is_better else st.warning)(literal(headline))
    if comparison := result.comparison:
        with st.container(horizontal=True):
            st.metric(tr("these lists"), f"{comparison.marks(k).hits.mean():.0%}")
            st.metric(tr("best sellers"), f"{comparison.popular.hits.mean():.0%}")
        say(evidence)


def fine_tuning(here: Here, result: RecommendResult) -> int:
    """Returns k."""
    aside(msg("k is the number of tastes that the lists tell apart. With 0, all get best sellers."))
    k = rank_control(here, STUDY.ranks(result), label=msg("Tastes"))
    if comparison := result.comparison:
        chart(hits_by_k(comparison, k), "hits-by-k", order_quality(comparison, k))
    return k


def results(result: RecommendResult, here: Here) -> None:
    left, right = st.columns([3, 2], gap="medium")
    test, tuning = right.container(), right.expander(tr("Fine-tune"))
    with tuning:
        k = fine_tuning(here, result)
    catalogue, recommender = result.catalogue, result.at(here.options.k)
    with left:
        count = one_user(here, catalogue, recommender)
    with test:
        held_out_test(result, k)

    is_rated = recommender.ratings is not None
    panels = {
        "similar": (
            msg("Items that go together"),
            lambda: together_tab(here, catalogue, recommender),
        ),
        "rate": (
            msg("Rate a few yourself") if is_rated else msg("Pick a few yourself"),
            lambda: newcomer_tab(here, catalogue, recommender, count),
        ),
    }
    if is_rated:
        panels["ratings"] = msg("Predicted ratings"), lambda: ratings_tab(result, recommender)
    panels["download"] = msg("Download"), lambda: download_tab(here, result, k, count)
    here.settings.tabs(panels)


def draw(here: Here) -> None:
    redrawn_alone(here, partial(results, log_controls(here)))


show(STUDY, draw)
