"""Format 3 keeps each promise of the older formats."""

import csv
import json
from pathlib import Path

import msgpack
import polars
import pytest
from attrs import frozen
from forge import Forgery, pieces
from odd_games import PIG, ROOT
from odd_games import Pig as OldPig
from odd_rules import Farkle, Waiting, Wide, cautious, wavering
from test_docs import blocks

from twentyone.engine import Over, Pig, UsageError, simulate
from twentyone.engine.backends.any_rules import backend as engine
from twentyone.engine.play import seeded as choosing
from twentyone.engine.rules.policies import Chart
from twentyone.engine.run.seating import match_for
from twentyone.events.wire import event_data
from twentyone.replays import LogError, audit, export, open_log, play, record, recover, stats
from twentyone.replays.analysis import audits
from twentyone.replays.format import records

SMALL = Pig(12)


@pytest.fixture(params=["reducers", "kernels"])
def both_paths(request, monkeypatch):
    if request.param == "kernels":
        monkeypatch.setattr(engine, "EDGES_AN_EVENT", 10**6)
        monkeypatch.setattr(choosing, "PLAIN_ROUNDS", 0)


def format_page():
    page = {}
    exec("\n".join(blocks(ROOT / "docs/format.md", "python")), page)
    return page


@pytest.mark.parametrize("game", [Pig(30, 3), Wide(), Farkle(500)], ids=lambda game: game.name)
def test_the_format_pages_reader_yields_every_move_draw_and_payoff(game):
    record("run.t21", game, 40, seed=1)
    read = format_page()["read_rules_rounds"]("run.t21")
    for (moves, payoffs), played in zip(read, open_log("run.t21", type(game)), strict=True):
        *moved, ended = played.events
        shown = json.loads(json.dumps([event_data(event) for event in moved]))
        assert moves == [(each["seat"], each["move"], each["drawn"]) for each in shown]
        assert tuple(payoffs) == ended.payoffs


def test_the_format_pages_draws_are_the_products():
    seed, first, picks = 2**63 + 1, 2**32 - 3, format_page()["picker"]
    record("run.t21", Pig(50), 6, seats=[wavering, "random"], seed=seed, first_round=first)
    for played in open_log("run.t21"):
        dice, *seats = (picks(seed, played.number, stream) for stream in range(3))
        pots = [0, *(moment.state.pot for moment in played.moments)]
        for event, pot in zip(played.events[:-1], pots, strict=False):
            if pot:
                weights = [1, 1] if event.seat else [12, pot]
                assert event.move == ["roll", "hold"][seats[event.seat](weights)]
            assert event.drawn == ((dice([1] * 6) + 1,) if event.move == "roll" else None)


def test_the_header_is_one_that_the_last_release_can_unpack_and_call_newer():
    record("run.t21", Wide(), 1, seed=1)
    body = msgpack.unpackb(pieces("run.t21")[1])[-1]
    assert msgpack.unpackb(body, max_array_len=4096, max_map_len=64)["format"] == 3
    assert len(body) < 1000


def test_flipped_bytes_are_caught_and_cut_logs_resume_to_the_same_log(small_chunks):
    run = {"seats": ["optimal", "random"], "seed": 2}
    record("whole.t21", Pig(6), 20, **run)
    whole, opening = Path("whole.t21").read_bytes(), sum(map(len, pieces("whole.t21")[:3]))
    for place in range(14, len(whole), 13):
        Path("bad.t21").write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        assert audit("bad.t21").status == "corrupt"
        Path("cut.t21").write_bytes(whole[:place])
        assert audit("cut.t21").status == "unfinished"
        if place >= opening and place % 5 == 0:
            record("cut.t21", Pig(6), 20, resume=True)
            assert Path("cut.t21").read_bytes() == whole


# In Pig for two, the first seat's rolls of 1 to 6 have the codes 3, 6 and so on. Its hold is 21.
FORGERIES = {
    "another payoff": (lambda codes: [*codes[:-2], "2 0", 0], "illegal"),
    "another spelling": (lambda codes: [*codes[:-2], "2/2 0", 0], "illegal"),
    "another outcome": (lambda codes: [*codes[:-1], 1], "illegal"),
    "another seat": (lambda codes: [codes[0] + 1, *codes[1:]], "illegal"),
    "an early hold": (lambda codes: [6, 21, 4, 18, 18, "1 0", 0], "illegal"),
    "no such code": (lambda codes: [99, *codes], "illegal"),
    "a round without end": (lambda codes: [3, 4] * 50_001 + codes, "illegal"),
    "other rolls": (lambda codes: [3, 4, *codes], "seed-mismatch"),
}


