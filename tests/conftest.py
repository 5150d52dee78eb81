import io
import json
import logging
import sys
from dataclasses import dataclass
from importlib import import_module

import pytest
from hypothesis import HealthCheck, settings

from twentyone.cli.app import main
from twentyone.engine.backends.any_rules.backend import KernelsIfWorthIt
from twentyone.engine.backends.any_rules.solver import RulesSolver
from twentyone.engine.backends.blackjack import shoe as cards
from twentyone.engine.backends.blackjack.backend import ShoeKernels
from twentyone.engine.backends.blackjack.shoe_solver import ShoeSolver
from twentyone.engine.backends.draw_or_hold.backend import GameKernels
from twentyone.engine.play import seeded as choosing
from twentyone.replays.format import records

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _graphs_in_a_scratch_folder(tmp_path_factory):
    """The user's own cache of graphs is neither read nor written."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """The output without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def no_bytecode(monkeypatch):
    """Under a limit on file size, Python leaves cut-off bytecode that breaks later processes."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process. The first argument is split on spaces; the others are not."""

    def run(line, *more, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        code = main([*line.split(), *map(str, more)])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def small_chunks(monkeypatch):
    """Eight rounds to a chunk, so that a tiny log has several."""
    monkeypatch.setattr(records, "CHUNK_ROUNDS", 8)
    monkeypatch.setattr(cards, "BLOCK_ROUNDS", 8)


@pytest.fixture(autouse=True)
def _as_if_all_were_compiled(monkeypatch):
    """Which path a test takes must not depend on what has been loaded or cached before it."""
    import_module("numba")
    for kernels in (GameKernels, KernelsIfWorthIt, ShoeKernels):
        monkeypatch.setattr(kernels, "are_ready", lambda *_: True)
    for solver in (ShoeSolver, RulesSolver):
        monkeypatch.setattr(solver, "is_ready", True)


@pytest.fixture
def always_kernels(monkeypatch):
    """Even the shortest job goes through the kernels, and not through the reducers."""
    monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 0)
    monkeypatch.setattr(choosing, "FIRST_ROUNDS", 0)


@pytest.fixture(params=["plain", "compiled"])
def both_audits(request, monkeypatch):
    monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 10**9 if request.param == "plain" else -1)


@pytest.fixture(scope="session")
def cluster():
    """A real Dask cluster: two worker processes on loopback."""
    from distributed import LocalCluster

    options = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "silence_logs": logging.CRITICAL,
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as local:
        yield local
