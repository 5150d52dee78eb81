"""Tells whether two machines have the same twentyone.

They compare their sources, since two installs with one version number can differ.
"""

from collections.abc import Callable
from typing import Any

from ..basics import ClusterError, code_digest

OTHER_CODE = (
    "does not have this machine's version of twentyone;"
    " install the same one everywhere, and restart the scheduler and the workers"
)


def run_if_same_code(digest: str, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    if digest != code_digest():
        raise ClusterError(f"a worker {OTHER_CODE}")
    return job(*arguments, **named)
