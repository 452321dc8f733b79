"""The gallery. An example's key is its name in links, and never changes."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")
DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class Example(Generic[T]):
    """`hint` says what to look for; `defaults` are the settings that show it."""

    title: str
    hint: str
    load: Callable[[], T]
    defaults: dict[str, str] = field(default_factory=dict)
