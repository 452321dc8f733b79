"""How many components to keep: one k with its reason, and what other rules say."""

from dataclasses import dataclass, replace

import numpy as np

from svdcore.arrays import Floats
from svdcore.components.horn import Horn
from svdcore.components.principal import PCA
from svdcore.errors import InputError
from svdcore.messages import listed, msg, plural
from svdcore.rank import structure
from svdcore.rank.columns import Columns, are_nonzero, columns_of, rows_of
from svdcore.rank.noise import white_threshold
from svdcore.rank.redundancy import Redundant
from svdcore.rank.structure import LEAST_SIDE, Finding
from svdcore.rank.worth_reading import Worth, horn_of, worth_reading
from svdcore.result import SVD

# A rank is exact when σ fall off a cliff, not when they merely fade into rounding.
_CLIFF = 1e4
# With more rows than this to a column, differences in their noise average out.
_MOST_ROWS_A_COLUMN = 20


@dataclass(frozen=True)
class RankAdvice:
    """The suggested `k` with its `reason`, and what each rule says (None: it does not apply).

    k = 0 means no structure above noise. With `is_bound`, only leading components were
    available and k may be larger. `notes` are second opinions and fine print.
    """

    k: int
    reason: str
    exact_rank: int | None
    noise_rank: int | None
    noise_threshold: float | None
    elbow: int | None
    energy_rank: int | None
    energy_target: float
    notes: tuple[str, ...] = ()
    is_bound: bool = False
    _redundant: tuple[Redundant, ...] = ()
    _is_measured: bool = False


def suggest_rank(result: SVD | PCA, *, energy: float = 0.9, centred: bool = False) -> RankAdvice:
    """The rank if it is low, else the number of components that stand clear of the noise.

    Constant and redundant columns do not count, and columns may differ in noise. A matrix with
    no noise to judge by keeps the share `energy`. Pass `centred=True` if column means were
    removed: that costs one dimension, which is not structure.

    For the result of `pca`, k is the number of components worth reading, as on the PCA page.

    >>> from svdcore import svd
    >>> suggest_rank(svd([[1, 2, 3], [2, 4, 6]])).reason
    'The matrix has rank 1: every later σ is zero.'
    """
    if isinstance(result, SVD):
        return advise(result, columns_of(result, centred), energy)
    if not isinstance(result, PCA):
        raise InputError(msg("suggest_rank takes the result of svd or pca. Call either first."))
    advice = advise(result.svd, columns_of(result.svd, centred=True), energy)
    if not result.svd.rank:
        return advice
    worth = components_to_read(result, advice, horn_of(result))
    is_bound = worth.k == len(result.svd.s) and not result.svd.complete
    return replace(advice, k=worth.k, reason=worth.reason, is_bound=is_bound)


def components_to_read(model: PCA, advice: RankAdvice, horn: Horn | None) -> Worth:
    """PCA's k, given the `advice` on its SVD. `horn` is None for data that is far from normal."""
    # A rule of thumb finds components in any noise, so it counts only if there is nothing else.
    return worth_reading(model, horn, advice.k if advice._is_measured or horn is None else 0)


def advise(
    result: SVD, columns: Columns, energy: float = 0.9, *, has_rows: bool = True
) -> RankAdvice:
    """`suggest_rank`, for a caller that knows more about the columns than `result` holds.

    Unless it `has_rows`, U is not looked at.
    """
    if not 0 < energy <= 1:
        raise InputError(
            msg("energy is {energy}, but it must be above 0 and at most 1.", energy=energy)
        )
    short, centred = min(columns.shape), columns.rows < result.shape[0]
    rules = _by_energy(result, columns, energy)
    finding, redundant = _judge(result, columns, rules.exact_rank, has_rows)
    k, reason, is_measured = finding or Finding(rules.k, rules.reason, is_measured=False)
    notes = _second_opinions(rules, k, centred)
    if finding is None and short < LEAST_SIDE:
        too_small = msg(
            "The matrix is too small for the noise rule, which needs {least} singular values.",
            least=LEAST_SIDE,
        )
        notes.insert(0, too_small)
    is_bound = rules.exact_rank is None and k == len(result.s) < short
    if is_bound:
        notes.append(
            plural(
                "Only {count:,} component is computed, so this k is a lower bound.",
                "Only {count:,} components are computed, so this k is a lower bound.",
                k,
            )
        )
    elif rules.exact_rank is None and len(result.s) < short:
        notes.append(
            msg("The noise level is estimated from the energy in the uncomputed components.")
        )
    return replace(
        rules,
        k=k,
        reason=reason,
        notes=tuple(notes),
        is_bound=is_bound,
        _redundant=tuple(redundant),
        _is_measured=is_measured,
    )


