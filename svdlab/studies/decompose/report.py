"""The Decompose page as one HTML file that works offline, slider included."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from svdcore import SVD
from svdcore.arrays import Floats
from svdcore.messages import msg, sentences
from svdlab.analysis import Analysis, check_accuracy
from svdlab.exports.report import bullets, heading, html_page, live_view, paragraph, table
from svdlab.figures.live import matrix_payload
from svdlab.figures.rank_control import control_data
from svdlab.matrix import numbered
from svdlab.scalings import SCALINGS
from svdlab.wording import number, percent

_MOST_LISTED = 50


def decomposition_report(
    analysis: Analysis, k: int, name: str, notes: Sequence[str], look: Mapping[str, Any]
) -> bytes:
    """`notes` tell how the matrix was read and shaped."""
    control = control_data(k, 1, len(analysis.result.s), analysis.rank_advice.k, look=look)
    scaled = SCALINGS[analysis.fit.scaling.mode].sentence("=" if analysis.result.complete else "≈")
    method = [scaled, analysis.facts_sentence(), check_accuracy(analysis).sentence]
    sigma = sigma_table(analysis)
    return html_page(
        msg("SVD of {name}", name=name),
        live_view(matrix_payload(analysis), control),
        paragraph(sentences(analysis.kept_sentence(k), analysis.advice_sentence())),
        heading(msg("How it was made")),
        bullets([*notes, *method]),
        heading(msg("Singular values")),
        table(list(sigma), islice(zip(*sigma.values(), strict=True), max(k, _MOST_LISTED))),
    )


def sigma_table(analysis: Analysis) -> dict[str, list[str]]:
    """Each σ to six digits, with its share and the error of stopping there."""
    result, shares = analysis.result, analysis.result.energies()
    tolerance = result.tolerance
    return {
        msg("component"): numbered(len(result.s)),
        "σ": [number(sigma, 6, tolerance) for sigma in result.s],
        msg("share"): [percent(share) for share in _own_shares(result)],
        msg("cumulative share"): [percent(share) for share in shares[1:]],
        msg("Error ‖A − Aₖ‖"): [number(error, 6, analysis.noise) for error in analysis.errors[1:]],
    }


def _own_shares(result: SVD) -> Floats:
    """Not differences of cumulative shares, which would round the small ones to zero."""
    return (np.where(result.s > result.tolerance, result.s, 0.0) / (result.error(0) or 1.0)) ** 2
