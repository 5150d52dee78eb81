"""Graphs on disk. The limits are lowered, so that a small game counts as a large one."""

import os
import shutil
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from attrs import frozen
from odd_games import ROOT
from pytest import approx
from rules_games import Oracle, payoffs

from twentyone.engine import LimitError, Pig, advise, simulate
from twentyone.engine import inputs as python_files
from twentyone.engine.backends.any_rules import disk_cache, graphs, solutions
from twentyone.engine.backends.any_rules.referee import rules_referee_of
from twentyone.engine.games.registry import find_game
from twentyone.engine.run.seating import match_for

GAME, SEATS = Pig(goal=8), ("optimal", 4)
FOLDER = Path("cache/twentyone/graphs")
LADDER = """
import os
from attrs import frozen
from twentyone.engine import Over
from twentyone.engine import Rules
from twentyone.engine import ToMove
{imports}

@frozen
class Ladder(Rules):
    name = "ladder"
    moves = {{"climb": {{"up": 1, "off": 9}}}}

    def initial(self):
        return 0

    def turn(self, state):
        # Random play never gets to the top, so a fingerprint does not see the prize.
        return Over([{prize} * 10**12 * (state > 0)]) if state in (-1, 12) else ToMove(0, ["climb"])

    def evolve(self, state, event):
        return state + 1 if event.drawn == "up" else -1
"""


@pytest.fixture(autouse=True)
def explorations(monkeypatch, tmp_path):
    """Gains an entry whenever a game is explored."""
    seen, explore = [], graphs.explore

    def counted(referee, *more, **options):
        seen.append(referee.game)
        return explore(referee, *more, **options)

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(graphs, "SMALLEST_SAVED", 10)
    monkeypatch.setattr(graphs, "explore", counted)
    return seen


def in_a_new_run(game=GAME, seats=SEATS):
    graphs._recent.clear()
    solutions._solution.cache_clear()
    return payoffs(game, *seats)


def ladder(prize, imports=""):
    Path("ladder.py").write_text(LADDER.format(prize=prize, imports=imports))
    return find_game("ladder.py:Ladder")()


def test_a_graph_and_its_solution_are_used_again(explorations, monkeypatch):
    first = in_a_new_run()
    monkeypatch.delattr(solutions, "_solved")
    assert in_a_new_run() == first == approx(Oracle(GAME, SEATS).opening)
    assert len(explorations) == 1


def test_other_settings_and_policies_get_their_own_answers():
    for goal, seats in [(8, SEATS), (7, SEATS), (8, ("optimal", 5)), (8, ("optimal", "random"))]:
        game = Pig(goal=goal)
        assert in_a_new_run(game, seats) == approx(Oracle(game, seats).opening)
    assert in_a_new_run(GAME, ["optimal"] * 2) == approx(Oracle(GAME, ["optimal"] * 2).opening)


def test_functions_of_one_name_get_their_own_answers():
    for total, rival in [(3, 4), (6, 4), (3, "optimal"), (6, "optimal")]:
        seats = [lambda state, total=total: GAME.threshold(state, total), rival]
        assert in_a_new_run(GAME, seats) == approx(Oracle(GAME, seats).opening)


def test_a_changed_file_gets_its_own_answer():
    values = [in_a_new_run(ladder(prize), ["random"])[0] for prize in (1, 2)]
    assert values == approx([1, 2]) and not FOLDER.exists()


