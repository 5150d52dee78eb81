"""Games whose payoffs differ hugely or whose loops are seldom left, against known answers."""

from fractions import Fraction

import pytest
from attrs import frozen
from forge import Forgery
from pytest import approx
from rules_games import Oracle, payoffs, table_game

from twentyone.engine import LimitError, Over, Pig, Rules, ToMove, UsageError, advise
from twentyone.engine.backends.any_rules import node_values
from twentyone.replays import open_log, record


def pick_one(**paid):
    table = {"start": (0, {move: move for move in paid})}
    return table_game(table | {move: Over([amount]) for move, amount in paid.items()})


def best_opening(game):
    return advise(game, state=game.initial()).states[0].best


@pytest.mark.parametrize(
    "paid",
    [
        {"small": 1, "big": 2, "forfeit": -(10**15)},
        {"small": 10**12 + 1, "big": 10**12 + 2},
        {"small": Fraction(1, 10**30), "big": Fraction(2, 10**30), "forfeit": -1},
    ],
)
def test_the_size_of_a_payoff_hides_no_better_move(paid):
    assert best_opening(pick_one(**paid)) == "big"


def test_a_ticket_with_a_huge_prize_and_a_small_edge_is_bought():
    table = {
        "start": (0, {"pass": "passed", "buy": {"no": "lost", "yes": "won"}}),
        "passed": Over([0]),
        "lost": Over([-1]),
        "won": Over([10**9 - 1]),
    }
    game = table_game(table, moves={"pass": None, "buy": {"no": 999_499_999, "yes": 1}})
    assert payoffs(game, "optimal") == approx([10**9 / 999_500_000 - 1], abs=1e-12)


@pytest.mark.parametrize("prize", [Fraction(1, 10**9), 1, 10**9])
def test_moves_that_are_tied_but_for_rounding_keep_their_order(prize):
    roll = {face: ("won" if face < 3 else "lost") for face in range(10)}
    leads = {"roll": roll, "take": "sure"}
    ends = {"won": Over([prize]), "lost": Over([0]), "sure": Over([Fraction(3, 10) * prize])}
    for order in (["roll", "take"], ["take", "roll"]):
        game = table_game({"start": (0, {move: leads[move] for move in order})} | ends)
        assert best_opening(game) == order[0]


@pytest.mark.parametrize("again", ["start", "rest"])
@pytest.mark.parametrize("odds", [20_000, 10**9])
def test_a_small_gain_adds_up_in_a_loop(again, odds):
    table = {
        "start": (0, {move: {"again": again, "out": move} for move in "ab"} | {"c": "c"}),
        "rest": (0, {"c": "start"}),
        "a": Over([1]),
        "b": Over([1 + Fraction(1, 10**8)]),
        "c": Over([0]),
    }
    game = table_game(table, moves={move: {"again": odds, "out": 1} for move in "ab"} | {"c": None})
    assert payoffs(game, "optimal") == approx([1 + 1e-8], abs=1e-12)
    assert best_opening(game) == "b"


@frozen
class Ruin(Rules):
    """The gambler's ruin, which pays the money that was won."""

    name = "ruin"
    goal: int
    start: int
    wins: int = 1
    losses: int = 1
    stakes: int = 1

    @property
    def moves(self):
        return {stake + 1: {1: self.wins, -1: self.losses} for stake in range(self.stakes)}

    def initial(self):
        return self.start

    def turn(self, money):
        stakes = [stake for stake in self.moves if stake <= min(money, self.goal - money)]
        return ToMove(0, stakes) if stakes else Over([money - self.start])

    def evolve(self, money, event):
        return money + event.move * event.drawn