@pytest.mark.parametrize(("change", "status"), FORGERIES.values(), ids=FORGERIES)
def test_a_forged_round_is_named(change, status, both_paths):
    record("run.t21", SMALL, 20, seats=[9, 9], seed=1)
    forgery = Forgery.of("run.t21")
    forgery.chunks[0][4][:] = change(forgery.chunks[0][4])
    found = audit(forgery.write())
    assert (found.status, found.first_bad_round, found.rounds) == (status, 5, 4)
    assert recover("forged.t21", "saved.t21").rounds == 4 and audit("saved.t21")
    if status == "illegal":
        with pytest.raises(LogError, match="round 5"):
            stats("forged.t21", by="moves")


@pytest.mark.parametrize("claimed", [["random", 9], [8, 9], [9, "random"]])
def test_the_audit_holds_each_seat_to_its_policy(claimed, both_paths):
    record("run.t21", SMALL, 40, seats=[9, 9], seed=1)
    forgery = Forgery.of("run.t21")
    forgery.header["seats"] = claimed
    assert audit(forgery.write()).status in ("illegal", "seed-mismatch")


def test_optimal_is_held_to_its_recorded_table(both_paths):
    record("run.t21", SMALL, 40, seats=[4, "optimal"], seed=1)
    assert (found := audit("run.t21")) and found.optimal_tables is None
    forgery = Forgery.of("run.t21")
    table = forgery.tables["optimal"]
    forgery.tables["optimal"] = "1" * len(table)
    assert audit(forgery.write()).status == "illegal"
    for wrong in (table[1:], "7" + table[1:], f"{table} {table}", ""):
        forgery.tables["optimal"] = wrong
        assert audit(forgery.write()).status == "corrupt"


def test_a_bad_optimal_table_is_named_and_the_log_stays_ok(cli):
    best = match_for(SMALL, seats=[4, "optimal"]).codec.best_moves()[0]
    record("run.t21", SMALL, 40, seats=[4, Chart("optimal", "1" * len(best))], seed=1)
    found = audit("run.t21")
    assert found and "seat 2 plays as optimal is not best play" in found.optimal_tables
    assert "is not best play" in cli("audit run.t21").words
    assert "best move" not in cli("stats run.t21").words


def test_a_function_is_unchecked_until_it_is_given_again(both_paths):
    record("run.t21", SMALL, 30, seats=["random", wavering], seed=1)
    assert (found := audit("run.t21")) and found.unchecked_seats == (2,)
    assert (found := audit("run.t21", seats=[None, wavering])) and not found.unchecked_seats

    def impostor(state):
        return "roll"

    with pytest.raises(UsageError, match=r"seat 2 of run\.t21 played by wavering, not impostor"):
        audit("run.t21", seats=[None, impostor])
    impostor.__name__ = "wavering"
    assert audit("run.t21", seats=[None, impostor]).status == "illegal"


def test_resuming_needs_the_same_seats_and_any_function(small_chunks):
    whole = record("whole.t21", SMALL, 30, seats=[cautious, 5], seed=1).digest
    record("run.t21", SMALL, 11, seats=[cautious, 5], seed=1)
    with pytest.raises(UsageError, match="no log holds a function"):
        record("run.t21", SMALL, 30, resume=True)
    with pytest.raises(UsageError, match="seat 2 on 5, not 6"):
        record("run.t21", SMALL, 30, seats=[cautious, 6], resume=True)
    assert record("run.t21", SMALL, 30, seats=[cautious], resume=True).digest == whole


def test_a_live_game_resumes_with_people_in_any_seats():
    def go_on(path, rounds, **options):
        with play(path, Pig(10, 3), **options) as live:
            for _ in range(rounds):
                live.play_round(cautious)
        return live.digest

    run = {"seats": ["random", "human", "human"], "seed": 1}
    go_on("parts.t21", 2, **run)
    assert go_on("parts.t21", 3, resume=True) == go_on("whole.t21", 5, **run)
    assert (found := audit("parts.t21")) and found.rounds == 5 and not found.unchecked_seats
    with pytest.raises(UsageError, match="no seat is left for a person"):
        go_on("none.t21", 1, seats=[20])


