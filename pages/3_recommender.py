"""The Recommender page: each user's list, and how such lists compare with the best sellers."""

import numpy as np
import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdlab.figures.suggestions import hits_by_k
from svdlab.locale import translated
from svdlab.studies.recommend import STUDY, RecommendResult
from svdlab.suggestions.catalogue import Catalogue
from svdlab.suggestions.recommender import Recommender
from svdlab.suggestions.verdict import verdict
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, literal, say
from svdlab.ui.frame import show
from svdlab.ui.rank import rank_control
from svdlab.ui.ratings_input import Here, choose_user, log_controls
from svdlab.ui.recommend_tabs import newcomer_tab, ratings_tab, suggestion_table, together_tab
from svdlab.wording import quoted

LONGEST_LIST = 100


def one_user(here: Here, catalogue: Catalogue, recommender: Recommender) -> int:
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
    suggestion_table(suggestions, catalogue, recommender, "suggestions")
    if own := recommender.favourites(user):
        names = listed(quoted(translated(catalogue.labels[item])) for item in own)
        aside(msg("This user's own favourites: {items}.", items=names))
    return count


def held_out_test(result: RecommendResult, k: int) -> None:
    is_better, headline, evidence = verdict(result.comparison, result.log.kind, k)
    if not is_better:
        st.warning(literal(headline))
    if result.comparison:
        chart(hits_by_k(result.comparison, k), "hits-by-k")
        say(sentences(headline, evidence) if is_better else evidence)


def draw(here: Here) -> None:
    result = log_controls(here)
    k = rank_control(here, STUDY.ranks(result))
    catalogue, recommender = result.catalogue, result.at(here.options.k)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        count = one_user(here, catalogue, recommender)
    with right:
        held_out_test(result, k)

    is_rated, (users, items) = recommender.ratings is not None, result.choices.shape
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
    cells = max(users * (20 * count + items // 100), items * k)
    panels["download"] = msg("Download"), lambda: download_all(here, k, "recommender.zip", cells)
    here.settings.tabs(panels)


show(STUDY, draw)
