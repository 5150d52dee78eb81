"""Games whose rounds have very many events."""

import tracemalloc

import pytest
from attrs import frozen

from twentyone.engine import GameError, Over, Pig, Rules, ToMove, simulate
from twentyone.replays import audit, record
from twentyone.replays.analysis import audits
from twentyone.replays.format import records


@frozen
class March(Rules):
    name = "march"
    steps: int

    @property
    def moves(self):
        return {"step": None}

    def initial(self):
        return 0

    def turn(self, state):
        return ToMove(0, ["step"]) if state < self.steps else Over([1])

    def evolve(self, state, event):
        return state + 1


def test_batches_give_the_log_that_whole_chunks_give(kernels, monkeypatch):
    for module in (records, audits):
        monkeypatch.setattr(module, "MAX_CHUNK_BYTES", 3000)
    options = {"seed": 1, "first_round": 8000, "seats": [9, "random"]}
    whole = record("whole.t21", Pig(goal=20), 1000, **options)
    monkeypatch.setattr("twentyone.replays.writing.recording.batch_rounds", lambda *_: 64)
    batched = record("batched.t21", Pig(goal=20), 1000, **options)
    assert (batched.digest, batched.cell()) == (whole.digest, whole.cell())
    assert audit("batched.t21")


def peak_megabytes(job):
    job(100)  # the graph and the kernels are not what is measured
    tracemalloc.start()
    try:
        job(8192)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.slow
def test_recording_holds_less_than_its_rounds_in_memory(kernels):
    """The rounds take 312 MB, and share one span of chunks."""
    options = {"compress": True, "force": True, "workers": 2}
    assert peak_megabytes(lambda n: record("run.t21", March(40_000), n, **options)) < 200


@pytest.mark.slow
def test_a_question_holds_less_than_its_rounds_in_memory(kernels):
    assert peak_megabytes(lambda n: simulate(March(40_000), n, by="winner", workers=2)) < 200


def test_a_count_of_long_rounds_comes_back_often(kernels):
    """Ctrl-C waits for the tasks that are under way."""
    tasks = []
    simulate(March(10_000), 3000, progress=tasks.append)
    assert sum(tasks) == 3000 and max(tasks) * 10_000 < 10_000_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "job",
    [simulate, lambda *run: simulate(*run, by="winner"), lambda *run: record("run.t21", *run)],
    ids=["count", "question", "record"],
)
def test_a_kernel_names_the_state_of_a_round_that_is_too_long(job, kernels):
    with pytest.raises(GameError, match=r"in round 1, .* state 100000: .* limit of 100,000 events"):
        job(March(100_005), 200)