def test_a_chunk_ends_early_only_before_it_would_pass_the_limit(both_paths, monkeypatch):
    for module in (records, audits):
        monkeypatch.setattr(module, "MAX_CHUNK_BYTES", 2000)
    monkeypatch.setattr(records, "CHUNK_ROUNDS", 64)
    digest = record("run.t21", Waiting(), 150, seed=1).digest
    forgery = Forgery.of("run.t21")
    ends = [sum(map(len, forgery.chunks[:place])) for place in range(len(forgery.chunks))]
    assert {64, 128} < set(ends) and len(ends) > 5 and audit("run.t21", game=Waiting)
    assert audit("run.t21", range(50, 60), game=Waiting)
    record("parts.t21", Waiting(), 100, seed=1)
    assert record("parts.t21", Waiting(), 150, resume=True).digest == digest
    forgery.chunks[:1] = forgery.chunks[0][:1], forgery.chunks[0][1:]
    assert audit(forgery.write(), game=Waiting).status == "corrupt"


@frozen
class OwnPig(Pig):
    """It has the built-in game's name, and pays the winner two."""

    def turn(self, state):
        turn = super().turn(state)
        return Over([2 * each for each in turn.payoffs]) if isinstance(turn, Over) else turn


def test_a_users_own_pig_is_never_taken_for_the_built_in_one(cli):
    record("rules.t21", OwnPig(12), 5, seed=1)
    record("game.t21", OldPig(), 5, seed=1)
    for path, kind in (("rules.t21", OwnPig), ("game.t21", OldPig)):
        assert audit(path, game=kind)
        with pytest.raises(UsageError, match="not installed; give its file"):
            audit(path)
    record("built-in.t21", SMALL, 5, seed=1)
    assert "another game that is also called pig" in cli("audit built-in.t21 --game", PIG).err


def test_changed_code_is_noticed_where_the_recorded_rounds_do_not_show_it():
    @frozen
    class Changed(OwnPig):
        def turn(self, state):
            turn = super().turn(state)
            return turn._replace(moves=("roll",)) if state.pot == 2 and state.seat else turn

    record("run.t21", OwnPig(30), 1, seats=[9, 9], seed=1)
    with pytest.warns(UserWarning, match="seems to have changed"):
        assert stats("run.t21", game=Changed).cell().exact is None
    with pytest.raises(UsageError, match="seems to have changed"):
        record("run.t21", Changed(30), 2, resume=True)


def test_exports_hold_every_event_and_no_formula():
    record("run.t21", Wide(), 30, seed=1)
    log = open_log("run.t21", Wide)
    events = [{"round": each.number} | event_data(e) for each in log for e in each.events]
    for suffix in ("jsonl", "csv", "parquet"):
        assert export(log, f"rows.{suffix}").rows == len(events)
    lines = map(json.loads, Path("rows.jsonl").read_text().splitlines())
    for line, event in zip(lines, json.loads(json.dumps(events)), strict=True):
        assert line == dict.fromkeys(("seat", "move", "drawn", "payoffs")) | event
    rows = list(csv.DictReader(Path("rows.csv").read_text().splitlines()))
    assert {row["move"] for row in rows} == {"'=cut, 100%", "7", "far 1 2", "rest", ""}
    assert "'-x" in {row["drawn"] for row in rows}
    payoffs = [event["payoffs"] for event in events if "payoffs" in event]
    assert [json.loads(row["payoffs"]) for row in rows if row["payoffs"]] == payoffs
    assert polars.read_parquet("rows.parquet")["payoffs"].drop_nulls().to_list() == payoffs
    export(log, "rounds.parquet", per="round")
    assert polars.read_parquet("rounds.parquet")["payoff"].to_list() == [p[0] for p in payoffs]


def test_a_game_without_a_graph_records_audits_and_counts():
    game = Farkle(1000)
    run = record("run.t21", game, 30, seed=1).cell()
    log = open_log("run.t21", Farkle)
    assert audit(log) and stats(log).cell() == run == simulate(game, 30, seed=1).cell()
    long_ones = [each.number for each in log if len(each.events) > 21]
    assert [each.number for each in log.rounds(where="moves>20")] == long_ones
