"""`svdcore.svd` against numpy, scikit-learn, ARPACK and PROPACK."""

from functools import partial
from typing import Any

import numpy as np
from scipy.sparse.linalg import svds
from sklearn.utils.extmath import randomized_svd

from benchmarks.measure import best_times, peak_bytes, planted, report
from svdcore import svd

TOP = 20


def thin(m: int, n: int, condition: float | None = None) -> tuple[float, str]:
    spectrum = np.geomspace(1, 1 / condition, min(m, n)) if condition else None
    A = planted(m, n, spectrum)
    ours, theirs = best_times(
        partial(svd, A),
        partial(np.linalg.svd, A, full_matrices=False),
        repeats=5 if A.size > 2e6 else 15,
    )
    return theirs / ours, f"{theirs / ours:.2f}× ({ours * 1e3:.0f} ms, {svd(A).method})"


def top(A: Any, without: str = "") -> tuple[float, str]:
    rivals = {
        "randomized_svd": partial(randomized_svd, A, TOP, random_state=0),
        "ARPACK": partial(svds, A, TOP, solver="arpack", rng=0),
        "PROPACK": partial(svds, A, TOP, solver="propack", rng=0, maxiter=2000),
    }
    rivals.pop(without, None)
    ours, *others = best_times(partial(svd, A, TOP), *rivals.values(), repeats=3)
    best, name = min(zip(others, rivals, strict=True))
    exact = np.sort(svds(A, TOP, rng=0)[1])[::-1]
    result, rival = svd(A, TOP), np.sort(rivals[name]()[1])[::-1]
    our_error, their_error = (np.abs(s / exact - 1).max() for s in (result.s, rival))
    return best / ours, (
        f"{best / ours:.2f}× {name} ({ours * 1e3:.0f} ms, {result.method}; "
        f"σ error {our_error:.0e} against {their_error:.0e})"
    )


def main() -> None:
    for m, n in (100_000, 100), (100, 100_000):
        gain, text = thin(m, n)
        report(f"thin {m}×{n}", text, "≥ 2.5×", gain >= 2.5)
    others: list[tuple[int, int, float | None]] = [
        (20_000, 500, None),
        (2000, 500, None),
        (2000, 1000, None),
        (500, 500, None),
        (100_000, 100, 1e6),
        (100_000, 100, 1e12),
        (2000, 500, 1e8),
        (2000, 500, 1e16),
    ]
    for m, n, condition in others:
        gain, text = thin(m, n, condition)
        label = f"thin {m}×{n}" + (f", κ = {condition:.0e}" if condition else "")
        report(label, text, "≥ 0.8×", gain >= 0.8)

    gains = []
    for m, n in (100_000, 100), (20_000, 500), (2000, 1000), (5000, 3000):
        gain, text = top(planted(m, n))
        gains.append(gain)
        report(f"top {TOP} of {m}×{n}", text, "≥ 1×", gain >= 1)
    mean = float(np.exp(np.mean(np.log(gains))))
    report("geometric mean of these four", f"{mean:.2f}×", "≥ 1.5×", mean >= 1.5)

    rng = np.random.default_rng(0)
    for m, n in (2000, 1000), (4000, 2000):
        # On a flat spectrum randomized_svd stops with σ several percent off, so it is no rival.
        gain, text = top(rng.standard_normal((m, n)), without="randomized_svd")
        report(f"top {TOP} of {m}×{n} noise (flat)", text, "≥ 0.9×", gain >= 0.9)

    small, large = planted(10_000, 100), planted(100_000, 100)
    for name, k in ("thin", None), (f"top {TOP}", TOP):
        before, after = best_times(partial(svd, small, k), partial(svd, large, k))
        report(f"{name}, 10000 → 100000 rows", f"{after / before:.1f}× the time")
    for A, k, limit in (large, None, 4), (large, TOP, 2), (planted(2000, 1000), TOP, 2):
        ratio = 1 + peak_bytes(partial(svd, A, k)) / A.nbytes
        label = f"peak memory, {f'top {k} of' if k else 'thin'} {A.shape[0]}×{A.shape[1]}"
        report(label, f"{ratio:.2f}× the matrix, itself included", f"≤ {limit}×", ratio <= limit)


if __name__ == "__main__":
    main()
