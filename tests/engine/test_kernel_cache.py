"""The cache never gives a kernel that was built from other code, and keeps no outdated files."""

import importlib
import sys
from hashlib import sha256
from pathlib import Path

import numba
import program
import pytest
from numba.core.caching import IndexDataCacheFile

from twentyone.engine.jit import cache
from twentyone.engine.jit.compiling import kernel

SOURCES = {
    "probe_constants": "ENDS = 1  # a constant\n",
    "probe_layout": "from typing import NamedTuple\n"
    "class Pair(NamedTuple):\n    low: int; high: int\n",
    "probe_part": "from twentyone.engine.jit import kernel_part\n"
    "from probe_constants import ENDS\n"
    "@kernel_part\ndef part(number):\n    return number + ENDS\n",
    "probe_kernel": "from twentyone.engine.jit import kernel\n"
    "from probe_part import part\n"
    "@kernel\ndef probe(pair):\n    return part(pair.high)\n",
}


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    """The probes stand in for our source, so the digest is theirs."""

    def digest():
        texts = (Path(f"{name}.py").read_bytes() for name in SOURCES)
        return sha256(b"".join(texts)).hexdigest()

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "code_digest", digest)
    monkeypatch.setattr(cache, "kernel_folder", cache.kernel_folder.__wrapped__)
    for name, source in SOURCES.items():
        (tmp_path / f"{name}.py").write_text(source)


def edit(name, old, new):
    file = Path(f"{name}.py")
    file.write_text(file.read_text().replace(old, new))


def answer_and_hits():
    """Imports the modules afresh, as a new process does."""
    try:
        probe = importlib.import_module("probe_kernel").probe
        pair = importlib.import_module("probe_layout").Pair(low=10, high=20)
        return probe(pair), len(probe.stats.cache_hits)
    finally:
        for name in SOURCES:
            del sys.modules[name]


def is_ready():
    try:
        return cache.is_ready(importlib.import_module("probe_kernel").probe)
    finally:
        for name in SOURCES:
            sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("name", "old", "new", "answer"),
    [
        ("probe_constants", "1", "2", 22),
        ("probe_part", "+", "-", 19),
        ("probe_kernel", "pair.high", "pair.low", 11),
    ],
)
def test_a_change_is_compiled_even_after_a_failed_write(monkeypatch, name, old, new, answer):
    def no_room(*_):
        raise OSError("No space left")

    assert answer_and_hits() == (21, 0) and is_ready()
    edit(name, old, new)
    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_save_data", no_room)
        assert answer_and_hits() == (answer, 0) and not is_ready()
    assert [answer_and_hits(), answer_and_hits()] == [(answer, 0), (answer, 1)]


def test_a_new_order_of_an_arguments_fields_is_compiled():
    assert answer_and_hits() == (21, 0)
    edit("probe_layout", "low: int; high: int", "high: int; low: int")
    assert answer_and_hits() == (21, 0)


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_file_is_compiled_again(files):
    assert answer_and_hits() == (21, 0)
    for file in Path("cache").rglob(files):
        file.write_bytes(file.read_bytes()[:-40])
    assert [answer_and_hits(), answer_and_hits()] == [(21, 0), (21, 1)]


def test_only_a_few_folders_of_other_sources_are_kept():
    for constant in range(1, cache.KEPT_FOLDERS + 3):
        edit("probe_constants", f"= {constant}", f"= {constant + 1}")
        assert cache.kernel_folder().exists()
    assert len([*Path("cache/twentyone").iterdir()]) == cache.KEPT_FOLDERS


def test_without_a_folder_to_write_nothing_is_cached(monkeypatch):
    Path("in the way").touch()
    monkeypatch.setattr(cache, "_places", lambda: [Path("in the way/kernels")])
    assert [answer_and_hits(), answer_and_hits()] == [(21, 0)] * 2 and not is_ready()


def test_the_users_own_cache_folder_stays_set(tmp_path):
    assert answer_and_hits() == (21, 0)
    assert str(tmp_path / "cache") == numba.config.CACHE_DIR


def test_with_the_compiler_turned_off_a_large_job_says_so():
    ran = program.run("simulate dice --rounds 1M", env={"NUMBA_DISABLE_JIT": "1"})
    assert ran.returncode == 2 and "NUMBA_DISABLE_JIT" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_a_kernel_that_is_ready_for_none_is_not_ready_for_an_array():
    @kernel
    def size(counter):
        return 0 if counter is None else len(counter)

    assert size(None) == 0
    assert cache.is_ready(size, given_none=True) and not cache.is_ready(size)
