"""Games and policies that users write."""

import random
from fractions import Fraction
from pathlib import Path

import pytest
from attrs import evolve, frozen
from odd_games import ROOT, Leapfrog, Pig

from twentyone.engine import (
    BUST,
    CardDeck,
    Dice,
    Die,
    GameError,
    LimitError,
    Move,
    Solitaire,
    Turn,
    UsageError,
    simulate,
    solve,
)
from twentyone.engine.backends.draw_or_hold.solver import positions
from twentyone.engine.backends.draw_or_hold.solver.solver import GameSolver
from twentyone.events import Held, Rolled, Seat
from twentyone.replays import audit, check_game, record, review, stats

GAMES = [
    Dice(),
    Dice(dice=2),
    Solitaire(17),
    Solitaire(21, 8),
    Pig(),
    Leapfrog(),
    Leapfrog(cards=True),
]


WHAT_IF = "a what-if's recorded rule equals the run"
CLAIMS = [
    "the reducers are pure",
    "the kernel's events equal the reducers'",
    "a settled state has no turn",
    "recording changes no count",
    "folding the log equals folding the run",
    "the log passes its audit",
    "a sweep's cell equals the run",
    WHAT_IF,
    "the simulation agrees with the solver",
    "a live game passes its audit",
    "its review adds up",
]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES, ids=repr)
def test_every_game_passes_the_conformance_suite(game):
    skipped = {}
    passed = check_game(game, on_skip=skipped.__setitem__)
    assert list(skipped) == [WHAT_IF] * isinstance(game, Leapfrog)
    assert passed == [claim for claim in CLAIMS if claim not in skipped]


def test_the_suite_says_what_it_could_not_check(cli):
    with pytest.warns(UserWarning, match="not checked: that a what-if"):
        check_game(Leapfrog())
    assert (
        f"not checked: {WHAT_IF}, since" in cli(f"check {ROOT}/tests/odd_games.py:Leapfrog").words
    )


def test_the_suite_sees_a_solver_that_is_off_by_less_than_a_casinos_edge(monkeypatch):
    real = GameSolver.odds

    def skewed(*question):
        odds = real(*question)
        player, *others = odds.seats
        player = evolve(player, win=player.win + Fraction(2, 1000), payoff=player.payoff + 0.002)
        return evolve(odds, seats=(player, *others))

    monkeypatch.setattr(GameSolver, "odds", skewed)
    with pytest.raises(GameError, match="agrees with the solver"):
        check_game(Dice())


def test_pig_matches_its_published_totals():
    # Todd Neller, Nifty Assignments 2010: one turn, holding on 20.
    known = {
        BUST: 0.624541,
        20: 0.099713,
        21: 0.094991,
        22: 0.074189,
        23: 0.054196,
        24: 0.035198,
        25: 0.017173,
    }
    totals = solve(Pig(), player=20, dealer=20).cell().totals
    assert totals["player"] == totals["dealer"] == pytest.approx(known, abs=1e-6)


@frozen
class Raises(Leapfrog):
    def evolve(self, state, event):
        return Leapfrog.evolve(self, state, event) if state.player != 3 else 1 / 0


@frozen
class Unhashable(Leapfrog):
    def evolve(self, state, event):
        return evolve(Leapfrog.evolve(self, state, event), player=[])

    def total(self, state, seat):
        return 0


@frozen
class Circles(Leapfrog):
    def evolve(self, state, event):
        stays = isinstance(event, Rolled) and event.faces == (4,)
        return state if stays else Leapfrog.evolve(self, state, event)


@frozen
class Grows(Leapfrog):
    def turn(self, state):
        return Turn(state.seat, can_hold=False)


@frozen
class NeverSettles(Leapfrog):
    def decide(self, state, command):
        return Leapfrog.decide(self, state, command)[:1]


@frozen
class Misreports(Leapfrog):
    def decide(self, state, command):
        return [Held(command.seat)]


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (Raises, r"state Race\(player=3.*ZeroDivisionError"),
        (Unhashable, r"state Race\(player=\[\].*cannot be hashed"),
        (Circles, r"may never end: the state Race\(.*can come back"),
        (Grows, r"25,000 states or endings\. It reaches states such as Race\("),
        (NeverSettles, r"state Race\(.*not settled"),
        (Misreports, r"state Race\(.*decide must answer Roll"),
    ],
)
def test_a_broken_game_is_refused_with_the_state_and_the_cause(kind, message):
    with pytest.raises((GameError, LimitError), match=message):
        simulate(kind(), 10)


