"""Quantiles of the beta distribution, and of the F and χ² distributions that follow from it."""

import math


def beta_quantile(share: float, a: float, b: float) -> float:
    """
    >>> round(beta_quantile(0.25, 2, 1), 12)
    0.5
    """
    low, high = 0.0, 1.0
    while high - low > 1e-14 * high > 1e-300:
        middle = (low + high) / 2
        low, high = (middle, high) if _beta_share(middle, a, b) < share else (low, middle)
    return low


def f_quantile(share: float, numerator: float, denominator: float) -> float:
    # The mirrored beta gives 1 − x directly, which would cancel for a small denominator.
    rest = beta_quantile(1 - share, denominator / 2, numerator / 2)
    return denominator / numerator * (1 - rest) / rest


def chi2_quantile(share: float, degrees: float) -> float:
    """The limit of F for a large denominator: right to about five digits."""
    return degrees * f_quantile(share, degrees, 1e7 + 1e3 * degrees)


def _beta_share(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22)."""
    if x > (a + 1) / (a + b + 2):
        return 1 - _lower_tail(1 - x, b, a)
    return _lower_tail(x, a, b)


def _lower_tail(x: float, a: float, b: float) -> float:
    # Lentz's method: `upper` and `lower` are ratios of successive numerators and denominators.
    fraction, upper, lower = 1.0, 1.0, 0.0
    for step in range(1, 20_000):
        i = step // 2
        top = -(a + i) * (a + b + i) if step % 2 else i * (b - i)
        term = top * x / ((a + step - 1) * (a + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        fraction *= upper * lower
        if step % 2 and abs(upper * lower - 1) < 1e-14:
            break
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    return math.exp(a * math.log(x) + b * math.log1p(-x) - log_beta) / (a * fraction)
