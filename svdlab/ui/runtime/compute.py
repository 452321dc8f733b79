"""Work that runs once per input: cached, queued if heavy, and shown as progress."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdcore.messages import plural
from svdlab.locale import language, translated
from svdlab.ui.runtime.process import (
    limit_blas_threads,
    return_free_memory_soon,
    tidy_soon,
    work_queue,
)
from svdlab.ui.runtime.work_queue import POLL_SECONDS

T = TypeVar("T")
HEAVY_SECONDS = 0.1
_KEPT_IF_LIGHT, _KEPT_FOR_EXAMPLES = 3, 24
_has_slot = ContextVar("has_slot", default=False)


@dataclass
class ResultCache:
    """The latest results of one kind of work. The lock stops a rerun from repeating it."""

    lock: "threading.RLock" = field(default_factory=threading.RLock)
    results: OrderedDict[tuple[Hashable, ...], Any] = field(default_factory=OrderedDict)
    is_heavy: bool = False


Store = defaultdict[str, ResultCache]


def _after_leaving(store: Store) -> None:
    """A collection stops every visitor, so it is spent only on one who leaves much behind."""
    was_heavy = any(cache.is_heavy for cache in store.values())
    store.clear()
    if was_heavy:
        tidy_soon()


@st.cache_resource(scope="session", show_spinner=False, on_release=_after_leaving)
def _visitor_store() -> Store:
    """Dropped when the visitor disconnects."""
    return Store(ResultCache)


@st.cache_resource(scope="session", show_spinner=False, on_release=dict.clear)
def _held_for_visitor() -> dict[str, dict[Any, Any]]:
    return {}


def while_connected(purpose: str) -> dict[Any, Any]:
    """A place for what refers to results. The session state would outlive the visitor."""
    return _held_for_visitor().setdefault(purpose, {})


@st.cache_resource(show_spinner=False)
def _example_store() -> Store:
    return Store(ResultCache)


@dataclass(frozen=True)
class Progress:
    """Two fixed places. Replacing a container while a run is cut short would blank the page."""

    spinner: DeltaGenerator
    queue: DeltaGenerator


@dataclass(frozen=True)
class CachedStage:
    """A `Stage` for the data that `key` names. Work on examples and links may be `shared`.

    Light work on data that `is_tiny` gets no spinner, which would cost more than the work.
    """

    progress: Progress
    key: tuple[Hashable, ...]
    shared: bool = False
    is_tiny: bool = False

    def given(self, *inputs: Hashable) -> "CachedStage":
        return replace(self, key=(*self.key, *inputs))

    def __call__(self, doing: str, key: Hashable, seconds: float, job: Callable[[], T], /) -> T:
        store = _example_store() if self.shared else _visitor_store()
        cache, whole_key = store[getattr(doing, "template", doing)], (*self.key, key)
        if (found := cache.results.get(whole_key, cache)) is not cache:
            return cast(T, found)
        is_heavy = seconds >= HEAVY_SECONDS and not self.shared  # examples are done once for all
        kept = _KEPT_FOR_EXAMPLES if self.shared else 1 if is_heavy else _KEPT_IF_LIGHT
        cache.is_heavy |= is_heavy
        showing = nullcontext() if self.is_tiny and not is_heavy else self._showing(doing)
        with showing, holding(cache.lock):
            if (found := cache.results.get(whole_key, cache)) is not cache:
                return cast(T, found)
            # No Streamlit call may come between the job and the cache: it could end this run.
            with self._turn(is_heavy):
                cache.results[whole_key] = result = job()
            while len(cache.results) > kept:
                cache.results.popitem(last=False)
        return result

    def once(self, doing: str, seconds: float, job: Callable[[], T]) -> T:
        """Work whose result is not kept."""
        with self._showing(doing), self._turn(seconds >= HEAVY_SECONDS):
            return job()

    def forget_others(self) -> None:
        """Drop this visitor's results for other data of the same kind, which `key[0]` names."""
        for cache in list(_visitor_store().values()):
            for key in list(cache.results):
                if key[0] == self.key[0] and key[: len(self.key)] != self.key:
                    cache.results.pop(key, None)

    @contextmanager
    def _showing(self, doing: str) -> Iterator[None]:
        is_english = language() == "en"  # as Streamlit words the time
        with self.progress.spinner, st.spinner(f"{translated(doing)}…", show_time=is_english):
            yield

    @contextmanager
    def _turn(self, is_heavy: bool) -> Iterator[None]:
        limit_blas_threads()
        if not is_heavy or _has_slot.get():
            yield
            return
        shown = 0

        def show_place(ahead: int) -> None:
            nonlocal shown
            _stop_if_unwanted()
            if ahead and ahead != shown:
                busy = plural(
                    "The server is busy: waiting for {count:,} job ahead of yours.",
                    "The server is busy: waiting for {count:,} jobs ahead of yours.",
                    ahead,
                )
                self.progress.queue.info(translated(busy))
            elif shown and not ahead:
                self.progress.queue.empty()
            shown = ahead

        with work_queue().slot(show_place):
            token = _has_slot.set(True)
            try:
                yield
            finally:
                _has_slot.reset(token)
        return_free_memory_soon()


@contextmanager
def holding(lock: "threading.RLock") -> Iterator[None]:
    """Waits for the lock only for as long as this run is wanted."""
    while not lock.acquire(timeout=POLL_SECONDS):
        _stop_if_unwanted()
    try:
        yield
    finally:
        lock.release()


def _stop_if_unwanted() -> None:
    """Touching the session state raises if the visitor has left or started a newer run."""
    st.session_state.get("visit")
