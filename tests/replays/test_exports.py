import json
from pathlib import Path

import duckdb
import pytest
from odd_games import Pig

from twentyone.engine import Dice, Solitaire
from twentyone.replays import LogError, export, open_log, play, record, stats


@pytest.mark.parametrize("game", [Dice(dice=3), Solitaire(18), Pig()], ids=repr)
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_an_export_reads_back_with_the_counts_of_stats(game, suffix):
    record("run.t21", game, 20_000, seed=1, first_round=60_000)
    log = open_log("run.t21", type(game))
    cell = stats(log).cell()
    outcomes = {"win": cell.wins, "tie": cell.ties, "loss": cell.losses}
    outcomes = {name: count for name, count in outcomes.items() if count}

    def query(text):
        return duckdb.sql(text).fetchall()

    rounds, events = f"'rounds.{suffix}'", f"'events.{suffix}'"
    assert export(log, f"rounds.{suffix}", per="round").rows == 20_000
    assert query(f"select min(round), count(distinct round) from {rounds}") == [(60_000, 20_000)]
    assert dict(query(f"select outcome, count(*) from {rounds} group by 1")) == outcomes
    export(log, f"events.{suffix}")
    assert (
        dict(query(f"select outcome, count(*) from {events} where type = 'settled' group by 1"))
        == outcomes
    )
    assert query(f"select count(distinct round) from {events} where type = 'settled'") == [
        (20_000,)
    ]
    for seat in game.seats:
        total = f"if({seat}_bust, 'bust', {seat}_total::text)"
        totals = query(
            f"select {total}, count(*) from {rounds} where {seat}_total is not null group by 1"
        )
        assert dict(totals) == {str(total): count for total, count in cell.totals[seat].items()}
        draws = (
            f"select count(*) from {events} where seat = '{seat}' and type in ('rolled', 'dealt')"
        )
        assert (
            query(f"select sum({seat}_draws) from {rounds}")
            == query(draws)
            == [(cell.draws[seat],)]
        )


def test_event_rows_are_those_of_replay(cli):
    cli("simulate dice --dice 2 --rounds 50 --out run.t21 --seed 1")
    cli("export run.t21 --round 20-30 --out events.jsonl")
    rows = map(json.loads, Path("events.jsonl").read_text().splitlines())
    rounds = map(json.loads, cli("replay run.t21 --round 20-30 --json").out.splitlines())
    assert [{k: v for k, v in row.items() if v is not None} for row in rows] == [
        {"round": each["round"], **event} for each in rounds for event in each["events"]
    ]


def test_a_corrupt_log_leaves_no_export_and_spares_the_old_one(small_chunks):
    record("run.t21", Dice(), 40, seed=1)
    data = Path("run.t21").read_bytes()
    Path("run.t21").write_bytes(data[:-500] + data[-499:])
    Path("old.csv").write_text("precious")
    with pytest.raises(LogError):
        export("run.t21", "old.csv", force=True)
    assert sorted(path.name for path in Path().iterdir()) == ["old.csv", "run.t21"]
    assert Path("old.csv").read_text() == "precious"


def test_a_live_log_exports_to_as_few_row_groups_as_a_simulated_one():
    with play("live.t21", Solitaire(17), seed=1) as live:
        for _ in range(50):
            live.play_round()
    record("run.t21", Solitaire(17), 50, seed=1)
    for name in ("live", "run"):
        export(f"{name}.t21", f"{name}.parquet")
    assert Path("live.parquet").read_bytes() == Path("run.parquet").read_bytes()
