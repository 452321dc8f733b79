"""How often PCA's k is the number of components that an analyst would read."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
import pandas as pd

from benchmarks.measure import public_file, report
from svdcore import pca, suggest_rank
from svdcore.arrays import Floats

_ANSWER_EDGES = [-1.3, -0.45, 0.45, 1.3]  # standard deviations: five answers, bell-shaped
_NOISE_SHAPES = [(12, 3), (8, 5), (30, 4), (50, 10), (200, 20), (20, 100)]


def questionnaire(
    rng: np.random.Generator, scales: int, items: int, people: int, overlap: float
) -> Floats:
    """Five-point items with loadings of 0.5 to 0.8, on scales that correlate by `overlap`."""
    shared, own = rng.standard_normal((people, 1)), rng.standard_normal((people, scales))
    traits = np.repeat(np.sqrt(overlap) * shared + np.sqrt(1 - overlap) * own, items, axis=1)
    loadings = rng.uniform(0.5, 0.8, scales * items)
    leanings = traits * loadings + rng.standard_normal(traits.shape) * np.sqrt(1 - loadings**2)
    return np.asarray(np.digitize(leanings, _ANSWER_EDGES) + 1.0)


def questionnaires(seed: int) -> Iterator[tuple[Floats, int]]:
    """60 of them, each with its number of scales."""
    rng = np.random.default_rng(seed)
    for scales, items, people, overlap in product(
        (1, 2, 3, 5, 7), (4, 7), (150, 400, 1000), (0, 0.25)
    ):
        yield questionnaire(rng, scales, items, people, overlap), scales


def spectra(rng: np.random.Generator) -> Floats:
    """Two strong peaks, which keep over 99% of the variance, and eight faint but real ones."""
    peaks = np.exp(-(((np.arange(200) - np.linspace(10, 190, 10)[:, None]) / 6) ** 2))
    amounts = rng.standard_normal((60, 10)) * [1, 0.5, *[0.015] * 8]
    return np.asarray(amounts @ peaks + 1e-4 * rng.standard_normal((60, 200)))


def k_of(table: Floats, scale: bool = True) -> int:
    return suggest_rank(pca(table, scale=scale)).k


def _tally(ks: Iterable[int]) -> str:
    return ", ".join(f"k = {k} in {count}" for k, count in sorted(Counter(ks).items()))


def _planted() -> None:
    for scale, name in (True, "standardised"), (False, "centred"):
        right = [
            sum(k_of(table, scale) == k for table, k in questionnaires(seed)) for seed in range(4)
        ]
        result = f"{', '.join(map(str, right))} of 60 right"
        report(f"PCA's k: questionnaires, {name}, four seeds", result, "≥ 56", min(right) >= 56)
        rng = np.random.default_rng(0)
        ks = [k_of(rng.standard_normal(shape), scale) for shape in _NOISE_SHAPES * 20]
        report(f"PCA's k: pure noise, {name}", _tally(ks), "0 in 90%", ks.count(0) >= 0.9 * len(ks))
    ks = [k_of(spectra(np.random.default_rng(seed)), scale=False) for seed in range(10)]
    report("PCA's k: spectra of two strong peaks and eight faint", _tally(ks), "2", set(ks) == {2})


def _public() -> None:
    if path := public_file("tables/bfi.csv.gz"):
        items = pd.read_csv(path).filter(regex=r"^[ACENO]\d$").dropna()
        ks = [k_of(items.sample(250, random_state=seed).to_numpy()) for seed in range(100)]
        is_met = ks.count(5) + ks.count(6) >= 90
        report("PCA's k: 100 samples of 250 from bfi", _tally(ks), "5 or 6 in 90", is_met)
    for name, columns, scale, accepted in [
        ("files/usarrests_r_write_csv.csv", "Murder|Assault|Urban|Rape", True, (1, 2)),
        ("files/penguins.csv", "_mm|_g$", True, (1, 2)),
        ("tables/milk_nir.csv.gz", r"^\d", False, (2,)),
    ]:
        if path := public_file(name):
            k = k_of(pd.read_csv(path).filter(regex=columns).dropna().to_numpy(), scale)
            report(f"PCA's k: {path.name}", str(k), " or ".join(map(str, accepted)), k in accepted)


def main() -> None:
    _planted()
    _public()


if __name__ == "__main__":
    main()
