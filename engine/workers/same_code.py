"""Tells whether two machines have the same twentyone.

They compare their sources, since two installs with one version number can differ.
"""

from collections.abc import Callable
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..basics import ClusterError

PACKAGES = ("twentyone.events", "twentyone.engine", "twentyone.replays")  # what workers run
OTHER_CODE = (
    "does not have this machine's version of twentyone;"
    " install the same one everywhere, and restart the scheduler and the workers"
)


@cache
def code_digest() -> str:
    """A hash of the packages' sources, whatever their folder and their line endings."""
    digests = []
    for package in PACKAGES:
        spec = find_spec(package)
        assert spec and spec.origin
        for file in Path(spec.origin).parent.rglob("*.py"):
            if file.stem.isidentifier():  # editors and macOS leave hidden files beside the sources
                digests.append(sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest())
    return sha256(b"".join(sorted(digests))).hexdigest()


def run_if_same_code(digest: str, job: Callable[..., Any], /, *arguments: Any, **named: Any) -> Any:
    if digest != code_digest():
        raise ClusterError(f"a worker {OTHER_CODE}")
    return job(*arguments, **named)
