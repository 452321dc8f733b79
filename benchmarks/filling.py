"""Whether a fill beats column means, and whether its note foretells its error."""

from collections.abc import Callable

import numpy as np

from benchmarks.measure import report
from benchmarks.segments import labelled_tables
from svdcore.arrays import Floats, Mask
from svdcore.rank.completion import complete, fill_with_means

Gaps = Callable[[np.random.Generator, int, int], Mask]
GAPS: dict[str, Gaps] = {
    "a tenth, scattered": lambda rng, m, n: rng.random((m, n)) < 0.1,
    "half of the columns together": lambda rng, m, n: np.outer(
        rng.random(m) < 0.2, np.arange(n) <= n // 2
    ),
    "a third of one column": lambda rng, m, n: np.outer(rng.random(m) < 0.3, np.arange(n) == 2),
}


def _miss(filled: Floats, whole: Floats, gaps: Mask) -> float:
    return float(np.sqrt(np.mean((filled - whole)[gaps] ** 2)))


def main() -> None:
    rng, tables = np.random.default_rng(0), [values for _, values, *_ in labelled_tables()]
    for name, draw in GAPS.items():
        against_means, foretold = [], []
        for whole in tables:
            gaps = draw(rng, *whole.shape)
            holed = np.where(gaps, np.nan, whole)
            found = complete(holed)
            miss = _miss(found.values, whole, gaps)
            against_means.append(miss / _miss(fill_with_means(holed), whole, gaps))
            foretold.append(found.error / miss)
        report(
            f"filling {name}",
            f"{min(against_means):.2f}–{max(against_means):.2f} of the error of column means; "
            f"the note gives {min(foretold):.2f}–{max(foretold):.2f} of the true error",
        )


if __name__ == "__main__":
    main()
