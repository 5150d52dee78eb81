"""Identifies this install's source code, so that nothing built from other code is used with it."""

from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("twentyone.events", "twentyone.engine", "twentyone.replays")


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