@pytest.mark.parametrize("goal", [200, 1000, pytest.param(100_000, marks=pytest.mark.slow)])
def test_a_fair_gambler_gains_nothing(goal):
    assert payoffs(Ruin(goal, goal * 3 // 10), "optimal") == approx([0], abs=1e-9)


def test_a_gambler_with_an_edge_does_best_by_the_smallest_stake():
    """Timid play is known to be best, and its chance has a closed form."""
    ratio = Fraction(500, 501)
    chance = (1 - ratio**90) / (1 - ratio**300)
    game = Ruin(300, 90, wins=501, losses=500, stakes=3)
    assert payoffs(game, "optimal") == approx([300 * chance - 90], abs=1e-9)


def patience(need, moves):
    """Stopping pays a half. So many ones in a row, on a die of 100 sides, pay 1."""
    table = {}
    for ones in range(need):
        leads = {"stop": "stopped", "idle": ones, "slip": 0, "roll": {"one": ones + 1, "other": 0}}
        table[ones] = 0, {move: leads[move] for move in moves[ones > 0]}
    table |= {"stopped": Over([Fraction(1, 2)]), need: Over([1])}
    drawn = dict.fromkeys(["stop", "idle", "slip"]) | {"roll": {"one": 1, "other": 99}}
    return table_game(table, moves=drawn)


@pytest.mark.parametrize("need", [3, 7, 20])
@pytest.mark.parametrize(
    "moves",
    [
        (["stop", "roll"], ["roll"]),
        (["stop", "roll"], ["stop", "roll"]),
        (["idle", "stop", "roll"], ["slip", "stop", "roll", "idle"]),
    ],
    ids=["stop first", "stop at any time", "dawdle"],
)
def test_patience_wins_in_the_end(need, moves):
    assert payoffs(patience(need, moves), "optimal") == approx([1], abs=1e-9)


def test_a_slow_gain_that_a_slow_loss_hides_is_refused():
    """One road is worth 6, but floats see all three moves as worth 5."""
    table = {"start": (0, {"stop": "stopped", 0: (0, 0), 6: (6, 0)}), "stopped": Over([5])}
    for road in (0, 6):
        for ones in range(12):
            table[road, ones] = 0, {"roll": {"one": (road, ones + 1), "other": "start"}}
        table[road, 12] = Over([road])
    moves = dict.fromkeys(["stop", 0, 6]) | {"roll": {"one": 1, "other": 99}}
    with pytest.raises(LimitError, match="do not settle"):
        payoffs(table_game(table, moves=moves), "optimal")


def test_a_chance_too_small_for_floats_is_refused():
    table = {n: (0, {"flip": {"heads": n + 1, "tails": 0}}) for n in range(40)}
    table[39] = (0, {"flip": {"heads": "won", "tails": "back"}})
    table |= {"back": (0, {"flip": {"heads": "lost", "tails": 0}})}
    game = table_game(
        table | {"won": Over([1]), "lost": Over([0])}, moves={"flip": {"heads": 1, "tails": 2**31}}
    )
    with pytest.raises(LimitError, match="do not settle"):
        payoffs(game, "random")


def test_iteration_hands_back_to_python_in_the_middle_of_a_long_job(monkeypatch):
    iterate, calls = node_values.iterate, []

    def interrupted(*arguments):
        if calls:
            raise KeyboardInterrupt
        calls.append(iterate(*arguments))
        return calls[0]

    monkeypatch.setattr(node_values, "iterate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        payoffs(Ruin(3001, 900), "random")
    ((_, sweeps, _, has_given_up),) = calls
    assert sweeps > 0 and not has_given_up


def test_advice_leaves_out_states_that_another_seats_function_never_leads_to():
    table = {
        "start": (1, {"left": "left", "right": "right"}),
        "left": (0, {"a": "lost", "b": "drawn"}),
        "right": (0, {"a": "drawn", "b": "won"}),
        "lost": Over([-1, 1]),
        "drawn": Over([0, 0]),
        "won": Over([1, -1]),
    }
    game, seats = table_game(table, players=2), ["optimal", lambda state: "left"]
    assert [each.values for each in advise(game, seats=seats).states] == [{"a": -1, "b": 0}]
    with pytest.raises(UsageError, match="never reaches"):
        advise(game, seats=seats, state="right")
    record("run.t21", game, 1, seats=seats)
    assert Forgery.of("run.t21").tables["optimal"] == "10"  # as every release has written it


def test_the_second_seat_also_leaves_a_loop_that_it_alone_could_keep_up():
    table = {
        "start": (0, {"go": "hall", "quit": "drawn"}),
        "hall": (1, {"wait": "hall", "leave": "won"}),
    }
    game = table_game(table | {"won": Over([1, -1]), "drawn": Over([0, 0])}, players=2)
    assert payoffs(game, "optimal", "optimal") == [1, -1]


def losses_of(game, seats, tables=None):
    record("run.t21", game, 5, seats=seats, seed=1, force=True)
    forgery = Forgery.of("run.t21")
    if tables:
        forgery.tables["optimal"] = tables(forgery.tables["optimal"])
    return open_log(forgery.write(), game).match.solver.table_losses()


def test_a_sound_table_loses_nothing():
    assert losses_of(Pig(goal=8), ["optimal", "optimal"]) == {0: 0.0, 1: 0.0}
    assert losses_of(Pig(goal=8), [4, "random"]) == {}
    assert losses_of(pick_one(a=2, b=2), ["optimal"], lambda _: "1") == {0: 0.0}


def test_a_bad_table_loses_what_it_gives_away():
    game = pick_one(small=1, big=2, forfeit=-(10**12))
    assert losses_of(game, ["optimal"], lambda _: "0") == {0: 1.0}


def test_only_the_seat_with_the_bad_table_is_blamed():
    def second_always_holds(tables):
        first, second = tables.split()
        return f"{first} {'1' * len(second)}"

    game = Pig(goal=8)
    best, timid = (Oracle(game, ["optimal", second]).opening[1] for second in ("optimal", 1))
    losses = losses_of(game, ["optimal", "optimal"], second_always_holds)
    assert losses == {0: 0.0, 1: approx(best - timid, abs=1e-9)}


def test_a_table_cannot_be_judged_without_the_code_of_another_seat():
    with pytest.raises(LimitError, match="need the code"):
        losses_of(Pig(goal=8), ["optimal", lambda state: "roll"])
