"""The Recommender's lists and tabs."""

from functools import partial
from typing import Any

import streamlit as st

from svdcore.messages import listed, msg, sentences
from svdlab.studies.recommend.catalogue import ItemCatalogue
from svdlab.studies.recommend.figures import FEWEST_TO_MAP, errors_by_k, item_map
from svdlab.studies.recommend.files import suggestions_csv
from svdlab.studies.recommend.quality import rating_errors
from svdlab.studies.recommend.recommender import Recommender, Suggestion
from svdlab.studies.recommend.study import RecommendResult, saved
from svdlab.ui.panels.ratings_input import Here, choose_item, choose_items
from svdlab.ui.runtime.downloads import download, download_all
from svdlab.ui.widgets.charts import chart
from svdlab.ui.widgets.elements import aside, literal, records, say
from svdlab.ui.widgets.wrapping_table import wrapping_table
from svdlab.wording import number, quoted

_MAPPED, _COMPANIONS = 500, 8


def suggestion_table(
    suggestions: list[Suggestion], catalogue: ItemCatalogue, recommender: Recommender
) -> None:
    if not suggestions:
        say(msg("No item is left to suggest."))
        return
    labels = catalogue.labels
    columns: dict[str, list[str]] = {msg("item"): [labels[one.item] for one in suggestions]}
    if recommender.ratings:
        columns[msg("predicted")] = [f"{one.rating:.2f}" for one in suggestions]
    columns[msg("because of")] = [
        listed(labels[own] for own in one.because) or msg("popular with everyone")
        for one in suggestions
    ]
    wrapping_table(columns)
    if recommender.ratings:
        aside(msg("The likeliest choices come first, whatever their predicted ratings."))


def together_tab(here: Here, catalogue: ItemCatalogue, recommender: Recommender) -> None:
    k = recommender.ranker.settings.k
    if not k:
        say(msg("With no tastes in use, only popularity is known. Raise k under Fine-tune."))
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
            aside(
                msg(
                    "A map of the items needs {k} or more tastes. Raise k under Fine-tune.",
                    k=FEWEST_TO_MAP,
                )
            )
            return
        shown = catalogue.by_popularity[:_MAPPED]
        meaning = msg(
            "The {count:,} most chosen items. Those close together appeal to the same people.",
            count=len(shown),
        )
        chart(item_map(recommender.ranker, catalogue.labels, shown, item), "map-of-items", meaning)


def newcomer_tab(
    here: Here, catalogue: ItemCatalogue, recommender: Recommender, count: int
) -> None:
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
        suggestion_table(suggestions, catalogue, recommender)
        if picks:
            say(msg("This list follows your picks. They change nobody else's list."))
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
    here: Here, catalogue: ItemCatalogue, picks: list[int], low: float, high: float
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

        key = here.visit.bind(f"stars.{here.workspace.inputs.id}.{item}", value, store)
        st.slider(literal(quoted(catalogue.labels[item])), low, high, value, step, "%g", key)
        return value

    return {item: slider(item) for item in picks}


def ratings_tab(result: RecommendResult, recommender: Recommender) -> None:
    model, test = recommender.ratings, result.ratings and result.ratings.evaluation
    assert model
    formula = msg(
        "A predicted rating starts from the average, {mean}. It adds how generously the user "
        "rates, how well the item is liked, and how their tastes match.",
        mean=number(model.mean, 3),
    )
    if test:
        chart(errors_by_k(test, model.k), "error-by-k", rating_errors(test, model.k))
        aside(formula)
    else:
        say(sentences(formula, msg("There are too few ratings to test it on.")))


def download_tab(here: Here, result: RecommendResult, k: int, count: int) -> None:
    users, items = result.choices.shape
    download_all(here, k, "recommender.zip", max(users * (20 * count + items // 100), items * k))
    aside(msg("suggestions.csv has every user's list. The other files hold the model."))
    build, seconds = partial(saved, here.data, result, here.options, k), users / 1e5
    download(here, msg("Save the analysis"), "recommender.svdlab", build, k=None, seconds=seconds)
    aside(
        msg(
            "The file holds who chose what and when, the item names and your choices on this "
            "page. Upload it to go on, and then a newer log if you have one."
        )
    )
