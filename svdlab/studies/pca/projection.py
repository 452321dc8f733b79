"""New rows on the components of a fit that stays as it is."""

from dataclasses import dataclass, replace

import numpy as np

from svdcore import PCA
from svdcore.arrays import Floats
from svdcore.components.gaussian import gaussian_of
from svdcore.messages import listed, msg, plural
from svdcore.values import stored
from svdlab.advice import Advice
from svdlab.shaping.table import Table
from svdlab.wording import quoted

_MOST_COMPONENTS = 50


@dataclass(frozen=True, eq=False)
class Projection:
    """`values` are the shaped rows with their missing cells filled. `table` leaves them open."""

    labels: list[str]
    values: Floats
    scores: Floats
    notes: list[str]
    table: Table | None = None

    @property
    def plain_notes(self) -> list[str]:
        return [note for note in self.notes if not isinstance(note, Advice)]

    @property
    def doubts(self) -> list[Advice]:
        """Without their remedies, which would change how the fitted table is read."""
        return [
            note.but(text=msg("In the new rows: {doubt}", doubt=note), action="", changes={})
            for note in self.notes
            if isinstance(note, Advice)
        ]


def project(model: PCA, new: Table, missing: str) -> Projection:
    """Missing cells are filled in the way that `missing` filled the fit's own."""
    values, notes = new.values, [*new.doubts, *new.notes]
    if np.isnan(stored(values)).any():
        gaps = np.isnan(values)
        gaps = gaps[~gaps.all(axis=1)]  # an empty row has nothing to be estimated from
        values, note = _filled(model, values, missing, int(gaps.sum()))
        if len(gaps) and missing != "zero" and (is_empty := gaps.all(axis=0)).any():
            empty = [new.col_labels[one] for one in np.flatnonzero(is_empty)]
            text = msg(
                "Without any value, and so not checked: {names}.", names=listed(map(quoted, empty))
            )
            notes.append(Advice("unchecked-columns", text, columns=empty))
        if gaps.any():
            notes.append(note)
    table = replace(new, values=values) if missing == "zero" else new
    return Projection(new.row_labels, values, model.transform(values), notes, table)


def _filled(model: PCA, values: Floats, missing: str, count: int) -> tuple[Floats, str]:
    if missing == "zero":
        return np.nan_to_num(values), plural(
            "{count:,} missing cell was taken as zero.",
            "{count:,} missing cells were taken as zero.",
            count,
        )
    if missing == "mean":
        return np.where(np.isnan(values), model.means, values), plural(
            "{count:,} missing cell took the fitted column mean.",
            "{count:,} missing cells took the fitted column means.",
            count,
        )
    return expected_values(model, values), plural(
        "{count:,} missing cell was estimated from the rest of its row.",
        "{count:,} missing cells were estimated from the rest of their rows.",
        count,
    )


def expected_values(model: PCA, values: Floats) -> Floats:
    """The likeliest values under the fitted covariance, given the other cells of each row."""
    return gaussian_of(model._scaling, model.svd, _MOST_COMPONENTS).completed(values)
