"""The user's names for the components.

Another k, another rotation or one column fewer can reorder the components. So a name that is given
on the page keeps a trace of its component's strongest loadings, and goes wherever those are found.
"""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from svdcore.arrays import Floats
from svdcore.messages import listed, msg
from svdlab.advice import Advice
from svdlab.options import TEXTS, Flag, Options, option
from svdlab.studies.pca.findings import Findings
from svdlab.studies.pca.space import Space
from svdlab.wording import quoted

MOST_NAMED = 50
_TRACED = 6  # loadings
# Dropping one item of five moves the others by about 0.15; another rotation, by 0.5 or more.
_SAME_COMPONENT = 0.35


@dataclass(frozen=True)
class NamingOptions(Options):
    """A name without a trace belongs to the component in its own place."""

    names: tuple[str, ...] = option(
        (), TEXTS, Flag("--names", "name the components, in order", ("NAME", "...")), view=True
    )
    name_traces: tuple[str, ...] = option((), TEXTS, view=True)


def with_names(found: Findings, options: NamingOptions) -> Findings:
    space, lost = found.space, []
    names = [""] * min(space.count, MOST_NAMED)
    for place, (given, trace) in enumerate(zip_longest(options.names, options.name_traces)):
        if not (name := " ".join((given or "").split())):
            continue
        component = _traced(space, trace) if trace else place
        if component is None or component >= len(names) or names[component]:
            lost.append(name)
        else:
            names[component] = name
    if lost:
        text = msg(
            "These names are not shown, because their components are not in this result: {names}.",
            names=listed(map(quoted, lost)),
        )
        found = replace(found, doubts=[*found.doubts, Advice("names-not-shown", text)])
    return replace(found, space=replace(space, given_names=tuple(names))) if any(names) else found


def trace_of(space: Space, component: int) -> str:
    """It holds checksums for the columns' names, since a column may later be left out."""
    weights, labels = _unit_columns(space)[:, component], space.table.col_labels
    strongest = np.argsort(-np.abs(weights), kind="stable")[:_TRACED]
    return " ".join(f"{_checksum(labels[column])}:{weights[column]:.3g}" for column in strongest)


def _traced(space: Space, trace: str) -> int | None:
    places = {_checksum(label): place for place, label in enumerate(space.table.col_labels)}
    columns, before = [], []
    for checksum, _, weight in (entry.partition(":") for entry in trace.split()):
        with suppress(KeyError, ValueError):
            column, value = places[checksum], float(weight)
            if 0 < abs(value) <= 1:
                columns.append(column)
                before.append(value)
    if not columns:
        return None
    moves = np.linalg.norm(_unit_columns(space)[columns].T - before, axis=1)
    return int(moves.argmin()) if moves.min() <= _SAME_COMPONENT * np.linalg.norm(before) else None


def _unit_columns(space: Space) -> Floats:
    columns = space.columns[:, : min(space.count, MOST_NAMED)]
    return np.asarray(columns / np.linalg.norm(columns, axis=0).clip(min=1e-300))


def _checksum(label: str) -> str:
    return f"{zlib.crc32(label.encode(errors='replace')):x}"
