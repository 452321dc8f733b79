"""The one class of warning."""

from typing import Self

from svdlab.advice import Advice


class DoubtWarning(UserWarning):
    """Something in the data may make a result misleading. `advice` has the particulars."""

    advice: Advice

    @classmethod
    def of(cls, advice: Advice, arguments: str = "") -> Self:
        """`arguments` would settle the doubt."""
        warning = cls(
            f"{advice} ({advice.action or 'Settle it'}: pass {arguments})"
            if arguments
            else str(advice)
        )
        warning.advice = advice
        return warning
