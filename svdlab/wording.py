"""Numbers and users' text inside sentences."""

import math

from svdcore.messages import msg

_UNQUOTE = str.maketrans("“”", '""')


def quoted(text: object, most: int = 60) -> str:
    """Mark text that is not ours. The app shows whatever is between “ and ” literally."""
    printable = "".join(c if c.isprintable() else " " for c in str(text)[: 4 * most])
    return f"“{shortened(' '.join(printable.split()), most).translate(_UNQUOTE)}”"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def number(value: float, digits: int = 4, noise: float = 0.0) -> str:
    """A few significant digits, with anything up to `noise` as 0."""
    if math.isnan(value):
        return "–"
    if abs(value) <= noise:
        return "0"
    if math.isinf(value):
        return "∞"
    if 10 ** (digits - 1) <= abs(value) < 1e7:
        return f"{value:.0f}"
    return f"{value:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def percent(share: float) -> str:
    """Never rounds up to 100% what is less."""
    if share == 1 or share == 0:
        return f"{share:.0%}"
    if 0.9999 < share < 1:
        return msg("over 99.99%")
    return f"{100 * share:.{4 if share > 0.999 else 3}g}%" if share >= 1e-4 else msg("under 0.01%")


def whole_percent(share: float) -> str:
    """
    >>> whole_percent(0.286), whole_percent(0.004), whole_percent(0)
    ('29%', '<1%', '0%')
    """
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
