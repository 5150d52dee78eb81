import json
from pathlib import Path

import duckdb
import polars
import pyarrow
import pytest
from odd_games import Pig
from pyarrow import parquet

from twentyone.engine import Dice, Solitaire
from twentyone.replays import LogError, export, open_log, play, record, stats


@pytest.mark.slow
@pytest.mark.parametrize("game", [Dice(dice=3), Solitaire(18), Pig()], ids=repr)
@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_an_export_reads_back_with_the_counts_of_stats(game, suffix):
    record("run.t21", game, 6_000, seed=1, first_round=62_000)
    log = open_log("run.t21", type(game))
    cell = stats(log).cell()
    outcomes = {"win": cell.wins, "tie": cell.ties, "loss": cell.losses}
    outcomes = {name: count for name, count in outcomes.items() if count}

    def query(text):
        return duckdb.sql(text).fetchall()

    rounds, events = f"'rounds.{suffix}'", f"'events.{suffix}'"
    assert export(log, f"rounds.{suffix}", per="round").rows == 6_000
    assert query(f"select min(round), count(distinct round) from {rounds}") == [(62_000, 6_000)]
    assert dict(query(f"select outcome, count(*) from {rounds} group by 1")) == outcomes
    export(log, f"events.{suffix}")
    assert (
        dict(query(f"select outcome, count(*) from {events} where type = 'settled' group by 1"))
        == outcomes
    )
    assert query(f"select count(distinct round) from {events} where type = 'settled'") == [(6_000,)]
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


@pytest.mark.slow
@pytest.mark.parametrize("per", ["event", "round"])
@pytest.mark.parametrize("where", [None, "player_draws>=4", "player_first=3", "player_draws>99"])
@pytest.mark.parametrize("game", [Dice(), Dice(dice=3), Solitaire(18)], ids=repr)
def test_three_readers_find_in_parquet_and_in_arrow_what_json_lines_hold(game, where, per):
    record("run.t21", game, 1500, seed=1, first_round=2**32 - 700)
    for suffix in ("jsonl", "parquet"):
        export("run.t21", f"rows.{suffix}", per=per, where=where)
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    stream = open_log("run.t21").to_arrow(per, where=where)
    assert parquet.read_table("rows.parquet").equals(pyarrow.table(stream))
    assert (
        polars.read_parquet("rows.parquet").to_dicts()
        == polars.DataFrame(stream).to_dicts()
        == rows
    )
    for source in ("'rows.parquet'", "stream", "stream"):
        assert duckdb.sql(f"from {source}").fetchall() == [tuple(row.values()) for row in rows]


def test_a_query_finds_a_round_among_many_row_groups():
    record("run.t21", Dice(), 200_000, seed=1)
    export("run.t21", "rows.parquet")
    written = parquet.read_metadata("rows.parquet")
    last_rounds = written.row_group(written.num_row_groups - 1).column(0)
    assert written.num_row_groups > 15 and last_rounds.statistics.max == 200_000
    assert "DELTA_BINARY_PACKED" in last_rounds.encodings
    faces = duckdb.sql(
        "select faces[1] from 'rows.parquet' where round = 190000 and type = 'rolled'"
    )
    events = open_log("run.t21")[190_000].events
    assert faces.fetchall() == [event.faces for event in events if hasattr(event, "faces")]
