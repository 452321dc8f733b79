"""Ids that differ only in case, width, spaces or a closing mark, such as Milk and MILK."""

from dataclasses import replace

from svdcore.messages import msg, plural
from svdlab.advice import Advice
from svdlab.readers.logs.entries import Lines, latest_ratings, summed_purchases
from svdlab.readers.logs.fields import Field
from svdlab.readers.logs.log import Log
from svdlab.readers.remarks import Remarks
from svdlab.studies.recommend.catalogue import folded
from svdlab.wording import quoted

_CLOSING_MARKS = " .,;。、"


def spelling_doubts(log: Log) -> list[Advice]:
    """Codes may differ in case on purpose, so the user decides."""
    twins = [
        (usual, name)
        for ids in (log.items, log.users)
        for usual, name in zip(_first_spellings(ids), ids, strict=True)
        if usual != name
    ]
    if not twins:
        return []
    doubt = plural(
        "{first} and {second} differ only in case, spacing or punctuation, and are counted apart.",
        "{count:,} pairs of ids differ only in case, spacing or punctuation, such as {first} and "
        "{second}, and are counted apart.",
        len(twins),
        first=quoted(twins[0][0]),
        second=quoted(twins[0][1]),
    )
    return [
        Advice("ids-differ-in-case", doubt, action=msg("Count as one"), changes={"merge": True})
    ]


def merge_spellings(log: Log) -> Log:
    """Each id takes the spelling that comes first."""
    users = Field(log.data.users, []).rewritten(_first_spellings(log.users))
    items = Field(log.data.items, []).rewritten(_first_spellings(log.items))
    combine = latest_ratings if log.is_rated else summed_purchases
    merged = combine(Lines(users, items, log.data.values, log.times), Remarks())
    notes = [*log.notes, msg("Ids that differ only in case, spacing or punctuation count as one.")]
    return replace(
        log,
        data=merged.data,
        users=merged.users,
        items=merged.items,
        times=merged.times,
        notes=notes,
    )


def _first_spellings(ids: list[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(folded(name).rstrip(_CLOSING_MARKS) or name, name) for name in ids]
