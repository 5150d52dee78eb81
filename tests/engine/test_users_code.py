"""A user's code that is impure, exits, changes, or has states that look alike."""

import random
from pathlib import Path
from typing import NamedTuple

import pytest
from attrs import frozen

from twentyone.engine import Dice, Die, Game, GameError, Hold, Move, ToMove, Turn, simulate, solve
from twentyone.engine.backends.graph.explorer import explore, have_same_types
from twentyone.engine.backends.graph.referee import BaseReferee
from twentyone.engine.rules.moves import RoundEnd
from twentyone.events import Held, Rolled, Seat, Settled
from twentyone.replays import open_log, record, stats


class Low(NamedTuple):
    rolls: int


class High(NamedTuple):
    rolls: int


@frozen
class Coin(Game):
    """One toss, and then a hold that wins on heads. Only the state's class knows the toss."""

    name = "coin"
    seats = (Seat.PLAYER,)
    source = Die(2)
    thresholds = range(1, 2)
    nested: bool = False

    def initial(self):
        return (Low(0),) if self.nested else Low(0)

    def _toss(self, state):
        return state[0] if self.nested else state

    def turn(self, state):
        is_tossed = self._toss(state).rolls > 0
        return Turn(Seat.PLAYER, can_draw=not is_tossed, can_hold=is_tossed)

    def decide(self, state, command):
        if isinstance(command, Hold):
            is_high = isinstance(self._toss(state), High)
            return [Held(command.seat), Settled("win" if is_high else "loss")]
        return [Rolled(command.seat, command.faces)]

    def evolve(self, state, event):
        if not isinstance(event, Rolled):
            return state
        toss = High(1) if event.faces == (2,) else Low(1)
        return (toss,) if self.nested else toss

    def total(self, state, seat):
        return 1

    def result(self, state, seat):
        return 1


@pytest.mark.parametrize("nested", [False, True])
def test_equal_states_of_two_classes_are_told_apart(nested):
    assert solve(Coin(nested)).cell().win == 0.5
    assert simulate(Coin(nested), 10_000, seed=1).cell().win == pytest.approx(0.5, abs=0.02)


@frozen
class Sloppy(Dice):
    """Its player's total is now an int and now a float, which changes nothing."""

    name = "sloppy"

    def evolve(self, state, event):
        after = super().evolve(state, event)
        is_odd_roll = isinstance(event, Rolled) and event.faces[0] % 2
        return type(after)(
            float(after.player) if is_odd_roll else int(after.player), after.dealer, after.seat
        )

    def total(self, state, seat):
        return int(super().total(state, seat))


def test_equal_states_that_play_alike_keep_one_move_in_a_log():
    for game in (Dice(), Sloppy()):
        record(f"{game.name}.t21", game, 5, player=lambda _: Move.HOLD)
    assert open_log("sloppy.t21").header.player == open_log("dice.t21").header.player


@frozen
class Moody(Dice):
    name = "moody"

    def _showdown(self, state, chance=random.Random(1)):  # noqa: B008
        return chance.choice(["win", "loss"])


def test_a_game_that_calls_random_is_refused():
    with pytest.raises(GameError, match="not pure"):
        simulate(Moody(), 10)


def test_a_field_that_calls_random_is_refused():
    chance = random.Random(1)
    with pytest.raises(GameError, match="not on chance"):
        simulate(Dice(), 1000, seed=1, by=lambda _=0, event=None: chance.randrange(2))


@pytest.mark.parametrize(
    "flags",
    [
        "dice --player own.py:leave",
        "blackjack --player own.py:leave",
        "dice --by own.py:leave",
        "own.py:Leaving",
        "own.py:LeavingTable",
        "gone.py:Game",
    ],
)
def test_code_that_calls_exit_is_refused(cli, flags):
    Path("gone.py").write_text("raise SystemExit(0)")
    Path("own.py").write_text(
        "import sys, attrs\nfrom twentyone.engine import Blackjack, Dice\n"
        "def leave(_=0, *__): sys.exit(0)\n"
        "@attrs.frozen\nclass Leaving(Dice): name, decide = 'leaving', leave\n"
        "@attrs.frozen\nclass LeavingTable(Blackjack): name, pay = 'leaving', leave\n"
    )
    ran = cli(f"simulate {flags} --rounds 200")
    assert ran.code == 2 and "SystemExit" in ran.err


