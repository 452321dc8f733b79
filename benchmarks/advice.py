"""How often the suggested k is the planted one, beside scikit-learn's PCA("mle")."""

import warnings
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.measure import report
from svdcore.arrays import Floats
from svdcore.scaling import Preparation
from svdcore.values import window
from svdlab.analysis import analyse
from svdlab.matrix import unlabelled
from svdlab.shaping.columns import as_read
from svdlab.shaping.missing import fill
from svdlab.shaping.table import Table

SHAPES = [(40, 20), (20, 40), (100, 30), (30, 100), (60, 60), (400, 20), (400, 120), (120, 400)]
_FEW_COLUMNS = [(40, 6), (100, 5), (200, 8), (400, 10), (60, 12), (300, 20), (8, 200), (150, 4)]


class Planted(NamedTuple):
    values: Floats
    k: int
    prep: Preparation


class _Parts(NamedTuple):
    signal: Floats
    noise: Floats
    rng: np.random.Generator

    def noisy(self) -> Floats:
        return self.signal + self.noise

    def with_column(self, make: Callable[[Floats], Floats], after: int = 0) -> Floats:
        table = self.noisy()
        return np.insert(table, self.rng.integers(after, table.shape[1] + 1), make(table), axis=1)

    def with_total(self) -> Floats:
        terms = self.rng.choice([2, 5, self.signal.shape[1]])
        return self.with_column(lambda table: table[:, :terms].sum(axis=1), after=terms)

    def uneven_noise(self) -> Floats:
        count = self.noise.shape[1]
        spacings = (
            np.geomspace(1, 12, count),
            np.linspace(1, 12, count),
            np.where(np.arange(count) < count / 4, 12.0, 1.0),
        )
        levels = self.rng.permutation(spacings[self.rng.integers(3)])
        return np.asarray(self.noise * levels / np.sqrt(np.mean(levels**2)))

    def blanked(self, table: Floats) -> Floats:
        return np.where(self.rng.random(table.shape) < 0.15, np.nan, table)


KINDS: dict[str, Callable[[_Parts], Floats]] = {
    "white noise": _Parts.noisy,
    "pure noise": lambda p: p.noise,
    "constant column": lambda p: p.with_column(lambda table: np.full(len(table), 7.3)),
    "copied column": lambda p: p.with_column(lambda table: table[:, 2]),
    "total column": _Parts.with_total,
    "float32": lambda p: p.signal.astype(np.float32).astype(np.float64),
    "two decimals": lambda p: p.signal.round(2),
    "uneven noise": lambda p: p.signal + p.uneven_noise(),
    "few columns": _Parts.noisy,
    "noisy with blanks": lambda p: p.blanked(p.noisy()),
    "exact with blanks": lambda p: p.blanked(p.signal),
}


def planted_tables(kind: str, seed: int, strength: float = 3.0) -> Iterator[Planted]:
    """One table of each shape. The weakest planted σ is `strength` × the largest σ of noise."""
    rng = np.random.default_rng([seed, list(KINDS).index(kind)])
    for m, n in _FEW_COLUMNS if kind == "few columns" else SHAPES:
        short = min(m, n)
        is_few, is_centred = kind == "few columns", kind == "constant column" or rng.random() < 0.5
        k = round(short * rng.uniform(0.6, 0.75)) if is_few else int(rng.integers(1, 7))
        signal = rng.standard_normal((m, k)) @ rng.standard_normal((k, n))
        weakest = np.linalg.svd(signal - is_centred * signal.mean(axis=0), compute_uv=False)[k - 1]
        signal *= strength * (m**0.5 + n**0.5) / weakest
        values = KINDS[kind](_Parts(signal, rng.standard_normal((m, n)), rng))
        yield Planted(values, k * (kind != "pure noise"), "center" if is_centred else "none")


def table_of(values: Floats, missing: str = "low-rank") -> Table:
    return fill(as_read(unlabelled(values)), missing)


def suggested_k(table: Planted) -> int:
    return analyse(table_of(table.values), table.prep).rank_advice.k


def minkas_k(table: Planted) -> int:
    """scikit-learn takes no blank and no wide table, so it gets column means and the transpose."""
    from sklearn.decomposition import PCA

    values = window(table_of(table.values, "mean").values)
    with warnings.catch_warnings(action="ignore"):
        tall = values if len(values) >= values.shape[1] else values.T
        return int(PCA("mle").fit(tall).n_components_)


def main() -> None:
    totals = np.zeros(3, dtype=int)
    for kind in KINDS:
        tables = [
            table
            for seed, strength in enumerate([2, 3, 5, 10, 30], start=100)
            for table in planted_tables(kind, seed, strength)
        ]
        counts = [sum(rule(t) == t.k for t in tables) for rule in (suggested_k, minkas_k)]
        totals += [*counts, len(tables)]
        report(f"planted k: {kind}", _score(counts[0], counts[1], len(tables)))
    report("planted k: all kinds", _score(*totals), "≥ 90%", totals[0] >= 0.9 * totals[2])


def _score(ours: int, theirs: int, tables: int) -> str:
    return f"{ours} of {tables} right (scikit-learn's MLE: {theirs})"


if __name__ == "__main__":
    main()
