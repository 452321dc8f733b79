"""Dask, as the two things asked of it: a job on every block, and the results merged."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from svdcore import InputError, threads
from svdcore.messages import msg
from svdlab.large.blocks import runs
from svdlab.wording import quoted

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, int, int], None]  # what is being done; blocks done; blocks in all

CONNECT_SECONDS = 5.0
# A nanny restarts a dead worker within seconds; a cluster that stays empty will not finish.
WORKERLESS_SECONDS = 30.0
_TASKS_PER_THREAD = 4


@dataclass(frozen=True)
class Cluster:
    """Blocks go to Dask a few for each thread at a time, which keeps the memory flat."""

    compute: Callable[[list[Any]], Sequence[Any]]
    threads: Callable[[], int]
    progress: Progress

    def map(
        self, doing: str, job: Callable[[Item], Result], items: Sequence[Item], bulk: int = 1
    ) -> Iterator[Result]:
        """In order. Fewer are under way at once if each result is `bulk` times the usual size."""
        for tasks in self._waves(doing, job, items, max(_TASKS_PER_THREAD // bulk, 1)):
            yield from self.compute(tasks)

    def fold(
        self,
        doing: str,
        job: Callable[[Item], Result],
        merge: Callable[[Result, Result], Result],
        items: Sequence[Item],
    ) -> Result:
        """Merged pairwise on the workers, in an order that does not depend on their timing."""

        def merged(tasks: list[Any]) -> Any:
            half = len(tasks) // 2
            return _task(merge)(merged(tasks[:half]), merged(tasks[half:])) if half else tasks[0]

        waves = self._waves(doing, job, items, 2 * _TASKS_PER_THREAD)
        result: Result = reduce(merge, (self.compute([merged(tasks)])[0] for tasks in waves))
        return result

    def _waves(
        self, doing: str, job: Callable[[Item], Any], items: Sequence[Item], per_thread: int
    ) -> Iterator[list[Any]]:
        self.progress(doing, 0, max(len(items), 1))
        for run in runs(len(items), per_thread * max(self.threads(), 1)):
            # Bound beforehand, or Dask would search each item for tasks of its own.
            yield [_task(partial(job, items[index]))() for index in run]
            self.progress(doing, run.stop, len(items))


def _task(job: Callable[..., Any]) -> Any:
    from dask.delayed import delayed

    return delayed(job, name=None, pure=False, traverse=False)


@contextmanager
def connected(scheduler: str, progress: Progress) -> Iterator[Cluster]:
    """`scheduler` is "local", for threads in this process, or the address of a Dask scheduler."""
    try:
        import dask

        if scheduler != "local":
            import distributed  # noqa: F401
    except ImportError:
        raise InputError(
            msg('--scheduler needs Dask. Install it with: pip install "dask[array,distributed]"')
        ) from None
    if scheduler == "local":
        share = threads.share()
        compute = partial(dask.compute, scheduler="threads", num_workers=share)
        with threadpool_limits(1):  # each of Dask's threads has a core already
            yield Cluster(lambda tasks: compute(*tasks), lambda: share, progress)
    else:
        with _without_logs(), _client(scheduler) as client:
            count = partial(_guarded, lambda: sum(client.nthreads().values()))
            yield Cluster(lambda tasks: _guarded(_gather, client, tasks), count, progress)


@contextmanager
def _without_logs() -> Iterator[None]:
    """Dask logs a traceback for each failure, which is reported here in one line."""
    before = logging.root.manager.disable
    logging.disable()
    try:
        yield
    finally:
        logging.disable(before)


def _client(address: str) -> Any:
    from distributed import Client

    if address.startswith(("tls://", "wss://")) and not _has_certificates():
        raise InputError(
            msg(
                "{address} is encrypted, and no usable certificates are set. Give ca-file, "
                "client.cert and client.key under distributed.comm.tls in Dask's configuration.",
                address=quoted(address, 100),
            )
        )
    try:
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError, RuntimeError):
        raise InputError(
            msg(
                "No Dask scheduler answers at {address}. Start one with `dask scheduler` and give "
                "its address, such as tcp://127.0.0.1:8786, or use --scheduler local.",
                address=quoted(address, 100),
            )
        ) from None


def _has_certificates() -> bool:
    from distributed import Security

    try:
        return Security().get_connection_args("client")["ssl_context"] is not None
    except OSError:  # a file that is missing, or is no certificate
        return False


def _gather(client: Any, tasks: list[Any]) -> list[Any]:
    """Dask itself repeats what a lost worker held, but would wait for ever with none left."""
    from distributed import wait

    futures, last_seen = client.compute(tasks), time.monotonic()
    while True:
        with suppress(TimeoutError):
            wait(futures, timeout=1)
        if all(future.done() for future in futures):
            return [future.result() for future in futures]
        if client.nthreads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
            raise InputError(
                msg("The Dask cluster has no workers. Start some with `dask worker ADDRESS`.")
            )


def _guarded(job: Callable[..., Result], *arguments: Any) -> Result:
    try:
        return job(*arguments)
    except InputError:
        raise
    except Exception as error:  # lost connections, killed workers, and whatever a worker raised
        raise InputError(
            msg(
                "The Dask cluster failed: {cause}. Check that it is running, has this version of "
                "svdlab, and sees the files under the same paths.",
                cause=quoted(f"{type(error).__name__}: {error}", 200),
            )
        ) from None