def write_game(faces, more=""):
    Path("own.py").write_text(
        "import attrs\nfrom twentyone.engine import Dice, Die\n"
        f"@attrs.frozen\nclass Own(Dice):\n name, source = 'own', Die(faces={faces})\n {more}\n"
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("stats run.t21", 0),
        ("stats run.t21 --by player_first --json", 0),
        ("stats run.t21 --what-if --json", 0),
        ("replay run.t21 --round 900", 0),
        ("export run.t21 --out rows.csv", 0),
        ("bankroll run.t21", 0),
        ("audit run.t21", 1),
        ("review run.t21", 2),
        ("fairness run.t21", 2),
    ],
)
def test_every_reader_notices_a_changed_die(cli, command, code):
    write_game((1, 2, 3, 4, 5, 6))
    cli("simulate own.py:Own --rounds 1000 --seed 1 --out run.t21")
    assert "changed" not in cli(f"{command} --game own.py:Own").err
    Path("rows.csv").unlink(missing_ok=True)
    write_game((1, 2, 3, 4, 5, 6, 6))
    ran = cli(f"{command} --game own.py:Own")
    assert (ran.code, ran.err.count("seems to have changed")) == (code, 1)
    assert "exact" not in ran.out.lower()


def test_python_warns_of_changed_code_too():
    @frozen
    class Own(Dice):
        name = "own"

    @frozen
    class Changed(Own):
        source = Die(faces=(1, 2, 3, 4, 5, 6, 6))

    record("run.t21", Own(), 100, seed=1)
    with pytest.warns(UserWarning, match="seems to have changed"):
        assert stats("run.t21", game=Changed).cell().exact is None


@pytest.mark.parametrize("suffix", ["parquet", "csv", "jsonl"])
def test_a_field_named_round_is_not_exported(cli, suffix):
    write_game((1, 2), "round_fields = {'round': lambda n=0, event=None: 1}")
    cli("simulate own.py:Own --rounds 10 --out run.t21")
    ran = cli(f"export run.t21 --per round --out rows.{suffix} --game own.py:Own")
    assert ran.code == 2 and "field named round" in ran.err and not Path(f"rows.{suffix}").exists()


class LateCoin(BaseReferee):
    """A long walk, and then a toss that only the type of a part of the state records."""

    game = Coin()
    initial = (0, 0)

    def __init__(self, toss_matters):
        self._toss_matters = toss_matters

    def turn(self, state):
        steps, toss = state
        if steps <= 1100:  # past the nodes that the explorer samples
            return ToMove(0, ["go"])
        return RoundEnd((int(self._toss_matters and toss is True),), ())

    def follow(self, state, seat, move):
        tosses = (1, True) if state[0] == 1100 else (0,)
        return len(tosses), [(state[0] + 1, toss) for toss in tosses]

    source_of = play = None


@pytest.mark.parametrize(("toss_matters", "last_nodes"), [(True, 2), (False, 1)])
def test_equal_states_far_into_a_game_share_a_node_only_if_they_play_alike(
    toss_matters, last_nodes
):
    graph, states = explore(LateCoin(toss_matters), lambda *_: None)
    assert len(graph.endings) == len(states) - 1101 == last_nodes


@pytest.mark.parametrize(
    "wrap", [lambda x: x, lambda x: (0, (x,)), lambda x: frozenset({(x,), 5}), Low, Coin]
)
def test_types_are_compared_at_any_depth(wrap):
    assert have_same_types([wrap(1), wrap(2.0)], [wrap(1), wrap(float(2))])
    assert not have_same_types([wrap(1), wrap(2.0)], [wrap(1), wrap(2)])
