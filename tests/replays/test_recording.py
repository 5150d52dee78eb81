from pathlib import Path

import pytest
from forge import Forgery

from twentyone.cli.views.captions import UNPAIRED_NOTE
from twentyone.engine import Dice, LimitError, Move, Solitaire, UsageError, play_round, sweep
from twentyone.events import Busted
from twentyone.replays import audit, info, open_log, play, record, record_sweep, stats
from twentyone.replays.format import records as index


def test_workers_and_compression_do_not_change_the_digest():
    runs = [record(f"{n}.t21", Dice(), 300_000, player=18, seed=1, workers=n) for n in (1, 2, 7)]
    runs.append(record("zstd.t21", Dice(), 300_000, player=18, seed=1, compress=True))
    assert all(run == runs[0] for run in runs)
    assert Path("1.t21").read_bytes() == Path("7.t21").read_bytes()
    assert Path("1.t21").stat().st_size <= 14 * 300_000
    assert Path("zstd.t21").stat().st_size <= 7 * 300_000
    assert audit("zstd.t21", digest=runs[0].digest)


def test_a_short_run_is_a_prefix_of_a_long_one_and_a_round_depends_on_no_other():
    record("short.t21", Solitaire(19), 100, seed=5)
    record("long.t21", Solitaire(19), 70_000, seed=5)
    record("slice.t21", Solitaire(19), 20, seed=5, first_round=65_530)
    long = open_log("long.t21")
    assert list(open_log("short.t21")) == list(long.rounds(range(1, 101)))
    assert list(open_log("slice.t21")) == list(long.rounds(range(65_530, 65_550)))
    assert long[-1] == play_round(Solitaire(19), 70_000, seed=5)


def test_live_play_draws_the_same_dice_as_a_simulation():
    with play("live.t21", Dice(dice=2), seed=6) as live:
        for _ in range(30):
            live.play_round(lambda state: Move.HOLD if state.player >= 16 else Move.DRAW)
    record("run.t21", Dice(dice=2), 30, player=16, seed=6)
    assert list(open_log("live.t21")) == list(open_log("run.t21"))
    assert audit("live.t21", digest=live.digest)


def test_the_format_page_is_enough_to_write_the_same_bytes(small_chunks):
    record("run.t21", Dice(dice=3), 30, seed=1)
    assert Path(Forgery.of("run.t21").write()).read_bytes() == Path("run.t21").read_bytes()


def test_a_sparse_index_stays_bounded_and_finds_every_round(small_chunks, monkeypatch):
    monkeypatch.setattr(index, "MAX_ENTRIES", 4)
    record("run.t21", Dice(), 150, seed=1)
    log = open_log("run.t21")
    assert [entry.round for entry in log.file.reader.extent.entries] == [1, 65, 129]
    assert [log[n] for n in range(1, 151)] == list(log) and audit(log)


def test_a_round_is_read_without_the_chunks_before_it():
    record("run.t21", Dice(), 140_000, seed=1)
    with Path("run.t21").open("r+b") as file:
        file.seek(2000)
        file.write(bytes(1_000_000))
    assert open_log("run.t21")[140_000] == play_round(Dice(), 140_000, seed=1)
    assert audit("run.t21").status == "corrupt"


def test_a_log_folds_with_a_reducer_of_your_own():
    cell = record("run.t21", Solitaire(20), 500, seed=1).cell()
    assert (
        open_log("run.t21").fold(lambda n, event: n + isinstance(event, Busted), 0) == cell.losses
    )
    assert (info("run.t21").rounds, info("run.t21").complete) == (500, True)


def test_a_sweeps_logs_fold_to_its_cells(cli):
    rules, sizes = {"player": [17, 18], "dealer": range(17, 20), "seed": 4}, []
    swept = record_sweep("logs", Dice(), 20_000, on_estimate=sizes.append, **rules)
    assert swept == sweep(Dice(), 20_000, **rules)
    assert sizes == [pytest.approx(sum(p.stat().st_size for p in Path("logs").iterdir()), rel=0.02)]
    folded = stats("logs")
    assert folded.cells == swept.cells
    assert swept.verdict.paired and not folded.verdict.paired
    assert UNPAIRED_NOTE in cli("stats logs --full").words
    with pytest.raises(UsageError, match="already exists"):
        record_sweep("logs", Dice(), 10, **rules)
    longer = record_sweep("logs", Dice(), 21_000, resume=True, **(rules | {"seed": None}))
    assert stats("logs").cells == longer.cells == sweep(Dice(), 21_000, **rules).cells


def test_a_sweep_that_has_no_room_writes_nothing():
    with pytest.raises(LimitError, match=r"need about .* PB"):
        record_sweep("logs", Dice(), 10**15, player=18)
    assert not Path("logs").exists()


def test_a_log_reverses_and_takes_only_ranges_of_its_own_rounds():
    record("run.t21", Dice(), 3, seed=1)
    log = open_log("run.t21")
    assert [each.number for each in reversed(log)] == [3, 2, 1]
    with pytest.raises(IndexError, match="no round 4"):
        log[4]
    with pytest.raises(UsageError, match="such as range"):
        audit(log, 3)


def test_a_fold_takes_a_part_of_the_log_and_tells_its_progress():
    record("run.t21", Dice(), 50, seed=1)
    log, done = open_log("run.t21"), []
    events = log.fold(lambda seen, e: [*seen, e], [], rounds=range(7, 10), progress=done.append)
    assert (events, sum(done)) == ([*log[7].events, *log[8].events, *log[9].events], 3)
