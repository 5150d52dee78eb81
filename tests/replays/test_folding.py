import shutil
from itertools import product

import pytest
from attrs import evolve
from odd_games import Pig

from twentyone.engine import Dice, Move, Player, Solitaire, UsageError, simulate, sweep
from twentyone.replays import play, record, stats


def play_some(path, name, rounds, hold_on=17, **options):
    with play(path, Dice(), name=name, **options) as live:
        for _ in range(rounds):
            live.play_round(lambda state: Move.HOLD if state.player >= hold_on else Move.DRAW)


def test_slices_of_one_run_add_up():
    record("a.t21", Dice(), 700, seed=1)
    record("b.t21", Dice(), 300, seed=1, first_round=701)
    assert stats("b.t21", "a.t21").cells == simulate(Dice(), 1000, seed=1).cells
    both = stats("a.t21", "b.t21", what_if=True)
    assert both.verdict == sweep(Dice(), 1000, player=17, dealer=range(1, 18), seed=1).verdict


def test_a_range_counts_only_its_rounds():
    record("run.t21", Dice(), 140_000, seed=1)
    part = simulate(Dice(), 70_000, seed=1, first_round=65_000)
    assert stats("run.t21", rounds=range(65_000, 135_000)).cells == part.cells


@pytest.mark.parametrize(
    ("other", "what_if", "cause"),
    [
        ({"first_round": 100}, False, "both give round 100"),
        ({"dealer": 16}, True, "counted twice"),
        ({"game": Dice(ties="dealer")}, False, r"different rules \(ties push and dealer\)"),
        ({"game": Solitaire(17)}, False, r"different rules \(game dice and solitaire\)"),
        ({"dealer": "chase"}, True, "has the dealer chase"),
    ],
)
def test_logs_that_cannot_be_counted_together_are_refused(other, what_if, cause):
    record("a.t21", Dice(), 100, seed=1)
    record("b.t21", **({"game": Dice(), "rounds": 100, "seed": 1} | other))
    with pytest.raises(UsageError, match=cause):
        stats("a.t21", "b.t21", what_if=what_if)


def test_a_classs_live_games_pool_with_a_cell_for_each_name():
    play_some("1.t21", "Ada", 5, seed=1)
    play_some("2.t21", "Ben", 4, seed=1)
    play_some("3.t21", "Ada", 3, seed=2)
    cells = stats(".").cells
    assert [(c.player, c.name, c.rounds, c.exact) for c in cells] == [
        ("human", "Ada", 8, None),
        ("human", "Ben", 4, None),
    ]
    shutil.copy("1.t21", "copy.t21")
    with pytest.raises(UsageError, match="counted twice"):
        stats("1.t21", "copy.t21")
    with pytest.raises(UsageError, match="given twice"):
        stats("1.t21", "./1.t21")


@pytest.mark.parametrize(("game", "top"), [(Dice(), 21), (Dice(dice=2), 19), (Pig(20), 20)])
def test_one_log_answers_for_every_lower_dealer_threshold(game, top):
    record("run.t21", game, 70_000, player=18, dealer=top, seed=2)
    judged = stats("run.t21", what_if=True, game=type(game))
    swept = sweep(game, 70_000, player=18, dealer=range(1, top + 1), seed=2)
    assert (judged.cells, judged.verdict) == (swept.cells, swept.verdict)


def test_one_solitaire_log_answers_for_every_lower_bound():
    record("run.t21", Solitaire(21), 5000, seed=2)
    assert stats("run.t21", what_if=True).cells == sweep(Solitaire, 5000, seed=2).cells


def test_a_what_if_keeps_a_humans_recorded_moves():
    play_some("live.t21", None, 40, hold_on=15, dealer=20, seed=3)
    judged = [evolve(c, policies=(15, c.dealer)) for c in stats("live.t21", what_if=True).cells]
    assert judged == list(sweep(Dice(), 40, player=15, dealer=range(1, 21), seed=3).cells)


def test_a_what_if_keeps_an_optimal_player_to_the_recorded_dealer():
    record("run.t21", Dice(), 50_000, player="optimal", dealer=21, seed=1)
    for cell in stats("run.t21", what_if=True).cells:
        assert cell.player == "optimal against 21" and abs(cell.edge - cell.exact.edge) < 0.02


def test_rules_that_met_different_players_get_no_verdict():
    one = record("a.t21", Dice(), 100, player=18, dealer=5, seed=1).cell()
    other = record("b.t21", Dice(), 100, player=10, dealer=21, seed=1).cell()
    assert stats("a.t21", "b.t21").verdict is None
    with pytest.raises(UsageError, match="do not add up"):
        one + other


@pytest.mark.parametrize("dealers", [[17], [17, 21]])
def test_a_name_never_changes_a_verdict(dealers):
    def doubts(name):
        for player, dealer in product((15, 16, 21), dealers):
            seats = {"player": Player(player, name), "dealer": dealer}
            record(f"{player}-{dealer}.t21", Dice(2), 3000, seed=1, force=True, **seats)
        table = stats(".")
        lead = table.lead or table.verdict.reply
        assert lead.rivals
        rivals = [str(rival).removeprefix("Ada (").removesuffix(")") for rival in lead.rivals]
        return lead.cell.policies, rivals, lead.level, lead.rounds_to_settle

    assert doubts("Ada") == doubts(None)


def test_a_copy_of_an_unnamed_game_does_not_pool_even_if_the_game_went_on():
    play_some("1.t21", None, 5, seed=1)
    play_some("2.t21", None, 5, hold_on=12, seed=1)
    assert stats(".").cell().rounds == 10
    shutil.copy("1.t21", "copy.t21")
    for more in (0, 2):
        play_some("1.t21", None, more, resume=True)
        with pytest.raises(UsageError, match="counted twice"):
            stats(".")


def test_a_tables_rules_are_those_of_the_cells_that_it_shows():
    with play("a.t21", Solitaire(17)):
        pass
    record("b.t21", Solitaire(19), 10)
    assert stats(".").rules == {"lower_bound": 19, "decks": 1}
