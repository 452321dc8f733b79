"""The one error raised for bad input."""


class InputError(ValueError):
    """Input that cannot be used. The message names the value, the limit and the fix."""
