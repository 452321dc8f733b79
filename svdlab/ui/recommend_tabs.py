"""The Recommender's lists and tabs."""

from typing import Any

import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdlab.exports.suggestions import suggestions_csv
from svdlab.figures.suggestions import FEWEST_TO_MAP, errors_by_k, item_map
from svdlab.studies.recommend import RecommendResult
from svdlab.suggestions.catalogue import Catalogue
from svdlab.suggestions.recommender import Recommender, Suggestion
from svdlab.suggestions.verdict import rating_errors
from svdlab.ui.charts import chart
from svdlab.ui.downloads import download
from svdlab.ui.elements import aside, literal, records, say
from svdlab.ui.ratings_input import Here, choose_item, choose_items
from svdlab.wording import number, quoted

_MAPPED, _COMPANIONS = 500, 8


def suggestion_table(
    suggestions: list[Suggestion], catalogue: Catalogue, recommender: Recommender, key: str
) -> None:
    if not suggestions:
        say(msg("No item is left to suggest."))
        return
    labels = catalogue.labels
    columns: dict[str, list[Any]] = {msg("item"): [labels[one.item] for one in suggestions]}
    if recommender.ratings:
        columns[msg("predicted")] = [round(one.rating, 2) for one in suggestions]
    columns[msg("because of")] = [
        listed(labels[own] for own in one.because) or msg("popular with everyone")
        for one in suggestions
    ]
    records(columns, key)


def together_tab(here: Here, catalogue: Catalogue, recommender: Recommender) -> None:
    k = recommender.ranker.settings.k
    if not k:
        say(msg("At k = 0 the model knows only what is popular. Raise k to compare items."))
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        item = choose_item(here, catalogue)
        if companions := recommender.companions(item, _COMPANIONS):
            columns: dict[str, list[Any]] = {
                msg("item"): [catalogue.labels[one.item] for one in companions],
                msg("similarity"): [round(one.similarity, 2) for one in companions],
                msg("users of both"): [one.shared for one in companions],
            }
            records(columns, "similar")
        else:
            say(msg("Too few users chose this item along with others to say what goes with it."))
    with right:
        if k < FEWEST_TO_MAP:
            aside(msg("A map of the items needs k of {k} or more.", k=FEWEST_TO_MAP))
            return
        shown = catalogue.by_popularity[:_MAPPED]
        meaning = msg(
            "The {count:,} most chosen items. Those close together appeal to the same people.",
            count=len(shown),
        )
        chart(item_map(recommender.ranker, catalogue.labels, shown, item), "map-of-items", meaning)


def newcomer_tab(here: Here, catalogue: Catalogue, recommender: Recommender, count: int) -> None:
    picks, model = catalogue.find(here.options.picks), recommender.ratings
    left, right = st.columns([2, 3], gap="medium")
    with left:
        label = msg("Items you know") if model else msg("Items you would choose")
        choose_items(here, "picks", label, catalogue, picks)
        values = (
            _rate(here, catalogue, picks, *model.bounds) if model else dict.fromkeys(picks, 1.0)
        )
    with right:
        suggestions = recommender.for_newcomer(values, count)
        suggestion_table(suggestions, catalogue, recommender, "mine")
        if picks:
            say(msg("This list follows your picks at once; the model itself is not refitted."))
        else:
            say(msg("With nothing picked, these are the most popular items."))
        download(
            here,
            msg("Download this list"),
            "my_suggestions.csv",
            lambda: suggestions_csv(["new user"], [suggestions], catalogue, model is not None),
            k=recommender.ranker.settings.k,
        )


def _rate(
    here: Here, catalogue: Catalogue, picks: list[int], low: float, high: float
) -> dict[int, float]:
    """A slider for each pick, which starts at the top of the scale."""
    stars = dict(here.options.stars)
    step = 0.5 if 2 <= high - low <= 20 else (high - low) / 20

    def slider(item: int) -> float:
        name = catalogue.ids[item]
        value = min(max(stars.get(name, high), low), high)

        def store(rating: float) -> None:
            stars[name] = rating
            here.settings.set("stars", tuple(stars.items()))

        key = here.visit.bind(f"stars.{here.workspace.desk.id}.{item}", value, store)
        st.slider(literal(quoted(catalogue.labels[item])), low, high, value, step, "%g", key)
        return value

    return {item: slider(item) for item in picks}


def ratings_tab(result: RecommendResult, recommender: Recommender) -> None:
    model, test = recommender.ratings, result.ratings and result.ratings.evaluation
    assert model
    formula = msg(
        "A second model gives the predicted ratings: mean ({mean}) + user bias + item bias + "
        "UΣVᵀ, with σ = {sigmas}.",
        mean=number(model.mean, 3),
        sigmas=listed(number(s, 3, 0.001) for s in model.s) or msg("none"),
    )
    if test:
        chart(errors_by_k(test, model.k), "error-by-k", rating_errors(test, model.k))
        aside(formula)
    else:
        say(sentences(formula, msg("There are too few ratings to test it on.")))
