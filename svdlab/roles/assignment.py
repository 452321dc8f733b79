"""Which columns of a table are analysed, which name its rows, and why the rest are not used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from svdcore.messages import msg, plural, sentences
from svdlab.advice import Advice
from svdlab.matrix import distinct
from svdlab.roles.labels import index_levels, label_columns
from svdlab.roles.profile import Profile
from svdlab.roles.reasons import Reason
from svdlab.roles.suspicions import CERTAIN, LIKELY, POSSIBLE, Suspicion, Suspicions, subject
from svdlab.typed_table import TypedTable
from svdlab.wording import quoted

Purpose = Literal["matrix", "regression", "new rows"]
# What describes a row stands at one of its ends, so the middle of a wide table is not looked at.
_LOOKED_AT_FIRST, _LOOKED_AT_LAST = 60, 10


@dataclass
class Assignment:
    """Columns go by their places. `reasons` has every one that is not `data`."""

    data: list[int]
    labels: list[int] = field(default_factory=list)
    reasons: dict[int, Reason] = field(default_factory=dict)
    doubts: list[Advice] = field(default_factory=list)


def assign(
    table: TypedTable,
    purpose: Purpose,
    texts: Callable[[int], list[str]],
    chosen: Sequence[int] = (),
    label_count: int | None = None,
    *,
    may_guess: bool = True,
) -> Assignment:
    """The user may have `chosen` the data, or counted the leading columns of labels."""
    places = list(table.kinds)
    ends = {*places[:_LOOKED_AT_FIRST], *places[-_LOOKED_AT_LAST:]}
    profiles = {
        place: Profile(table.given[place], table.column(place), kind)
        for place, kind in table.kinds.items()
        if place in ends or kind != "number"
    }
    words = {place: column for place, column in profiles.items() if column.kind != "number"}
    levels = index_levels(profiles) if table.has_header and label_count is None else []
    fixed = list(range(min(label_count, len(table.given)))) if label_count else levels
    suspicions = _suspicions(table, profiles, purpose) if may_guess else {}
    if label_count is not None:
        suspicions.pop(places[0], None)
    for place in (*fixed, *chosen):
        suspicions.pop(place, None)

    reasons: dict[int, Reason] = {x: kind for x, kind in table.kinds.items() if kind != "number"}
    for place in _truths_that_are_data(table, words):
        del reasons[place]
    reasons |= {x: found.reason for x, found in suspicions.items() if found.points >= LIKELY}
    reasons |= {place: "declared" for place in table.declared if place in table.kinds}
    keys = fixed or _key(reasons, suspicions, profiles) * (label_count is None)
    if not fixed and keys:
        reasons |= dict.fromkeys(_repeats_of(keys[0], table), "axis")
    reasons |= dict.fromkeys(keys, "row-labels")

    if chosen:
        data = [place for place in chosen if not (label_count and place < label_count)]
        reasons = {x: reasons.get(x, "not-chosen") for x in set(places).difference(data)}
    else:
        data = [place for place in places if place not in reasons]
    words = {place: column for place, column in words.items() if place in reasons}
    if not data:  # its categories are what can be analysed
        words = {place: column for place, column in words.items() if column.kind != "category"}
    labels = keys
    if label_count is None and not levels:
        labels = label_columns(words, keys, min(data, default=len(table.given)), texts)
        for place in set(keys).difference(labels):
            found = suspicions[place].reason
            reasons[place] = "id" if found == "row-labels" else found
    reasons |= dict.fromkeys(labels, "row-labels")
    assignment = Assignment(data, labels, reasons)
    if not chosen:
        assignment.doubts = _doubts(table, assignment, suspicions, words)
    return assignment


def _suspicions(
    table: TypedTable, profiles: dict[int, Profile], purpose: Purpose
) -> dict[int, Suspicion]:
    judge = Suspicions(profiles, table.has_header)
    found = {place: judge.of(place) for place in judge.numeric if place not in table.declared}
    if purpose == "regression":
        found = {place: _as_predictor(one, profiles[place]) for place, one in found.items()}
    found = {place: one for place, one in found.items() if one.points >= POSSIBLE}
    numeric = sum(kind == "number" for kind in table.kinds.values())
    has_categories = sum(kind == "category" for kind in table.kinds.values()) > 1
    if sum(one.points >= LIKELY for one in found.values()) < numeric:
        return found
    # Nothing would be left, so the last stays, with a doubt. Beside categories, an id need not.
    are_ids = all(
        one.points >= CERTAIN and one.reason in ("id", "row-labels") for one in found.values()
    )
    if found and not (has_categories and are_ids):
        place, last = found.popitem()
        if last.finding and len(table.kinds) > 1:
            found[place] = last._replace(points=POSSIBLE)
    return found


def _as_predictor(suspicion: Suspicion, column: Profile) -> Suspicion:
    """Depth, the year and a column of ones are all fair predictors. A name alone drops none.

    Only a key such as `store_id` that differs in every row is set aside, with a doubt.
    """
    if column.named("key") and column.is_whole and column.tells_rows_apart:
        return suspicion._replace(points=min(suspicion.points, LIKELY))
    if suspicion.reason in ("row-labels", "blank") or column.is_padded:
        return suspicion
    if suspicion.is_named_id:
        return suspicion._replace(points=min(suspicion.points, POSSIBLE))
    return Suspicion()


def _truths_that_are_data(table: TypedTable, words: dict[int, Profile]) -> list[int]:
    """TRUE and FALSE are groups beside more columns of numbers, and else the data, as 1 and 0."""
    truths = [place for place, column in words.items() if column.are_truths]
    return truths if len(truths) >= len(table.kinds) - len(words) else []


def _key(
    reasons: dict[int, Reason], suspicions: dict[int, Suspicion], profiles: dict[int, Profile]
) -> list[int]:
    """The column of numbers that names the rows: an axis, dates beside an index, or the first."""
    aside, first = [place for place in suspicions if place in reasons], min(profiles)
    axes = [place for place in aside if reasons[place] == "axis"]
    if profiles[first].is_index:
        axes += [x for x in aside if reasons[x] == "date" and profiles[x].is_monotonic]
    is_key = first in aside and reasons[first] not in ("constant", "position", "blank")
    return axes[:1] or [first] * is_key


def _repeats_of(key: int, table: TypedTable) -> list[int]:
    """Instruments write the wavelengths again beside each spectrum. Data may count up too."""
    axis = Profile(table.given[key], table.column(key))
    if len(table) < 3 or axis.is_counter:
        return []
    alike = (table.numbers[1] == axis.column.numbers[1]).nonzero()[0].tolist()
    repeats = [x for x in alike if x != key and (table.numbers[:, x] == axis.column.numbers).all()]
    return repeats if len(repeats) + 1 < len(table.kinds) else []


def _doubts(
    table: TypedTable,
    assignment: Assignment,
    suspicions: dict[int, Suspicion],
    words: dict[int, Profile],
) -> list[Advice]:
    names = distinct(table.names)
    alike: dict[tuple[Reason, bool], dict[str, str]] = {}
    for place, found in suspicions.items():
        if found.points < CERTAIN:
            is_kept = place not in assignment.reasons
            alike.setdefault((found.reason, is_kept), {})[names[place]] = found.finding
    doubts = [_doubt(findings, *outcome) for outcome, findings in alike.items()]
    for place, column in words.items():
        is_explained = (
            column.named("position", "bookkeeping") or assignment.reasons[place] == "declared"
        )
        is_first_label = place == 0 and place in assignment.labels
        if not (is_explained or is_first_label) and (cell := column.spoilt_number):
            text = msg(
                "{column} was read as text because of cells such as {cell}. If it holds numbers, "
                "correct those cells, or make it data to treat them as missing.",
                column=subject(column.name, place),
                cell=quoted(cell),
            )
            name = names[place] if table.has_header else f"column {place + 1}"
            doubts.append(Advice("nearly-numbers", text, columns=[name]))
    return doubts


def _doubt(findings: dict[str, str], reason: Reason, is_kept: bool) -> Advice:
    """`findings` has a sentence for each column, by its name."""
    if is_kept:
        action, option = msg("Use as annotation"), "as_annotation"
        outcome = plural(
            "It was read as data. If it measures nothing, make it an annotation.",
            "They were read as data. If they measure nothing, make them annotations.",
            len(findings),
        )
    else:
        action, option = msg("Analyse it"), "as_data"
        outcome = plural(
            "It was not analysed. If it is a measurement, make it data.",
            "They were not analysed. If they are measurements, make them data.",
            len(findings),
        )
    text = sentences(*findings.values(), outcome)
    changes = {option: tuple(findings)}
    return Advice(f"maybe-{reason}", text, columns=findings, action=action, changes=changes)