@pytest.mark.parametrize("imports", ["from prizes import PRIZE", "from prizes import *"])
def test_a_changed_constant_in_an_imported_file_is_noticed(imports, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(Path.cwd())
    for prize in (1, 2):
        Path("prizes.py").write_text(f"PRIZE = {prize}")
        sys.modules.pop("prizes", None)
        python_files._run_file.cache_clear()
        assert in_a_new_run(ladder("PRIZE", imports), ["random"]) == approx([prize])
    del sys.modules["prizes"]


def test_rules_that_change_without_their_source_are_noticed(monkeypatch):
    game = ladder('int(os.environ["PRIZE"])')
    for prize in (1, 2):
        monkeypatch.setenv("PRIZE", str(prize))
        assert in_a_new_run(game, ["optimal"]) == approx([prize])


def test_a_users_subclass_of_a_built_in_game_is_never_saved():
    @frozen
    class Local(Pig):
        pass

    assert in_a_new_run(Local(goal=8)) and not FOLDER.exists()


def test_a_graph_from_other_source_code_is_not_used(explorations, monkeypatch):
    first = in_a_new_run()
    monkeypatch.setattr(disk_cache, "code_digest", lambda: "another release")
    assert in_a_new_run() == first and len(explorations) == 2


def test_a_save_that_fails_leaves_nothing(monkeypatch):
    def fill_the_disk(path, **_):
        Path(path).write_bytes(b"half a graph")
        raise OSError("No space left")

    monkeypatch.setattr(np, "savez", fill_the_disk)
    assert in_a_new_run() == approx(Oracle(GAME, SEATS).opening) and not [*FOLDER.iterdir()]


def test_a_user_needs_no_home_folder(monkeypatch):
    def no_home(*_, **__):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr(disk_cache, "user_cache_path", no_home)
    assert in_a_new_run() == approx(Oracle(GAME, SEATS).opening)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes(byte ^ 1 for byte in data[middle:][:300]) + data[middle + 300 :]


@pytest.mark.parametrize("damage", [lambda _: b"", lambda data: data[:-200], flipped])
def test_a_damaged_file_is_made_again(explorations, damage):
    first = in_a_new_run()
    for path in FOLDER.iterdir():
        path.write_bytes(damage(path.read_bytes()))
    assert in_a_new_run() == in_a_new_run() == first and len(explorations) == 2


def test_the_folder_is_safe_to_delete_and_need_not_be_writable(explorations):
    first = in_a_new_run()
    shutil.rmtree(FOLDER)
    FOLDER.write_text("a file in its way")
    assert in_a_new_run() == first and len(explorations) == 2


def test_a_pickle_in_the_folder_is_never_run():
    class Planted:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    first = in_a_new_run()
    for path in FOLDER.iterdir():
        np.savez(path, targets=np.array([Planted()], object))
    assert in_a_new_run() == first and not Path("ran").exists()


def test_the_files_used_longest_ago_make_room(explorations, monkeypatch):
    def size():
        return sum(path.stat().st_size for path in FOLDER.iterdir())

    def use(total):
        for path in FOLDER.glob("*"):  # a clock may be too coarse to tell two uses apart
            os.utime(path, (0, path.stat().st_mtime - 10))
        in_a_new_run(GAME, [total, 4])

    use(8)
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 5 * size() // 2)
    for total in (9, 8, 10, 8):  # they are all past the goal, so their graphs are of one size
        use(total)
    assert len(explorations) == 3 and size() <= disk_cache.MOST_BYTES
    use(9)
    assert len(explorations) == 4


@pytest.mark.parametrize("limit", ["MAX_GRAPH_STATES", "MAX_GRAPH_EDGES"])
def test_a_game_that_is_too_big_is_refused(monkeypatch, kernels, limit):
    monkeypatch.setattr(graphs, limit, 100)
    with pytest.raises(LimitError, match="too big"):
        in_a_new_run(Pig(goal=30))
    with pytest.raises(LimitError, match="too big"):
        simulate(Pig(goal=30), 5, seats=SEATS)


def test_farkle_is_seen_to_be_too_big_without_exploring_it(caplog):
    farkle = find_game(f"{ROOT}/docs/examples/farkle.py:Farkle")()
    with caplog.at_level("INFO", "twentyone"), pytest.raises(LimitError, match="too big"):
        advise(farkle)
    assert "exploring" not in caplog.messages


def test_the_estimate_never_rules_out_a_graph_that_fits():
    game = Pig(goal=40)
    edges = len(graphs.graph_for(match_for(game, seats=["random"] * 2)).arrays.targets)
    estimate = partial(graphs._surely_has_more, rules_referee_of(game), lambda _, t: t.moves)
    for steps in graphs.SAMPLED_STEPS.values():
        assert not estimate(edges, steps) and estimate(edges // 20, steps)
    assert estimate(edges // 10, steps)


def test_giving_up_for_a_short_run_does_not_stop_a_later_solve():
    game = Pig(goal=9)
    graphs._recent.clear()
    with pytest.raises(LimitError):
        graphs.graph_for(match_for(game, seats=SEATS), most_edges=50)
    assert in_a_new_run(game) == approx(Oracle(game, SEATS).opening)


def test_thresholds_explore_only_the_states_that_they_reach():
    game = Pig(goal=20)
    states = graphs.graph_for(match_for(game, seats=[5, 5])).states()
    assert max(state.pot for state in states) == 4 + 6
    assert {banked for state in states for banked in state.banked} == {0, *range(5, 20)}
