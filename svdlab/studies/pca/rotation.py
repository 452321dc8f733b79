"""The kept components' loadings, rotated if the user asks for it."""

import math
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from svdcore.arrays import Floats
from svdcore.components.rotation import Kind, Rotated, rotate
from svdcore.messages import msg, sentences
from svdlab.advice import Advice
from svdlab.exports.report import Block, bullets, heading, paragraph
from svdlab.exports.tables import Builders, matrix_csv
from svdlab.options import Flag, Options, choice, option
from svdlab.stages import Stage
from svdlab.studies.pca.associations import associations
from svdlab.studies.pca.findings import Findings, Part
from svdlab.studies.pca.loading_table import LoadingTable
from svdlab.studies.pca.numeric import Numeric
from svdlab.studies.pca.space import Space
from svdlab.studies.pca.view import View

ROTATIONS: dict[Kind, str] = {
    "none": msg("No rotation"),
    "varimax": msg("Varimax rotation"),
    "promax": msg("Promax rotation"),
}
_SENTENCES: dict[Kind, str] = {
    "none": "",
    "varimax": msg("Rotated by varimax with Kaiser's normalisation."),
    "promax": msg("Rotated by promax (power 4), which lets the components correlate."),
}
# The work is columns × components², and this much takes a few seconds.
_MOST_WORK, _MOST_ROTATED = 5e6, 50

_VARIMAX = """\
# Varimax with Kaiser's normalisation, of each column's correlations with the components.
kept = {kept}
spreads = lengths / scales
spreads[spreads <= 1e-12 * norm(spreads)] = 0  # lost in rounding
given = loadings[:, :kept] * s[:kept] / np.where(spreads > 0, spreads, np.inf)[:, None]
even = given[spreads > 0] / norm(given[spreads > 0], axis=1).clip(1e-300)[:, None]
axes = np.eye(kept)
pairs = sorted(zip(*np.triu_indices(kept, 1)), key=lambda pair: sum(pair) % kept)
for sweep in range(500):
    before = axes.copy()
    for pair in map(list, pairs):
        squares = (even @ axes[:, pair] @ [1, 1j]) ** 2
        angle = np.angle((squares**2).sum() - squares.sum() ** 2 / len(even)) / 4
        cos, sin = np.cos(angle), np.sin(angle)
        axes[:, pair] = axes[:, pair] @ [[cos, -sin], [sin, cos]]
    if abs(axes - before).max() < 1e-10:
        break"""
_PROMAX = """\
# Promax: the oblique axes that best fit the fourth power of those loadings.
varimax = given @ axes
oblique = np.linalg.lstsq(varimax, varimax * abs(varimax) ** 3, rcond=None)[0]
axes = axes @ oblique * norm(np.linalg.inv(oblique), axis=1)"""
_ARRANGED = """\
# The largest component comes first, and each one's loadings have a positive sum.
rotated = given @ axes
held = (spreads / norm(spreads)) ** 2 @ rotated**2
axes = (axes * np.where(rotated.sum(axis=0) < 0, -1, 1))[:, np.argsort(-held.round(9))]
save("rotated_loadings", given @ axes)"""
_SCORES = """\
save("scores", scores[:, :kept] / s[:kept] * np.sqrt(m - 1) @ np.linalg.inv(axes).T)"""


@dataclass(frozen=True)
class RotationOptions(Options):
    rotate: Kind = option(
        "none",
        choice(*ROTATIONS),
        Flag("--rotate", "rotate the kept components, so that they are easier to name"),
        view=True,
    )


