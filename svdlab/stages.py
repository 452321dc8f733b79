"""How a pure computation names its slow parts, so that the app can cache, queue and show them."""

from collections.abc import Callable, Hashable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Stage(Protocol):
    def __call__(self, doing: str, key: Hashable, seconds: float, job: Callable[[], T], /) -> T:
        """The result of `job`, which may be one kept from an earlier call.

        `doing` is a message that names the work. `key` is all that the result depends on beside
        the data, usually `options.key(...)`. `seconds` is a rough forecast of its cost.
        """


def at_once(doing: str, key: Hashable, seconds: float, job: Callable[[], T], /) -> T:
    return job()
