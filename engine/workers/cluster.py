"""A Dask cluster as a standard executor. Its workers must have this very source code."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future
from contextlib import contextmanager
from typing import Any

from ..errors import ClusterError, TwentyOneError, require
from ..source_digest import code_digest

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


class _CheckingExecutor(Executor):
    """Has each task check its worker's code, since a worker may join in the middle of a run."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Future[Any]:
        return self._executor.submit(run_if_same_code, code_digest(), job, *arguments, **named)


def _refuse_other_code(client: Any) -> None:
    """A worker without twentyone, or with one too old to answer, gives an error as its digest."""
    digests = client.run(code_digest, on_error="return")
    if others := sorted(worker for worker, digest in digests.items() if digest != code_digest()):
        raise ClusterError(f"the worker at {others[0]} {OTHER_CODE}")


@contextmanager
def connect(address: str) -> Iterator[tuple[Executor, int, Callable[[], None]]]:
    """The cluster's executor, its number of threads, and a check that it still has workers."""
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

    def check() -> None:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise ClusterError(
                f"the scheduler at {address} has no workers; start one with: dask worker {address}"
            ) from error

    with client:
        try:
            check()
            _refuse_other_code(client)
            executor = _CheckingExecutor(client.get_executor(pure=False))
            yield executor, sum(client.nthreads().values()), check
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
