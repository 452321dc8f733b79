"""Missing codes, summaries and whatever else stands apart from the table's other values."""

from svdcore.messages import msg
from svdlab.advice import Advice
from svdlab.shaping.advisers.outsiders import outsiders
from svdlab.shaping.advising import Case

_SURE_CODE = -99  # 99 may be a percentage, but nothing is measured as -99 or -9999


def outsiders_in(case: Case) -> list[Advice]:
    if not case.has_cells or case.pixels:
        return []
    found = outsiders(case.digest, scale_matters=case.options.scale_matters)
    return found if case.table.is_sample else list(map(_without_reading_again, found))


def _without_reading_again(advice: Advice) -> Advice:
    """The set-up cannot overrule the reader, so a sure missing code becomes an option."""
    if (code := advice.changes.get("missing_code", 0)) > _SURE_CODE:
        return advice
    text = msg("{value:.10g} is far from every other value, as a missing code is.", value=code)
    return advice.but(text=text, changes={"as_missing": (f"{code:.10g}",)}, recommended=True)


def outsiders_in_system(case: Case) -> list[Advice]:
    """Least squares is not swayed by a column's unit, and a total may be what is predicted."""
    found = outsiders(case.digest, scale_matters=False) if case.has_cells else []
    return [_without_reading_again(advice) for advice in found if advice.code != "summary-column"]
