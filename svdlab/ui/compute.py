"""Work that runs once per input: cached, queued if heavy, and shown as progress."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from svdlab.ui.process import return_free_memory, work_queue
from svdlab.ui.work_queue import POLL_SECONDS
from svdlab.wording import counted

T = TypeVar("T")
HEAVY_SECONDS = 0.1
_KEPT_IF_LIGHT, _KEPT_FOR_EXAMPLES = 3, 24


@dataclass
class Shelf:
    """The latest results of one kind of work. The lock stops a rerun from repeating it."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    results: OrderedDict[tuple[Hashable, ...], Any] = field(default_factory=OrderedDict)


@dataclass
class Store:
    shelves: defaultdict[str, Shelf] = field(default_factory=lambda: defaultdict(Shelf))
    downloads: dict[str, Callable[[], bytes]] = field(default_factory=dict)


def _after_leaving(store: Store) -> None:
    store.shelves.clear()
    store.downloads.clear()
    # Off the server's own thread, and once the last run has let go of its results too.
    timer = threading.Timer(1, return_free_memory)
    timer.daemon = True
    timer.start()


@st.cache_resource(scope="session", show_spinner=False, on_release=_after_leaving)
def visitor_store() -> Store:
    """Dropped when the visitor disconnects."""
    return Store()


@st.cache_resource(show_spinner=False)
def _example_store() -> Store:
    return Store()


@dataclass(frozen=True)
class Work:
    """Computes things that depend on `key`. Only work on examples is `shared` between visitors."""

    status: DeltaGenerator
    key: tuple[Hashable, ...] = ()
    shared: bool = False
    seconds: float = 0.0

    def given(
        self, *inputs: Hashable, private: bool = False, seconds: float | None = None
    ) -> "Work":
        """Work that also depends on `inputs`; `private` if those came from the visitor's hand."""
        forecast = self.seconds if seconds is None else seconds
        return Work(self.status, (*self.key, *inputs), self.shared and not private, forecast)

    def run(self, doing: str, job: Callable[[], T]) -> T:
        """`doing` names the kind of work, for the cache and for the progress line."""
        shelf = (_example_store() if self.shared else visitor_store()).shelves[doing]
        if (found := shelf.results.get(self.key, shelf)) is not shelf:
            return cast(T, found)
        with self.status.container(), st.spinner(f"{doing}…", show_time=True):
            waiting = st.empty()
            while not shelf.lock.acquire(timeout=POLL_SECONDS):
                _stop_if_unwanted()
            try:
                result = self._fill(shelf, job, waiting)
            finally:
                shelf.lock.release()
        self.status.empty()
        return result

    def forget_others(self) -> None:
        """Drop this visitor's results for other data of the same kind, which `key[0]` names."""
        store = visitor_store()
        store.downloads.clear()
        for shelf in list(store.shelves.values()):
            for key in list(shelf.results):
                if key[0] == self.key[0] and key[: len(self.key)] != self.key:
                    shelf.results.pop(key, None)

    def _fill(self, shelf: Shelf, job: Callable[[], T], waiting: DeltaGenerator) -> T:
        if self.key in shelf.results:
            return cast(T, shelf.results[self.key])
        shown = 0

        def show_place(ahead: int) -> None:
            nonlocal shown
            _stop_if_unwanted()
            if ahead and ahead != shown:
                waiting.info(
                    f"The server is busy: waiting for {counted(ahead, 'job')} ahead of yours."
                )
            elif shown and not ahead:
                waiting.empty()
            shown = ahead

        # No Streamlit call may come between the job and the shelf: it could end this run.
        if self.seconds < HEAVY_SECONDS or self.shared:  # examples are small, and done once
            result, kept = job(), _KEPT_IF_LIGHT
        else:
            with work_queue().slot(show_place):
                result, kept = job(), 1
            return_free_memory()
        shelf.results[self.key] = result
        while len(shelf.results) > (_KEPT_FOR_EXAMPLES if self.shared else kept):
            shelf.results.popitem(last=False)
        return result


def _stop_if_unwanted() -> None:
    """Touching the session state raises if the visitor has left or started a newer run."""
    st.session_state.get("visit")
