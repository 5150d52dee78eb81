"""How kernels are compiled and cached."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Word = Any
"""An unsigned 64-bit scalar. numba turns one into a float if it meets a signed integer."""

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompileNotice(event.Listener):
    """Logs each kernel that is not in the cache, since compiling it takes some seconds."""

    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if str(function.__module__).startswith(str(__package__)):
            logging.getLogger("twentyone").info("compiling", extra={"kernel": function.__name__})

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]


def _compiled(function: Function, **options: bool) -> Function:
    """Compiles without the GIL or bounds checks, and caches the result where that is possible.

    numba's cache notices changes to a kernel's own file only. After editing a kernel that others
    call, delete this folder's `__pycache__`.
    """
    compiler: Any = partial(numba.njit, nogil=True, error_model="numpy", **options)
    try:
        return cast("Function", compiler(cache=True)(function))
    except RuntimeError:  # neither the install nor the user's cache folder can be written
        return cast("Function", compiler()(function))


def kernel(function: Function) -> Function:
    """A compiled function that may make arrays or views, and that Python may call."""
    return _compiled(function)


def borrowing(function: Function) -> Function:
    """A part of a kernel that only borrows arrays.

    It needs no atomic reference counts, which would cost a third of a simulation's time.
    """
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)


def inlined(function: Function) -> Function:
    """A piece of a kernel that is pasted into its caller, so that the loop around it vectorises."""
    return cast("Function", numba.njit(inline="always")(function))
