"""Opens the workers of a run: threads for kernels, processes for Python, or a cluster for both."""

import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain
from math import inf
from threading import Thread
from time import perf_counter
from typing import Any

from ..errors import ClusterError, UsageError
from ..limits import MAX_WORKERS, whole
from .packing import UnsendableError, pack, unpack
from .workers import ONE_THREAD, Item, Value, Workers

SECONDS_ALONE = 0.3
"""A run works alone for so long before it starts processes, so a small one starts none."""


def _serve(parent: int) -> None:
    """Sets up a worker. It leaves Ctrl-C to its parent, and ends if that is killed."""
    import psutil

    def follow_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(parent).wait()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _deferring_interrupts() -> Iterator[None]:
    """A process that is started in here cannot be interrupted before it is set up."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    resource_tracker.ensure_running()  # If loky had to start it, that would lift the block.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _load(packed: bytes) -> None:
    unpack(packed)


class Processes(Workers):
    """A pool of processes that is started only once a run has turned out to be long.

    The calling thread goes on working while they start. It also does any job that cannot be sent.
    """

    is_remote = True

    def __init__(self, count: int) -> None:
        super().__init__(None, count)
        self._pool: Any = None
        self._seconds_alone = 0.0

    def _send(self, job: object) -> "tuple[bytes, Future[None]]":
        """The packed job, and the task that tries to unpack it in a process."""
        from loky import ProcessPoolExecutor

        packed = pack(job)
        count = min(self.count, 60) if os.name == "nt" else self.count  # Windows allows no more.
        self._pool = self._pool or ProcessPoolExecutor(
            count, initializer=partial(_serve, os.getpid())
        )
        with _deferring_interrupts():
            return packed, self._pool.submit(_load, packed)

    def _is_ready(self, loading: Future[None]) -> bool:
        return loading.done()

    def map(
        self, job: Callable[[Item], Value], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Value]:
        packed, loading, left = b"", None, iter(items)
        try:
            for item in left:
                try:
                    if not loading and self._seconds_alone >= SECONDS_ALONE:
                        packed, loading = self._send(job)
                    if loading and self._is_ready(loading):
                        loading.result()
                        break
                except UnsendableError as error:
                    warnings.warn(f"this runs on one core, since {error}", stacklevel=2)
                    loading, self._seconds_alone = None, -inf
                start = perf_counter()
                value = job(item)
                self._seconds_alone += perf_counter() - start
                yield value
            else:
                return
            yield from self._in_order(self._pool, packed, chain([item], left), batch)
        except BrokenExecutor as error:
            raise ClusterError(
                "a worker process died, perhaps for lack of memory; try fewer --workers. A log"
                " keeps its finished rounds, and --resume carries on"
            ) from error

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)


def _usable_cores() -> int:
    """The cores that this process may run on, where the system tells."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`count` threads or processes, by default one a core, or a Dask scheduler's workers."""
    if scheduler is not None:
        if count is not None:
            raise UsageError("give workers or a scheduler, not both: a cluster has its own workers")
        from .cluster import connect

        with connect(scheduler) as cluster:
            yield cluster
        return
    count = min(_usable_cores(), MAX_WORKERS) if count is None else count
    if (count := whole("the number of workers", count, 1, MAX_WORKERS)) == 1:
        yield ONE_THREAD
        return
    threads, processes = ThreadPoolExecutor(count), Processes(count)
    try:
        yield Workers(threads, count, processes)
    finally:
        processes.close()
        threads.shutdown(cancel_futures=True)
