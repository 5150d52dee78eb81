"""The workers of a Dask cluster. They must have this very source code."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, wait
from contextlib import contextmanager
from typing import Any

from ..errors import ClusterError, TwentyOneError, require
from ..source_digest import code_digest
from .packing import pack
from .workers import Item, Partial, Value, Workers

OTHER_CODE = (
    "does not have this machine's version of twentyone;"
    " install the same one everywhere, and restart the scheduler and the workers"
)


def run_if_same_code(digest: str, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    if digest != code_digest():
        raise ClusterError(f"a worker {OTHER_CODE}")
    return job(*arguments, **named)


CONNECT_SECONDS = 3
WORKER_SECONDS = 10
LARGE_JOB = 2**16
"""A packed job of so many bytes goes to each worker once, and not with every task."""


class _CheckingExecutor(Executor):
    """Has each task check its worker's code, since a worker may join in the middle of a run."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        return self._executor.submit(run_if_same_code, code_digest(), job, *arguments, **named)


class Cluster(Workers):
    is_remote = True

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._check_has_workers()
        _refuse_other_code(client)
        self._executor = _CheckingExecutor(client.get_executor(pure=False))
        super().__init__(self._executor, sum(client.nthreads().values()))

    def _check_has_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            address = self._address
            raise ClusterError(
                f"the scheduler at {address} has no workers; start one with: dask worker {address}"
            ) from error

    def _result(self, task: Future[Partial[Value]]) -> Partial[Value]:
        while not wait([task], timeout=1).done and not task.cancelled():
            self._check_has_workers()
        return task.result()

    def map(
        self, job: Callable[[Item], Value], items: Iterable[Item], batch: int = 1
    ) -> Iterator[Value]:
        sent: Any = pack(job)
        if len(sent) >= LARGE_JOB:
            # Scattered data dies with its last holder. The scheduler keeps a task, and can run it
            # again for a worker that comes later.
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                sent = self._client.submit(bytes, sent, pure=False)
        return self._in_order(self._executor, sent, items, batch)


def _refuse_other_code(client: Any) -> None:
    """A worker without twentyone, or with one too old to answer, gives an error as its digest."""
    digests = client.run(code_digest, on_error="return")
    if others := sorted(worker for worker, digest in digests.items() if digest != code_digest()):
        raise ClusterError(f"the worker at {others[0]} {OTHER_CODE}")


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """The cluster at that address. Whatever goes wrong with it is a `ClusterError`."""
    require("cluster", "a scheduler")
    import distributed

    dask: Any = distributed
    try:
        full_address = dask.comm.normalize_address(address.strip())
        client = dask.Client(full_address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # Dask has no base class for a bad or silent address
        raise ClusterError(
            f"cannot reach a Dask scheduler at {address!r} ({error});"
            " check the address, or start one with: dask scheduler"
        ) from error

    with client:
        try:
            yield Cluster(client, address)
        except TwentyOneError:
            raise
        except (
            AttributeError,  # an older twentyone lacks a function that it was sent
            CancelledError,
            ImportError,
            OSError,
            RuntimeError,
            ValueError,  # Dask's executor raises one for a task that was lost with its worker
            dask.KilledWorker,
            dask.client.ClosedClientError,
        ) as error:
            raise ClusterError(
                f"the cluster at {address} gave up ({type(error).__name__}: {error}); check that"
                " it is running, and that every worker has this version of twentyone"
            ) from error
