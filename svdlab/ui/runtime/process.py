"""Settings for the whole server process, made once."""

import ctypes
import gc
import os
import platform
import sys
import threading
from collections.abc import Callable
from functools import cache, lru_cache

from threadpoolctl import ThreadpoolController

from svdcore.threads import set_share, share
from svdlab import limits
from svdlab.ui.runtime.internals import limit_uploads
from svdlab.ui.runtime.work_queue import WorkQueue

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8
_SOON_SECONDS = 2  # by then the run has ended, whose next step would ask for the memory again


def slots_and_threads(cores: int) -> tuple[int, int]:
    """Heavy jobs at once, and BLAS threads for each. One core is left for everyone else."""
    slots = min(limits.whole_number_setting("SVDLAB_SLOTS", max(cores // 4, 1)), cores)
    return slots, max((cores - 1) // slots, 1)


@cache
def _start() -> WorkQueue:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    slots, threads = slots_and_threads(limits.whole_number_setting("SVDLAB_CORES", available or 1))
    set_share(threads)
    limit_uploads(limits.UPLOAD.value)
    if _GLIBC:  # an arena per script thread would keep each thread's peak memory for good
        _GLIBC.mallopt(_M_ARENA_MAX, 2)
    # A light rerun gives up the interpreter lock often, and waits this long to get it back.
    sys.setswitchinterval(0.0005)
    # A collection stops every visitor, so make them rarer, and spare them the imported modules.
    gc.set_threshold(10_000)
    gc.freeze()
    return WorkQueue(slots)


_starting = threading.Lock()


def work_queue() -> WorkQueue:
    with _starting:
        return _start()


def limit_blas_threads() -> None:
    """Called by each job, since with OpenMP and MKL a limit holds only for the calling thread."""
    _blas_libraries(len(sys.modules)).limit(limits=share())


@lru_cache(maxsize=1)
def _blas_libraries(imported_modules: int) -> ThreadpoolController:
    """The search is slow, so it is repeated only after an import, which may bring a library."""
    return ThreadpoolController()


def _return_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def _collect() -> None:
    gc.collect()
    _return_free_memory()


def _soon(job: Callable[[], None]) -> Callable[[], None]:
    """A function that has `job` done in a moment, once for all its calls until then."""
    is_planned = threading.Lock()

    def run() -> None:
        is_planned.release()
        job()

    def plan() -> None:
        if is_planned.acquire(blocking=False):
            timer = threading.Timer(_SOON_SECONDS, run)
            timer.daemon = True
            timer.start()

    return plan


return_free_memory_soon, tidy_soon = _soon(_return_free_memory), _soon(_collect)