def _judge(
    result: SVD, columns: Columns, exact: int | None, has_rows: bool
) -> tuple[Finding | None, list[Redundant]]:
    if not result.rank:
        return None if exact is None else _exactly(0), []
    varies = are_nonzero(columns, result)
    live, places = columns.only(varies), np.flatnonzero(varies)
    found = structure.dependence(live)
    redundant = [
        Redundant(int(places[column]), tuple(places[list(sources)].tolist()))
        for column, sources in found.redundant
    ]
    is_small = structure.is_small(columns.shape)
    if exact is not None and (is_small or (found.is_low and found.rank >= exact)):
        return _exactly(exact), redundant
    if found.is_low or (is_small and found.rank < min(live.shape)):
        reason = msg(
            "The matrix has rank {rank:,}, but for rounding in its values.", rank=found.rank
        )
        return Finding(found.rank, reason), redundant
    rest = structure.independent(live, found)
    # σ that sink into rounding with no gap on the way never meet any noise.
    sinks = result.rank < min(len(result.s), *rest.shape) and exact is None
    m, n = result.shape
    rows = (
        rows_of(result) if has_rows and result.complete and m <= _MOST_ROWS_A_COLUMN * n else None
    )
    return None if sinks else structure.signal(rest, rows), redundant


def _exactly(rank: int) -> Finding:
    return Finding(rank, msg("The matrix has rank {rank:,}: every later σ is zero.", rank=rank))


def _by_energy(result: SVD, columns: Columns, share: float) -> RankAdvice:
    """The advice of last resort, with what each textbook rule says of σ as they are."""
    short, long = sorted(columns.shape)
    s = result.s[:short]
    threshold = white_threshold(result, short, long) if short >= LEAST_SIDE else None
    above = None if threshold is None else int(np.count_nonzero(s > threshold))
    enough = np.flatnonzero(result.energies() >= share - 1e-12)
    least = int(enough[0]) if len(enough) else None
    reason = (
        msg("That is the least k to keep {share:.0%} of the variance.", share=share)
        if columns.rows < result.shape[0]
        else msg("That is the least k to keep {share:.0%} of the energy.", share=share)
    )
    exact = _exact_rank(result, short)
    return RankAdvice(least or len(s), reason, exact, above, threshold, _elbow(s), least, share)


def _second_opinions(rules: RankAdvice, k: int, centred: bool) -> list[str]:
    answers = rules.exact_rank, rules.noise_rank, rules.elbow, rules.energy_rank
    if set(answers) <= {k, None}:
        return []
    exact, noise, elbow, kept = answers
    labels = (
        msg("exact rank: {k}", k=exact),
        msg("noise rule: {k}", k=noise),
        msg("elbow: {k}", k=elbow),
        msg("{share:.0%} of the variance: {k}", share=rules.energy_target, k=kept)
        if centred
        else msg("{share:.0%} of the energy: {k}", share=rules.energy_target, k=kept),
    )
    given = (label for label, answer in zip(labels, answers, strict=True) if answer is not None)
    return [msg("The rules disagree ({answers}).", answers=listed(given))]


def _exact_rank(result: SVD, short: int) -> int | None:
    rank = result.rank
    if rank >= short or not result.rank_is_exact:
        return None
    if rank and result.s[rank - 1] / _CLIFF <= result.error(rank, "spectral"):
        return None
    return rank


def _elbow(s: Floats) -> int | None:
    """The components before the σ that lies farthest below the line from first to last."""
    if len(s) < 3 or s[0] == 0:
        return None
    sag = np.linspace(1, s[-1] / s[0], len(s)) - s / s[0]
    return int(np.argmax(sag)) if sag.max() > 1e-9 else None
