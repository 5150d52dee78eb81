import pytest

from twentyone.engine.backends.any_rules import backend as engine
from twentyone.engine.backends.any_rules import graphs


@pytest.fixture
def kernels(monkeypatch, always_kernels):
    """Even the shortest run of a `Rules` game gets a graph, and goes through the kernels."""
    monkeypatch.setattr(engine, "EDGES_AN_EVENT", 10**6)


@pytest.fixture(params=["reducers", "kernels"])
def both_paths(request):
    if request.param == "kernels":
        request.getfixturevalue("kernels")


@pytest.fixture
def no_graph_in_memory():
    """For tests that count explorations, or lower a limit that a known graph would get past."""
    graphs._recent.clear()