def test_the_suite_catches_a_reducer_that_is_not_pure():
    seen = set()

    @frozen
    class Forgetful(Leapfrog):
        def evolve(self, state, event):
            again = (state, event) in seen and event == Rolled("player", (4,))
            seen.add((state, event))
            return Leapfrog.evolve(self, state, Rolled("player", (1,)) if again else event)

    with pytest.raises(GameError, match="pure"):
        check_game(Forgetful())


def test_a_policy_is_logged_as_data_so_an_audit_needs_none_of_its_code():
    def eighteen(state):
        return Move.HOLD if state.player >= 18 else Move.DRAW

    own = record("own.t21", Dice(), 2000, player=eighteen, seed=1).cell()
    assert evolve(own, policies=(18, 17)) == simulate(Dice(), 2000, player=18, seed=1).cell()
    assert audit("own.t21") and stats("own.t21").cell("eighteen") == own


@pytest.mark.parametrize("policy", [lambda state: state.nothing, lambda state: True])
def test_a_broken_policy_is_refused_with_the_state(policy):
    with pytest.raises(GameError, match=r"policy <lambda> fails in the state DiceState\(player=1"):
        simulate(Dice(), 10, player=policy)


@frozen
class Falling(Solitaire):
    """A lower bound means more cards here, not fewer."""

    name = "falling"

    def turn(self, state):
        return Solitaire(22 - self.lower_bound).turn(state)


@frozen
class MoreDecks(Solitaire):
    name = "more-decks"

    @property
    def source(self):
        return CardDeck(min(8, self.lower_bound))


@pytest.mark.parametrize(
    ("game", "cause"),
    [
        (Leapfrog(), "draw after a stop"),
        (Falling(5), "does not hold"),
        (MoreDecks(5), "what is drawn"),
    ],
)
def test_what_if_is_refused_where_the_recorded_draws_do_not_decide_it(game, cause):
    record("run.t21", game, 200, seed=1)
    with pytest.raises(UsageError, match=cause):
        stats("run.t21", what_if=True, game=type(game))


def test_a_variant_of_a_built_in_game_is_not_logged_under_its_name():
    @frozen
    class House(Dice):
        pass

    with pytest.raises(GameError, match="name of its own"):
        record("run.t21", House(), 1)


@frozen
class Marathon(Leapfrog):
    """One seat, with a choice after each of up to 250 tosses."""

    seats, source, thresholds = (Seat.PLAYER,), Die(2), range(251)

    @property
    def default_policies(self):
        return {Seat.PLAYER: 250}

    def turn(self, state):
        return state.seat and Turn(Seat.PLAYER, can_draw=state.player < 250)

    def evolve(self, state, event):
        return evolve(
            Leapfrog.evolve(self, state, event), player=state.player + isinstance(event, Rolled)
        )


def test_the_longest_round_can_be_reviewed():
    record("run.t21", Marathon(), 2, seed=1)
    assert review("run.t21", game=Marathon).choices == 500


def test_odds_survive_where_best_play_has_too_many_positions(monkeypatch):
    monkeypatch.setattr(positions, "MAX_POSITIONS", 20)
    positions.positions_of.cache_clear()
    table = solve(Leapfrog(cards=True), player=1, dealer=1)
    assert (
        table.best_moves is None
        and table.cell() == simulate(Leapfrog(cards=True), 1, player=1, dealer=1).cell().exact
    )


def test_a_remark_that_raises_is_the_games_fault(cli):
    Path("loud.py").write_text(
        "import attrs, twentyone.engine as engine\n@attrs.frozen\nclass Loud(engine.Dice):\n"
        "    def remark(self, before, after): return 1 / 0\n"
        "@attrs.frozen\nclass Typo(engine.Dice):\n    swept = 'taget'\n"
    )
    assert "ZeroDivisionError" in cli("simulate loud.py:Loud --rounds 1 --show").err
    assert "'taget' is not a field" in cli("sweep loud.py:Typo").err


@pytest.mark.parametrize("unsure", [range(22), [17]], ids=["everywhere", "on one total"])
def test_a_policy_that_tosses_a_coin_is_refused(unsure):
    coin = random.Random(1)

    def tosses(state):
        return "hold" if state.player in unsure and coin.random() < 0.5 else "draw"

    with pytest.raises(GameError, match=r"both draws and holds in the state DiceState\(player="):
        simulate(Dice(), 10, player=tosses)
