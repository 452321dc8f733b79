"""The Recommender page: a low-rank model of the ratings that exist."""

import numpy as np
import streamlit as st

from svdcore import RatingsModel
from svdcore.messages import msg
from svdcore.recommenders.prediction import MIN_RATINGS_TO_TEST, item_factors
from svdlab.figures.points import Cloud, scatter
from svdlab.figures.spectrum import held_out_errors
from svdlab.readers.ratings import RatingSet
from svdlab.studies import recommend as recommendations
from svdlab.studies.recommend import STUDY, Recommendations, RecommendOptions
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download_all
from svdlab.ui.elements import aside, literal, records, say
from svdlab.ui.frame import show
from svdlab.ui.page import Page
from svdlab.ui.rank import rank_control
from svdlab.ui.ratings_input import ratings_controls
from svdlab.wording import listed, number, quoted

Here = Page[RatingSet, RecommendOptions, Recommendations]
MAPPED, OFFERED = 1000, 3000


def similar_items(here: Here, rated: RatingSet, model: RatingsModel) -> None:
    if not model.k:
        say("At k = 0 the model knows only who and what is rated highly. Raise k to compare items.")
        return
    factors, popular = item_factors(model), recommendations.popularity(rated)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        item = popular[here.settings.pick("item", "Items like", [rated.items[i] for i in popular])]
        records(recommendations.similar_to(rated, model, item), "similar")
    with right:
        points = np.column_stack([factors[:, 0], factors[:, 1] if model.k > 1 else model.item_bias])
        shown = popular[:MAPPED]
        clouds = [Cloud("items", points[shown], [rated.items[i] for i in shown])]
        meaning = (
            f"The {min(len(popular), MAPPED):,} most rated items. Those close together are liked "
            f"by the same people."
        )
        chart(
            scatter(clouds, ["factor 1", "factor 2" if model.k > 1 else "item bias"], 420),
            "map-of-items",
            meaning,
        )


def rate_a_few(here: Here, rated: RatingSet, model: RatingsModel, count: int) -> None:
    popular, (low, high) = recommendations.popularity(rated)[:OFFERED].tolist(), model.bounds
    key = f"mine.{here.workspace.desk.id}"
    left, right = st.columns(2, gap="medium")
    with left:
        items = st.multiselect(
            "Items you know",
            popular,
            popular[:3],
            rated.items.__getitem__,
            key,
            max_selections=20,
            persist_state="session",
        )
        step = 0.5 if 2 <= high - low <= 20 else (high - low) / 20 or 1.0
        values = [
            st.slider(
                literal(quoted(rated.items[item])),
                low,
                max(high, low + step),
                high,
                step,
                "%g",
                key=f"{key}.{item}",
                persist_state="session",
            )
            for item in items
        ]
    with right:
        records(
            recommendations.suggestion_table(
                rated, model, np.array(items, dtype=int), np.array(values), count
            )
        )
        say("Your ratings place you among the factors; the model itself is not refitted.")


def draw(here: Here) -> None:
    ratings_controls(here)
    found = here.run()
    rated, whole, test = found.rated, found.model, found.test
    k = rank_control(here, STUDY.ranks(found))
    model = whole.truncate(k)

    left, right = st.columns(2, gap="medium")
    with left:
        who, how_many = st.columns([2, 1])
        with who:
            user = here.settings.pick("user", "Suggestions for", rated.users)
        with how_many:
            count = here.settings.integer("top", "How many", 1, 100, 8)
        suggestions = recommendations.for_user(rated, model, user, count)
        if suggestions["item"]:
            records(suggestions, "suggestions")
        else:
            say("This user has rated every item.")
        aside(
            f"{len(rated.data.values):,} ratings. Prediction = mean "
            f"({number(model.mean, 3)}) + "
            f"user bias + item bias + UΣVᵀ, with σ = "
            f"{listed(number(s, 3, 0.001) for s in model.s) or 'none'}."
        )
    with right:
        if test:
            figure = held_out_errors(recommendations.error_curves(test), k)
            chart(figure, "error-by-k", recommendations.error_sentence(test, k))
        else:
            say(f"Testing the model on held-out ratings needs at least {MIN_RATINGS_TO_TEST}.")

    here.settings.tabs(
        {
            "similar": (msg("Similar items"), lambda: similar_items(here, rated, model)),
            "rate": (msg("Rate a few yourself"), lambda: rate_a_few(here, rated, model, count)),
            "download": (
                msg("Download"),
                lambda: download_all(
                    here,
                    k,
                    "recommender.zip",
                    k * max(rated.data.shape),
                ),
            ),
        },
    )


show(STUDY, draw)
