"""Packs a job, together with any of the user's own code, so that another process can run it."""

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, lru_cache
from pickle import loads
from threading import Lock
from types import ModuleType
from typing import Any

from ..errors import USER_FAULTS, ClusterError

_packing = Lock()  # cloudpickle has one list of the modules that it sends by value.


class UnsendableError(ClusterError):
    """A game or a policy cannot be packed, or a worker cannot unpack it."""

    @classmethod
    def because(cls, error: BaseException) -> "UnsendableError":
        return cls(
            f"the game or a policy cannot be sent to a worker ({type(error).__name__}:"
            f" {error!s:.200}); keep open files, locks and the like out of its code"
        )


def _is_users(module: ModuleType) -> bool:
    """Whether a module is source code that is not installed, so that a worker may not have it."""
    package, file = module.__name__.partition(".")[0], vars(module).get("__file__") or ""
    is_installed = "site-packages" in file or "dist-packages" in file
    is_known = package == "twentyone" or package in sys.stdlib_module_names
    return file.endswith(".py") and not (is_installed or is_known)


def _cached_again(function: Callable[..., Any], settings: dict[str, Any]) -> Any:
    return lru_cache(**settings)(function)


def pack(job: object) -> bytes:
    """The job as bytes. Installed code goes by its name, and all other code goes along."""
    import cloudpickle

    loaded = [(name, each) for name, each in [*sys.modules.items()] if type(each) is ModuleType]
    modules = {name: each for name, each in loaded if each.__name__ == name and _is_users(each)}
    cached_function = type(cache(len))

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            """cloudpickle would send a cached function by its name alone."""
            if type(value) is cached_function and value.__module__ in {*modules, "__main__"}:
                return _cached_again, (value.__wrapped__, value.cache_parameters())
            return super().reducer_override(value)

    with _packing, ExitStack() as undo:
        for name in modules.keys() - cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(modules[name])
            undo.callback(cloudpickle.unregister_pickle_by_value, modules[name])
        try:
            Packer(packed := io.BytesIO()).dump(job)
        except USER_FAULTS as error:
            raise UnsendableError.because(error) from error
    return packed.getvalue()


@lru_cache(maxsize=2)
def unpack(packed: bytes) -> Any:
    """The job. A worker keeps it between tasks, with all that it has worked out about the game."""
    try:
        return loads(packed)
    except USER_FAULTS as error:
        raise UnsendableError.because(error) from error
