"""The recommender's results with their labels: tables, reasons and files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svdcore import RatingsModel
from svdcore.arrays import Floats, Indices
from svdcore.messages import msg
from svdcore.neighbours import nearest
from svdcore.recommenders.prediction import Evaluation, Suggestion, item_factors, study, suggest
from svdlab import limits
from svdlab.examples.ratings import EXAMPLES
from svdlab.exports.tables import Builders, components, matrix_csv, records_csv
from svdlab.files import File
from svdlab.options import SWITCH, TEXT, WHOLE, Flag, option
from svdlab.readers.ratings import RatingSet, read_item_names, read_ratings
from svdlab.stages import Stage, at_once
from svdlab.studies.study import (
    TABLE_OVERRIDES,
    Attachment,
    Data,
    DataKind,
    Override,
    Ranks,
    Study,
    StudyOptions,
)
from svdlab.wording import number

_ENOUGH_RATINGS = 20


def popularity(rated: RatingSet) -> Indices:
    """Items from the most rated to the least."""
    return np.argsort(-np.bincount(rated.data.items, minlength=len(rated.items)), kind="stable")


def similar_to(rated: RatingSet, model: RatingsModel, item: int) -> dict[str, list[Any]]:
    """Among often-rated items: one with a rating or two merely points where its raters do."""
    counts = np.bincount(rated.data.items, minlength=len(rated.items))
    enough = min(_ENOUGH_RATINGS, np.sort(counts)[-min(len(counts), 30)])
    candidates = np.union1d(np.flatnonzero(counts >= enough), [item])
    close = nearest(item_factors(model)[candidates], int(np.searchsorted(candidates, item)), 8)
    return {
        "item": [rated.items[candidates[row]] for row, _ in close],
        "similarity": [round(cosine, 3) for _, cosine in close],
        "ratings": [int(counts[candidates[row]]) for row, _ in close],
    }


def for_user(rated: RatingSet, model: RatingsModel, user: int, count: int) -> dict[str, list[Any]]:
    own = rated.data.users == user
    items, values = rated.data.items[own], rated.data.values[own]
    return suggestion_table(rated, model, items, values, count, user)


def suggestion_table(
    rated: RatingSet,
    model: RatingsModel,
    items: Indices,
    values: Floats,
    count: int,
    user: int | None = None,
) -> dict[str, list[Any]]:
    given = dict(zip(items.tolist(), values.tolist(), strict=True))

    def reason(found: Suggestion) -> str:
        if found.because is not None:
            return f"like {rated.items[found.because]}, rated {given[found.because]:g}"
        return (
            "others rate it highly" if model.item_bias[found.item] > 0 else "the best of the rest"
        )

    found = suggest(model, items, values, count, user)
    return {
        "item": [rated.items[one.item] for one in found],
        "predicted": [round(one.rating, 2) for one in found],
        "why": [reason(one) for one in found],
    }


def error_curves(test: Evaluation) -> dict[str, Floats]:
    flat = np.ones(len(test.by_k))
    curves = {
        "this model": test.by_k,
        "biases only": test.baseline * flat,
        "global mean": test.global_mean * flat,
    }
    return (
        curves
        if test.zero_filled is None
        else curves | {"zero-filled SVD": np.append(np.nan, test.zero_filled[1:])}
    )


def error_sentence(test: Evaluation, k: int) -> str:
    sentence = (
        f"On {test.held_out:,} ratings kept out of fitting and tuning, the error at k = {k} is "
        f"{number(test.by_k[k], 3)}, against {number(test.baseline, 3)} for biases alone and "
        f"{number(test.global_mean, 3)} for the mean."
    )
    if test.zero_filled is None:
        return f"{sentence} The table is too large for the zero-filled SVD."
    return (
        f"{sentence} Reading unrated as 0 gives {number(test.zero_filled[k], 3)}: it learns that "
        f"unseen means disliked."
    )


def recommender_files(rated: RatingSet, model: RatingsModel, user: int, count: int) -> Builders:
    names = components("factor ", model.k)

    def suggestions() -> Iterator[tuple[Any, ...]]:
        yield from (
            (rated.users[user], *row)
            for row in zip(*for_user(rated, model, user, count).values(), strict=True)
        )

    return {
        "suggestions.csv": lambda: records_csv(["user", "item", "predicted", "why"], suggestions()),
        "users.csv": lambda: matrix_csv(
            np.column_stack([model.user_bias, model.U]), rated.users, ["bias", *names]
        ),
        "items.csv": lambda: matrix_csv(
            np.column_stack([model.item_bias, model.Vt.T]), rated.items, ["bias", *names]
        ),
        "model.csv": lambda: matrix_csv(
            np.append(model.mean, model.s)[:, None],
            ["global mean", *components("σ", model.k)],
            ["value"],
        ),
    }


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[RatingSet]:
    return Data(files[0].name, read_ratings(files[0].read(), **overrides))


RATINGS = DataKind(
    "ratings",
    _read,
    EXAMPLES,
    msg("Upload ratings"),
    msg("A user, item, rating list, or a users × items table with blanks."),
    limits.RATINGS,
    (*TABLE_OVERRIDES, Override("layout", "list or table")),
    "Aiko, Alien, 5\nAiko, Up, 2\nBen, Alien, 4",
)


@dataclass(frozen=True)
class RecommendOptions(StudyOptions):
    zero: bool | None = option(None, SWITCH, Flag("--zero-is-unrated", "drop zeros", sets=True))
    user: str | None = option(None, TEXT, view=True)
    item: str | None = option(None, TEXT, view=True)
    top: int = option(8, WHOLE, Flag("--top", "suggestions for each user", ("N",)), view=True)


@dataclass(frozen=True, eq=False)
class Recommendations:
    rated: RatingSet
    model: RatingsModel
    best_k: int
    test: Evaluation | None


def run(
    data: Data[RatingSet], options: RecommendOptions, stage: Stage = at_once
) -> Recommendations:
    rated = loaded = data.content
    if drop_zeros := loaded.zero_is_unrated if options.zero is None else options.zero:
        rated = stage(msg("Dropping zeros"), (), 0, loaded.without_zeros)
    if names := data.attachments.get("names"):
        items = stage(
            msg("Reading names"),
            names.digest,
            names.seconds_to_read,
            lambda: read_item_names(names.read(), loaded.items),
        )
        rated = replace(rated, items=items)
    seconds = len(rated.data.values) / 2e4
    fitted = stage(msg("Tuning and fitting"), drop_zeros, seconds, lambda: study(rated.data))
    return Recommendations(rated, *fitted)


def record(found: Recommendations, options: RecommendOptions, k: int) -> dict[str, Any]:
    rated = found.rated
    return {"shape": rated.data.shape, "notes": rated.notes, "doubts": rated.doubts}


STUDY = Study(
    "recommend",
    RATINGS,
    RecommendOptions,
    run,
    lambda found: Ranks(0, found.model.k, found.best_k),
    lambda found, options, k: recommender_files(
        found.rated, found.model.truncate(k), 0, options.top
    ),
    record,
    attachments=[Attachment("names", Flag("--names", "a file of item id, name"), lasting=True)],
)
