"""Runs independent tasks on threads or on a Dask cluster, and keeps their order."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from attrs import frozen

from ..errors import TwentyOneError, UsageError
from ..limits import MAX_ROUND, MAX_WORKERS, whole

Item = TypeVar("Item")
Value = TypeVar("Value")
Progress = Callable[[int], object]
"""A function that is told how many more rounds are done."""


Partial = tuple[list[Value], TwentyOneError | None]


def _gather(values: Iterable[Value]) -> Partial[Value]:
    """The values that come before any error, and that error."""
    gathered: list[Value] = []
    try:
        gathered.extend(values)
    except TwentyOneError as error:
        return gathered, error
    return gathered, None


def _run_batch(job: Callable[[Item], Value], items: list[Item]) -> Partial[Value]:
    return _gather(map(job, items))


def _release(values: list[Value], error: TwentyOneError | None) -> Iterator[Value]:
    yield from values
    if error:
        raise error


@frozen
class Workers:
    """An executor, or none for working in the calling thread."""

    executor: Executor | None
    count: int
    check: Callable[[], None] | None = None
    """This is called while a task is overdue, and raises if no worker is left to do it."""

    @property
    def is_remote(self) -> bool:
        return self.check is not None

    def _results(self, task: Future[Partial[Value]]) -> Iterator[Value]:
        while self.check and not wait([task], timeout=1).done and not task.cancelled():
            self.check()
        return _release(*task.result())

    def map(
        self, job: Callable[[Item], Value], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Value]:
        """The result of `job` for each item, in order. An error is raised in its turn.

        Only a few tasks of `batch` items are under way at once, so memory stays flat.
        """
        if self.executor is None:
            yield from map(job, items)
            return
        pending: deque[Future[Partial[Value]]] = deque()
        source, failure = iter(items), None
        while not failure:
            some, failure = _gather(islice(source, batch))
            if not some:
                break
            pending.append(self.executor.submit(_run_batch, job, some))
            if len(pending) > 2 * self.count:
                yield from self._results(pending.popleft())
        while pending:
            yield from self._results(pending.popleft())
        if failure:
            raise failure


ONE_THREAD = Workers(None, 1)


def _usable_cores() -> int:
    """The cores that this process may run on, where the system tells."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def open_workers(count: int | None = None, scheduler: str | None = None) -> Iterator[Workers]:
    """`count` threads, by default one a core, or the workers of a Dask scheduler."""
    if scheduler is not None:
        if count is not None:
            raise UsageError("give workers or a scheduler, not both: a cluster has its own workers")
        from .cluster import connect

        with connect(scheduler) as parts:
            yield Workers(*parts)
        return
    count = min(_usable_cores(), MAX_WORKERS) if count is None else count
    if (count := whole("the number of workers", count, 1, MAX_WORKERS)) == 1:
        yield ONE_THREAD
        return
    pool = ThreadPoolExecutor(count)
    try:
        yield Workers(pool, count)
    finally:
        pool.shutdown(cancel_futures=True)


def round_range(rounds: int, first_round: int = 1) -> range:
    """The numbers of that many rounds, checked against the limits."""
    first = whole("the first round", first_round, 1, MAX_ROUND)
    numbers = range(first, first + whole("the number of rounds", rounds, 1, MAX_ROUND))
    whole("the first round plus the rest", numbers[-1], 1, MAX_ROUND)
    return numbers


def spans(rounds: range, size: int) -> Iterator[range]:
    """The rounds in runs that end on multiples of `size`, wherever the first one starts."""
    start = rounds.start
    while start < rounds.stop:
        stop = min(rounds.stop, start + size - (start - 1) % size)
        yield range(start, stop)
        start = stop
