"""The one error raised for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message names the value, the limit and the fix."""


def message_of(error: Exception) -> str:
    """The error's message with its template, which `str(error)` would drop."""
    return error.args[0] if error.args and isinstance(error.args[0], str) else str(error)
