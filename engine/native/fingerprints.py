"""Hashes of all that numba builds a kernel from, so that a cache knows when it is out of date.

numba compiles a function's bytecode together with the functions that it calls, and freezes each
global's value into the result. So the values are hashed, whichever modules they were worked out in.
"""

from hashlib import sha256
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.dispatcher import Dispatcher

PLAIN_VALUES = (int, float, str, bytes, type(None), np.generic, numba.types.Type)


def _hash(description: object) -> str:
    return sha256(repr(description).encode()).hexdigest()[:16]


def _is_numpys(name: str) -> bool:
    return name.partition(".")[0] == "numpy"


def _describe(value: Any, kernels: list[Any]) -> object:
    """The value as plain data. A compiled function is only named, and added to `kernels`."""
    if isinstance(value, Dispatcher):
        if value not in kernels:
            kernels.append(value)
        return value.py_func.__module__, value.py_func.__qualname__
    if isinstance(value, PLAIN_VALUES):
        return type(value), value
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", None), [_describe(each, kernels) for each in value]
    if isinstance(value, type) and hasattr(value, "_fields"):
        return value, value._fields
    if isinstance(value, type | FunctionType) and _is_numpys(value.__module__):
        return value.__name__
    if isinstance(value, ModuleType) and _is_numpys(value.__name__):
        return value.__name__
    raise TypeError(f"a kernel that uses {value!r} cannot be cached, since it has no fingerprint")


def code_fingerprint(kernel: Any) -> str:
    """A hash of a compiled function, of those that it calls, and of the constants that they use."""
    kernels = [kernel]
    parts: list[object] = [numba.__version__, np.__version__, _describe(kernel, kernels)]
    for each in kernels:  # the list grows as calls are found
        function = each.py_func
        code: CodeType = function.__code__
        used = [function.__globals__.get(name) for name in code.co_names]
        used += [cell.cell_contents for cell in function.__closure__ or ()]
        parts += [code.co_code, code.co_names, code.co_varnames, sorted(each.targetoptions.items())]
        parts.append(_describe((code.co_consts, function.__defaults__, *used), kernels))
    return _hash(parts)


def arguments_fingerprint(types: Any) -> str:
    """A hash of numba's types for a call, with the order of the fields in each named tuple."""
    parts: list[object] = []
    for each in types:
        if isinstance(each, numba.types.BaseTuple):
            parts.append((str(each), getattr(each, "fields", None), arguments_fingerprint(each)))
        else:
            parts.append(str(each))
    return _hash(parts)
