"""The rank control, which the app and the offline reports both mount."""

from collections.abc import Mapping
from typing import Any

from svdlab.figures.live import web_source
from svdlab.locale import tr, translated

CONTROL_JS, CONTROL_CSS = web_source("rank_control.js"), web_source("rank_control.css")


def control_data(
    k: int,
    least: int,
    most: int,
    suggested: int | None,
    *,
    token: str = "",
    label: str = "",
    look: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """`token` names the data that k belongs to. A live view, if there is one, reads `look`."""
    words = {
        "rank": translated(label) or tr("Rank"),
        "slider": tr("Rank k"),
        "box": tr("Type k"),
        "most": tr("of {most}", most=most),
        "suggested": tr("Suggested: {k}", k=suggested),
    }
    # Pure noise has k = 0, which no button could choose.
    on_offer = suggested if suggested in range(least, most + 1) else None
    ranks = {"k": k, "least": least, "most": most, "suggested": on_offer}
    return ranks | {"token": token, "look": look, "words": words}
