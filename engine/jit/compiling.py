"""The decorators that compile kernels, and what kernels need to work on 64-bit words."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numpy import uint64
from numpy.lib.stride_tricks import as_strided

from ..arrays import U64
from ..errors import UsageError
from .cache import CONFIG, enable_cache

if CONFIG.DISABLE_JIT:
    raise UsageError("this job needs numba's compiler, which NUMBA_DISABLE_JIT turns off; unset it")

Word = Any
"""An unsigned 64-bit scalar. numba turns one into a float if it meets a signed integer."""

signed = cast("Callable[[Any], int]", numba.int64)
"""Turns a `Word` back into an ordinary integer."""

Function = TypeVar("Function", bound=Callable[..., Any])

# Each chunk needs some megabytes of arrays for a moment. glibc would hand them back to the system
# and fault them in again, at up to half the cost of a question. Once it has seen a block this large
# freed, it keeps such memory. The block is never touched, so it costs nothing.
np.empty(2**24, np.uint8)


class _CompileNotice(event.Listener):
    """Logs each kernel that Python calls and the cache lacks, since compiling takes a while."""

    depth = 0  # numba compiles under one lock, and a kernel's parts within the kernel

    def on_start(self, started: Any) -> None:
        function, self.depth = started.data["dispatcher"].py_func, self.depth + 1
        if self.depth == 1 and str(function.__module__).startswith("twentyone."):
            named = {"kernel": function.__name__, "kernel_module": function.__module__}
            logging.getLogger("twentyone").info("compiling", extra=named)

    def on_end(self, _: Any) -> None:
        self.depth -= 1


event.register("numba:compile", _CompileNotice())  # type: ignore[no-untyped-call]


def _compiled(function: Function, **options: bool) -> Function:
    """Compiles without the GIL or bounds checks, and caches the result where that is possible."""
    compiled: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)  # type: ignore[call-overload]
    enable_cache(compiled)
    return cast("Function", compiled)


def kernel(function: Function) -> Function:
    """A compiled function that may make arrays or views, and that Python may call."""
    return _compiled(function)


def kernel_part(function: Function, **options: bool) -> Function:
    """A part of a kernel that makes no array of its own.

    It needs no atomic reference counts, which would cost a third of a simulation's time.
    """
    return _compiled(
        function, _nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, **options
    )


def inlined_part(function: Function) -> Function:
    """A large `kernel_part` that is pasted into its caller, since passing arrays is slow."""
    return kernel_part(function, forceinline=True)


def inlined(function: Function) -> Function:
    """A small function that is pasted into its caller, so that the loop around it vectorises."""
    return cast("Function", numba.njit(inline="always")(function))


DE_BRUIJN = 0x03F79D71B4CB0A89
"""Each shift of this number has different top six bits. `PLACES` maps those to the shift."""
PLACES = np.argsort([(DE_BRUIJN << shift) % 2**64 >> 58 for shift in range(64)])


@inlined
def word_at_each_byte(words: U64) -> U64:
    """A view of the words with one starting at every byte, for unaligned loads and stores.

    It is made beside the loop that uses it, so that the compiler can see that its stride is 1.
    """
    return as_strided(words, (max(0, 8 * len(words) - 7),), (1,))


@inlined
def lowest_bit(word: Word) -> Word:
    """The place of a word's lowest set bit."""
    return uint64(PLACES[(word & uint64(0) - word) * uint64(DE_BRUIJN) >> uint64(58)])