@dataclass(frozen=True, eq=False)
class Loadings(Part):
    """`kind` is the rotation that was carried out. A single component has none."""

    method: Numeric
    kind: Kind
    rotated: Rotated
    communalities: Floats
    is_asked: bool

    @property
    def count(self) -> int:
        return len(self.rotated.variances)

    def table(self, space: Space) -> LoadingTable:
        shares = self.rotated.variances
        total = self.method.variances(1)[0] / self.method.space.shares[0]
        return LoadingTable(
            space.table.col_labels,
            self.method.weights,
            space.names(self.count),
            self.rotated.loadings,
            self.communalities,
            shares * total,
            shares,
            self.rotated.correlations if self.kind == "promax" else None,
        )

    def is_tabled(self, found: Findings) -> bool:
        """Curves and pictures say more than a table, unless there is a rotation to report."""
        return self.is_asked or found.is_plain_table

    def caption(self, space: Space) -> str:
        how = _SENTENCES[self.kind]
        if self.is_asked and not how:
            how = msg("A single component cannot be rotated. Keep two or more.")
        return sentences(how, self.table(space).caption)

    def files(self, found: Findings, view: View) -> Builders:
        labels, names = found.space.table.col_labels, found.space.names(self.count)
        files = {"loading_table.csv": lambda: self.table(found.space).csv()}
        if self.is_asked:
            files["rotated_loadings.csv"] = partial(
                matrix_csv, self.rotated.loadings, labels, names
            )
        if self.kind == "promax":
            correlations = self.rotated.correlations
            files["component_correlations.csv"] = partial(matrix_csv, correlations, names, names)
        return files

    def record(self, found: Findings, view: View) -> dict[str, Any]:
        keys: dict[str, Any] = {"communalities": self.communalities.tolist()}
        if self.is_asked:
            keys["rotated_loadings"] = self.rotated.loadings.tolist()
        if self.kind == "promax":
            keys["component_correlations"] = self.rotated.correlations.tolist()
        return keys

    def summary(self, found: Findings, view: View) -> list[str]:
        if not self.is_asked:
            return []
        table = self.table(found.space)
        return [*table.lines(), self.caption(found.space), self.method.adequacy_sentence]

    def report(self, found: Findings, view: View) -> list[Block]:
        if not self.is_tabled(found):
            return []
        return [
            heading(msg("Loadings")),
            self.table(found.space).html(),
            paragraph(self.caption(found.space)),
            bullets([*self.method.readings(found), self.method.adequacy_sentence]),
        ]

    def script(self, found: Findings) -> str:
        if self.kind == "none":
            return ""
        steps = [
            _VARIMAX.format(kept=self.count),
            _PROMAX if self.kind == "promax" else "",
            _ARRANGED,
            _SCORES if self.method.has_rows else "",
        ]
        return "\n".join(filter(None, steps))


def with_loadings(found: Findings, options: RotationOptions, stage: Stage) -> Findings:
    method, kind = found.method, options.rotate
    if kind != "none" and (doubt := _why_unrotated(found)):
        found, kind = replace(found, doubts=[*found.doubts, doubt]), "none"
    if not isinstance(method, Numeric):
        return found
    work = len(method.weights) * found.k**2 * (kind != "none") + method.space.left.size / 100
    key = found.key, found.k, kind
    part, shown = stage(
        msg("Working out the loadings"), key, work / 2e6, partial(_rotated, found, method, kind)
    )
    return replace(found, **shown).adding(part)


def _why_unrotated(found: Findings) -> Advice | None:
    most = min(math.isqrt(int(_MOST_WORK / len(found.space.columns))), _MOST_ROTATED)
    if not isinstance(found.method, Numeric):
        text = msg("Only a PCA of numeric columns can be rotated, so this result is not.")
        return Advice("not-rotated", text, action=ROTATIONS["none"], changes={"rotate": "none"})
    if found.k > max(most, 2):
        text = msg("At most {most} components of this table can be rotated. Keep fewer.", most=most)
        action = msg("Keep {count}", count=most)
        return Advice("too-many-to-rotate", text, action=action, changes={"k": most})
    return None


def _rotated(found: Findings, method: Numeric, kind: Kind) -> tuple[Loadings, dict[str, Any]]:
    """Also the fields of the findings that follow the rotation."""
    is_asked, count = kind != "none", min(found.k, method.rank)
    if count < 2:
        kind = "none"
    given = method.loadings(found.k if kind == "none" else count)
    rotated = rotate(given, kind, method.weights)
    part = Loadings(method, kind, rotated, (given**2).sum(axis=1).clip(max=1), is_asked)
    if kind == "none":
        return part, {}
    space = _rotated_space(method, rotated)
    return part, {"space": space, "associations": associations(space), "k": count}


def _rotated_space(method: Numeric, rotated: Rotated) -> Space:
    """Rotated scores have unit variance, as in SPSS and R's psych."""
    own, count = method.space, len(rotated.variances)
    turn = rotated.turn * math.sqrt(method.observations - 1) / own.lengths[:count, None]
    points = own.scores(range(count)) @ turn if method.has_rows else rotated.loadings
    shares = rotated.variances.clip(min=0)
    return Space(own.table, own.prefix, shares, points, np.ones(count), rotated.loadings, turn)
