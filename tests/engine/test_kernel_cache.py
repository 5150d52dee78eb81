"""The cache never gives a kernel that was built from other code, and keeps no outdated files."""

import importlib
import sys
from pathlib import Path

import pytest
from numba.core.caching import IndexDataCacheFile
from numba.core.dispatcher import Dispatcher
from odd_games import ROOT

SOURCES = {
    "probe_constants": "ENDS = 1  # a constant\n",
    "probe_layout": "from typing import NamedTuple\n"
    "class Pair(NamedTuple):\n    low: int; high: int\n",
    "probe_part": "from twentyone.engine.native.jit import kernel_part\n"
    "from probe_constants import ENDS\n"
    "@kernel_part\ndef part(number):\n    return number + ENDS\n",
    "probe_kernel": "from twentyone.engine.native.jit import kernel\n"
    "from probe_part import part\n"
    "@kernel\ndef probe(pair):\n    return part(pair.high)\n",
}


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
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

    assert answer_and_hits() == (21, 0)
    files = len(list(Path("__pycache__").iterdir()))
    edit(name, old, new)
    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, "_save_data", no_room)
        assert answer_and_hits() == (answer, 0)
    assert [answer_and_hits(), answer_and_hits()] == [(answer, 0), (answer, 1)]
    assert len(list(Path("__pycache__").iterdir())) == files


def test_a_new_order_of_an_arguments_fields_is_compiled():
    assert answer_and_hits() == (21, 0)
    edit("probe_layout", "low: int; high: int", "high: int; low: int")
    assert answer_and_hits() == (21, 0)


def test_a_change_that_no_kernel_uses_keeps_the_cache():
    assert answer_and_hits() == (21, 0)
    edit("probe_constants", "# a constant", "; OTHER = 5")
    edit("probe_kernel", "@kernel", "# A comment moves the kernel down.\n@kernel")
    assert answer_and_hits() == (21, 1)


def test_every_kernel_has_a_fingerprint_of_its_own():
    from twentyone.engine.native.fingerprints import code_fingerprint

    kernels = set()
    for file in (ROOT / "engine").rglob("*.py"):
        if "@kernel" in file.read_text("utf-8"):
            name = ".".join(file.relative_to(ROOT).with_suffix("").parts)
            values = vars(importlib.import_module(f"twentyone.{name}")).values()
            kernels |= {value for value in values if isinstance(value, Dispatcher)}
    assert len({code_fingerprint(each) for each in kernels}) == len(kernels) > 50
