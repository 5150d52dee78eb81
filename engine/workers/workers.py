"""Runs independent tasks on threads, on processes or on a Dask cluster, and keeps their order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from typing import Any, ClassVar, TypeVar

from attrs import define

from ..errors import TwentyOneError
from ..limits import MAX_ROUND, whole
from .packing import unpack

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


def _run_batch(job: Callable[[Item], Value] | bytes, items: list[Item]) -> Partial[Value]:
    return _gather(map(unpack(job) if isinstance(job, bytes) else job, items))


def _release(values: list[Value], error: TwentyOneError | None) -> Iterator[Value]:
    yield from values
    if error:
        raise error


@define
class Workers:
    """Threads of this process. Without an executor, the calling thread does the work."""

    executor: Executor | None
    count: int
    processes: "Workers | None" = None
    is_remote: ClassVar[bool] = False
    """Whether jobs run in other processes, which share no memory and no files with this one."""

    def for_python(self) -> "Workers":
        """The workers for a job in plain Python, which threads cannot share."""
        return self.processes or self

    def _result(self, task: Future[Partial[Value]]) -> Partial[Value]:
        return task.result()

    def _in_order(
        self, executor: Executor, job: Any, items: Iterable[Any], batch: int
    ) -> Iterator[Any]:
        """Only a few tasks of `batch` items are under way at once, so memory stays flat."""
        pending: deque[Future[Partial[Any]]] = deque()
        source, failure = iter(items), None
        while not failure:
            some, failure = _gather(islice(source, batch))
            if not some:
                break
            pending.append(executor.submit(_run_batch, job, some))
            if len(pending) > 2 * self.count:
                yield from _release(*self._result(pending.popleft()))
        while pending:
            yield from _release(*self._result(pending.popleft()))
        if failure:
            raise failure

    def map(
        self, job: Callable[[Item], Value], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Value]:
        """The result of `job` for each item, in order. An error is raised in its turn."""
        if self.executor is None:
            return (job(item) for item in items)
        return self._in_order(self.executor, job, items, batch)


ONE_THREAD = Workers(None, 1)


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
