"""The Recommender: lists for every user from ratings or purchases, tested on held-out data."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svdcore.messages import listed, msg, plural, sentences
from svdcore.recommenders.comparison import Comparison, fit_and_test
from svdcore.recommenders.pairs import Pairs
from svdcore.recommenders.prediction import TestedRatings, fit_and_test_ratings
from svdcore.recommenders.ranking import Ranker
from svdlab import limits, sharing
from svdlab.advice import Advice
from svdlab.exports.tables import Builders
from svdlab.files import File
from svdlab.options import SWITCH, TEXT, TEXTS, Flag, Spelling, nested, option
from svdlab.readers.logs.log import Log
from svdlab.readers.logs.names import ItemNames, read_item_names
from svdlab.readers.logs.read import LAYOUTS, read_log
from svdlab.roles.logs import NONE, ROLES
from svdlab.stages import Stage, at_once
from svdlab.studies.recommend.catalogue import ItemCatalogue
from svdlab.studies.recommend.examples import EXAMPLES
from svdlab.studies.recommend.files import recommender_files
from svdlab.studies.recommend.quality import list_quality, order_quality
from svdlab.studies.recommend.recommender import Recommender, as_weights
from svdlab.studies.recommend.saved import log_from_file, log_to_file
from svdlab.studies.recommend.spellings import merge_spellings, spelling_doubts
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
from svdlab.wording import quoted


def _positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def _ratings_by_item(pairs: Any) -> tuple[tuple[str, float], ...]:
    return tuple((str(item), float(rating)) for item, rating in pairs)


def _read(files: Sequence[File], overrides: Mapping[str, Any]) -> Data[Log]:
    if files[0].start.startswith(sharing.MAGIC):
        return log_from_file(files[0])
    return Data(files[0].name, read_log(files[0].read(), **overrides))


LOGS = DataKind(
    "ratings",
    _read,
    EXAMPLES,
    msg("Upload purchases or ratings"),
    msg("Order lines, a user, item, rating list, one basket to a line, or a users × items table."),
    limits.RATINGS,
    (
        *TABLE_OVERRIDES,
        Override("layout", ", ".join(LAYOUTS)),
        *(
            Override(role, f"the {role} column: its name, number or none", flag=f"--{role}-column")
            for role in ROLES
        ),
    ),
    "Aiko, Alien, 5\nAiko, Up, 2\nBen, Alien, 4",
)


@dataclass(frozen=True)
class RecommendOptions(StudyOptions):
    zero: bool | None = option(
        None,
        SWITCH,
        Flag("--zero-is-unrated", "drop ratings of 0", sets=True),
        Flag("--zero-is-rated", "keep ratings of 0", sets=False),
    )
    skip: tuple[str, ...] | None = option(
        None,
        TEXTS,
        Flag("--skip", "items never to suggest (default: postage and fees)", ("ID", "...")),
    )
    merge: bool = option(
        False, SWITCH, Flag("--ignore-case", "count ids such as Milk and MILK as one", sets=True)
    )
    naming: str | None = option(
        None,
        TEXT,
        Flag("--names-column", "the column of --names that holds the names", ("COLUMN",)),
    )
    top: int = option(
        10,
        Spelling(_positive),
        Flag("--top", "suggestions for each user (default: 10)", ("N",)),
        view=True,
    )
    user: str | None = option(None, TEXT, view=True)
    item: str | None = option(None, TEXT, view=True)
    picks: tuple[str, ...] = option((), TEXTS, view=True, private=True)
    stars: tuple[tuple[str, float], ...] = option(
        (), nested(_ratings_by_item), view=True, private=True
    )
    # A saved analysis notes here which column held what, as "role=column", for a newer log.
    roles: tuple[str, ...] = option((), TEXTS, view=True, private=True)


@dataclass(frozen=True, eq=False)
class RecommendResult:
    """`ranker` and `ratings` hold every component; `at` cuts them to k."""

    log: Log
    catalogue: ItemCatalogue
    names: ItemNames | None
    withheld: list[int]
    choices: Pairs
    ranker: Ranker
    comparison: Comparison | None
    ratings: TestedRatings | None

    def at(self, k: int | None) -> Recommender:
        """With None, each model has the k that was best for it."""
        ranker = self.ranker if k is None else self.ranker.truncate(ranks(self).clamp(k))
        model = None
        if self.ratings:
            whole, best_k, _ = self.ratings
            model = whole.truncate(best_k if k is None else min(ranker.settings.k, whole.k))
        return Recommender(self.log, self.choices, ranker, model, self.catalogue.namesakes)


def run(data: Data[Log], options: RecommendOptions, stage: Stage = at_once) -> RecommendResult:
    log = _latest_log(data, stage)
    file, newer = data.attachments.get("names"), data.attachments.get("newer-log")
    drops_zeros = log.is_rated and (log.zero_is_unrated if options.zero is None else options.zero)
    entries = newer and newer.digest, drops_zeros, options.merge
    if drops_zeros:
        log = stage(msg("Dropping zeros"), entries, 0, log.without_zeros)
    compare = partial(_with_spellings_compared, log, options.merge)
    log = stage(msg("Comparing the ids"), entries, sum(log.data.shape) / 1e6, compare)
    catalogue, names = stage(
        msg("Naming the items"),
        (entries, file and file.digest, options.naming),
        file.seconds_to_read if file else 0,
        lambda: _named(log, file, options.naming),
    )
    charges = catalogue.charges if log.kind == "interactions" else ()
    withheld = catalogue.find(charges if options.skip is None else options.skip)
    choices = log.data._replace(values=as_weights(log, log.data.values))
    ranker, comparison = stage(
        msg("Tuning and testing the lists"),
        (entries, *withheld),
        len(choices.values) / 4e4,
        lambda: fit_and_test(choices, log.times, np.isin(range(len(log.items)), withheld)),
    )
    ratings = None
    if log.kind == "ratings":
        ratings = stage(
            msg("Fitting the predicted ratings"),
            entries,
            len(choices.values) / 2e4,
            lambda: fit_and_test_ratings(log.data),
        )
    skipped = listed((quoted(catalogue.labels[item]) for item in withheld), most=20)
    notes = [names and names.note, skipped and msg("Never suggested: {items}.", items=skipped)]
    doubts = [*log.doubts, *(names.doubts if names else [])]
    if unknown := [item for item in options.skip or () if not catalogue.find([item])]:
        text = msg(
            "Never to be suggested, but not in the log: {items}. Check the spelling.",
            items=listed(map(quoted, unknown)),
        )
        doubts.append(Advice("unknown-items", text))
    log = replace(log, notes=[*log.notes, *filter(None, notes)], doubts=doubts)
    return RecommendResult(log, catalogue, names, withheld, choices, ranker, comparison, ratings)


def _latest_log(data: Data[Log], stage: Stage) -> Log:
    """A newer log is read by the same columns."""
    if not (file := data.attachments.get("newer-log")):
        return data.content
    read = partial(read_log, file.read(), **chosen_roles(data.content))
    return stage(msg("Reading the newer log"), file.digest, file.seconds_to_read, read)


def chosen_roles(log: Log) -> dict[str, str]:
    """The overrides that take the same columns from another file."""
    return {role: log.roles.get(role, NONE) for role in ROLES} if log.roles else {}


def _with_spellings_compared(log: Log, merge: bool) -> Log:
    if merge:
        return merge_spellings(log)
    return replace(log, doubts=[*log.doubts, *spelling_doubts(log)])


def _named(
    log: Log, file: File | None, column: str | None
) -> tuple[ItemCatalogue, ItemNames | None]:
    names = read_item_names(file.read(), log.items, column, log.users) if file else None
    return ItemCatalogue.of(log, names.by_id if names else {}), names


def ranks(result: RecommendResult) -> Ranks:
    return Ranks(0, result.ranker.rank, result.ranker.settings.k)


def size(log: Log) -> str:
    """A whole sentence."""
    users = plural("{count:,} user", "{count:,} users", len(log.users))
    items = plural("{count:,} item", "{count:,} items", len(log.items))
    return msg("Read as {users} × {items}.", users=users, items=items)


def files(result: RecommendResult, options: RecommendOptions, k: int) -> Builders:
    return recommender_files(result.at(options.k), result.catalogue, options.top)


def record(result: RecommendResult, options: RecommendOptions, k: int) -> dict[str, Any]:
    log, comparison, test = result.log, result.comparison, None
    is_better, headline, _ = list_quality(comparison, log.kind, k)
    if comparison:
        marks, popular = comparison.marks(k), comparison.popular
        test = {
            "split": "random" if comparison.since is None else "time",
            "users": comparison.holdout.users,
            "hit_rate": {"lists": marks.hits.mean(), "best_sellers": popular.hits.mean()},
            "ndcg": {"lists": marks.ndcg.mean(), "best_sellers": popular.ndcg.mean()},
            "better": is_better,
        }
    return {
        "shape": list(log.data.shape),
        "kind": log.kind,
        "pairs": len(log.data.values),
        "columns": dict(log.roles),
        "k": k,
        "verdict": headline,
        "held_out": test,
        "notes": log.notes,
        "doubts": log.doubts,
    }


def summary(result: RecommendResult, options: RecommendOptions, k: int) -> list[str]:
    _, headline, evidence = list_quality(result.comparison, result.log.kind, k)
    order = order_quality(result.comparison, k) if result.comparison else None
    return [size(result.log), sentences(headline, evidence, order)]


def saved(data: Data[Log], result: RecommendResult, options: RecommendOptions, k: int) -> bytes:
    log = _latest_log(data, at_once)
    roles = tuple(f"{role}={column}" for role, column in chosen_roles(log).items())
    kept = replace(options, naming=None, tab="", roles=roles)
    names = result.names.by_id if result.names else {}
    return log_to_file(replace(data, content=log), names, kept.settings())


STUDY = Study(
    "recommend",
    LOGS,
    RecommendOptions,
    run,
    ranks,
    files,
    record,
    summary,
    attachments=[
        Attachment("names", Flag("--names", "a table of item ids and names"), lasting=True),
        Attachment(
            "newer-log", Flag("--newer-log", "a log to use with a saved analysis's choices")
        ),
    ],
    saved=saved,
)
