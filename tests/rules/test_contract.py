"""Games and policies that break the contract, and games that pass a limit."""

import random
from fractions import Fraction
from itertools import product

import pytest
from attrs import frozen
from pytest import approx
from rules_games import payoffs, table_game

from twentyone.engine import (
    CardDeck,
    Die,
    GameError,
    LimitError,
    Over,
    Pig,
    Pool,
    Rules,
    ToMove,
    UsageError,
    advise,
    environment,
    play_round,
    simulate,
    solve,
)
from twentyone.engine.backends.any_rules import backend as engine
from twentyone.engine.backends.any_rules import graphs
from twentyone.engine.backends.graph import stepper
from twentyone.replays import audit, record

JOBS = {
    "simulate": lambda game, seats=None: simulate(game, 50, seats=seats, seed=1),
    "solve": lambda game, seats=None: solve(game, seats=seats),
}
each_job = pytest.mark.parametrize("job", JOBS.values(), ids=JOBS)


@frozen
class Walk(Rules):
    """A sound game, which goes from 0 to 3."""

    name = "walk"
    players = 2
    moves = {"flip": {"heads": 1, "tails": 1}, "step": None}  # noqa: RUF012

    def initial(self):
        return 0

    def turn(self, state):
        return Over([1, 0]) if state == 3 else ToMove(0, ["flip", "step"])

    def evolve(self, state, event):
        return state + 1


def walk_with(**members):
    return frozen(type("Changed", (Walk,), members))()


def broken_at_2(method, answer):
    """A walk whose method gives or raises this in the state 2."""

    def changed(self, state, *more):
        if state != 2:
            return getattr(Walk, method)(self, state, *more)
        if isinstance(answer, BaseException):
            raise answer
        return answer

    return walk_with(**{method: changed})


@each_job
@pytest.mark.parametrize(
    ("method", "answer", "cause"),
    [
        ("turn", None, "turn must give ToMove or Over, not None"),
        ("turn", (0, ["step"]), "turn must give ToMove or Over"),
        ("turn", KeyError("lost"), "KeyError: 'lost'"),
        ("turn", SystemExit(3), "SystemExit"),
        ("turn", ToMove(2, ["step"]), "no seat 2: they count from 0 to 1"),
        ("turn", ToMove(-1, ["step"]), "no seat -1"),
        ("turn", ToMove("player", ["step"]), "no seat 'player'"),
        ("turn", ToMove(0, []), "no move is legal"),
        ("turn", ToMove(0, "step"), "must be a list or a tuple"),
        ("turn", ToMove(0, {"step"}), "must be a list or a tuple"),
        ("turn", ToMove(0, ["jump"]), "'jump' is not among its moves"),
        ("turn", ToMove(0, ["step", "step"]), "listed twice"),
        ("turn", ToMove(None, ["flip", "step"]), "the table has one legal move at a time"),
        ("turn", Over([1]), "2 seats, but 1 payoff"),
        ("turn", Over(1), "a payoff for each seat"),
        ("turn", Over({0: 5, 1: 7}), "a payoff for each seat"),
        ("turn", Over([0.5, 0.5]), "an int or a Fraction, not 0.5"),
        ("turn", Over([10**16, 0]), r"payoffs go up to 10\^15"),
        ("turn", Over([Fraction(1, 7**900), 0]), "characters"),
        ("evolve", None, "evolve returns no state"),
        ("evolve", ZeroDivisionError("oh"), r"on Moved\(.*ZeroDivisionError: oh"),
        ("chance", {"edge": 1}, "'edge' is not declared"),
        ("chance", {"heads": 0}, "no outcome has a weight above 0"),
        ("chance", {}, "no outcome has a weight above 0"),
        ("chance", {"heads": -1, "tails": 2}, "0 or more, not -1"),
        ("chance", {"heads": 0.5, "tails": 0.5}, "whole number of 0 or more, not 0.5"),
        ("chance", {"heads": 2**32, "tails": 1}, r"add up to 2\^32"),
        ("chance", [1, 2], "a mapping of outcomes to weights"),
        ("chance", IndexError("no cards"), "chances of 'flip', IndexError: no cards"),
    ],
    ids=lambda value: f"{value}"[:30],
)
def test_a_wrong_answer_is_refused_with_its_state(job, method, answer, cause):
    with pytest.raises(GameError, match=f"walk fails in the state 2: .*{cause}"):
        job(broken_at_2(method, answer))


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"players": 0}, "from 1 to 6"),
        ({"players": 7}, "from 1 to 6"),
        ({"moves": ["flip", "step"]}, "must be a mapping"),
        ({"moves": {}}, "must be a mapping"),
        ({"moves": {1.5: None}}, "the move 1.5 is no string"),
        ({"moves": {"\ud800": None}}, "half of a surrogate pair"),
        ({"moves": {"flip": CardDeck()}}, "takes a Die, a Pool, a mapping"),
        ({"moves": {"flip": Die}}, "takes a Die, a Pool, a mapping"),
        ({"moves": {"flip": {0.5: 1}}}, "the outcome 0.5 is no Card"),
        ({"moves": {"flip": {"heads": 0.5}}}, "whole number"),
        ({"moves": {n: Pool(6, 6) for n in range(109)}}, "50,000 pairs .* use a Pool"),
        ({"initial": lambda self: 1 // 0}, "by zero"),
        ({"initial": lambda self: None}, "initial returns no state"),
        ({"swept": "goal"}, "swept"),
        ({"default_policy": "bold"}, "'bold' is no policy of walk"),
    ],
    ids=lambda value: f"{value}"[:30],
)
def test_a_wrong_declaration_is_refused(members, cause):
    with pytest.raises(UsageError, match=cause):
        simulate(walk_with(**members), 1)


@pytest.mark.parametrize("member", ["thresholds", "default_policy", "round_fields"])
def test_a_property_that_raises_is_refused(member):
    game = walk_with(**{member: property(lambda self: 1 // 0)})
    with pytest.raises(GameError, match="by zero"):
        solve(game)
        simulate(game, 1, by="winner")


@each_job
def test_a_state_that_cannot_be_hashed_is_refused(job):
    game = walk_with(
        initial=lambda self: [],
        turn=lambda self, state: Walk.turn(self, len(state)),
        evolve=lambda self, state, event: [*state, 0],
    )
    with pytest.raises(GameError, match=r"state \[\]: it cannot be hashed .* tuples"):
        job(game)


@each_job
def test_a_state_without_equality_is_refused_with_the_cure(job):
    class Place:
        def __init__(self, steps):
            self.steps = steps

    game = walk_with(
        initial=lambda self: Place(0),
        turn=lambda self, state: Walk.turn(self, state.steps),
        evolve=lambda self, state, event: Place(state.steps + 1),
    )
    with pytest.raises(GameError, match="frozen classes and tuples"):
        job(game)


@each_job
def test_a_game_that_rolls_its_own_dice_is_refused(job):
    whim = random.Random(1)
    with pytest.raises(GameError, match=r"in the state \d: its reducers are not pure"):
        job(walk_with(evolve=lambda self, state, event: whim.randint(state + 1, 3)))


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("jump", "it chooses 'jump', but the legal moves are 'flip', 'step'"),
        (None, "it chooses None"),
        (["step"], r"it chooses \['step'\]"),
        ({"step": 1, "jump": 1}, "it chooses 'jump'"),
        ({"step": 0}, "no move a weight above 0"),
        ({"step": 0.5, "flip": 0.5}, "whole number"),
        ({"step": 2**32, "flip": 1}, r"2\^32"),
        (KeyError(2), "KeyError: 2"),
        (SystemExit(), "SystemExit"),
    ],
    ids=lambda value: f"{value}"[:30],
)
@pytest.mark.parametrize("rival", ["random", "optimal"])
def test_a_policys_wrong_answer_is_refused_with_its_state(both_paths, answer, cause, rival):
    def odd(state):
        if state == 2 and isinstance(answer, BaseException):
            raise answer
        return answer if state == 2 else "step"

    with pytest.raises(GameError, match=f"the policy odd fails in the state 2: .*{cause}"):
        simulate(Walk(), 50, seats=[odd, rival], seed=1)


@each_job
def test_a_threshold_that_makes_an_illegal_move_is_refused(job):
    game = walk_with(threshold=lambda self, state, total: "hold" if state >= total else "step")
    with pytest.raises(GameError, match="threshold 2 fails in the state 2: it chooses 'hold'"):
        job(game, [2])


@each_job
def test_a_policy_that_rolls_its_own_dice_is_refused(job, both_paths):
    whim = random.Random(1)
    with pytest.raises(GameError, match=r"PigState.*two answers. For chance, return a mapping"):
        job(Pig(goal=10), [lambda state: whim.choice(["roll", "hold"]), 4])


def test_a_function_is_asked_afresh_in_each_run(both_paths):
    """An agent's table changes between one evaluation and the next."""
    game, learnt = Pig(goal=10), {"total": 2}

    def agent(state):
        return "hold" if state.pot >= learnt["total"] else "roll"

    for rival in (4, "optimal"):
        for total in (2, 7):
            learnt["total"] = total
            assert payoffs(game, agent, rival) == approx(payoffs(game, total, rival))
            cells = [simulate(game, 60, seats=[s, rival], seed=1).cell() for s in (agent, total)]
            assert cells[0].payoffs == cells[1].payoffs


def test_a_policy_may_be_an_object_that_cannot_be_hashed():
    class Agent(dict):
        def __call__(self, state):
            return "step"

    assert payoffs(Walk(), [(agent := Agent()), agent]) == [1, 0]


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        ([3], "3 is no policy of walk; give seat 1 random, optimal or FILE.py:NAME"),
        (["random", "chase"], "'chase' is no policy of walk; give seat 2"),
        (["random"] * 3, "only 2 seats"),
        ("random", "a list with a policy for each seat"),
        (["random", "human"], "a human cannot be simulated"),
    ],
)
def test_seats_that_make_no_sense_are_refused(seats, cause):
    with pytest.raises(UsageError, match=cause):
        simulate(Walk(), 1, seats=seats)


TRAP = {
    "start": (0, {"flip": {"heads": "won", "tails": "hall"}}),
    "hall": (0, {"wait": "hall", "leave": "lost"}),
    "won": Over([1]),
    "lost": Over([-1]),
}


def waits(state):
    return "wait"


@each_job
def test_with_a_graph_a_policy_that_may_never_end_a_round_is_refused(job, kernels):
    with pytest.raises(GameError, match="state 'hall': from there the round never ends"):
        job(table_game(TRAP), [waits])


def test_without_a_graph_such_a_round_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setattr(stepper, "MAX_MOVES", 500)
    with pytest.raises(GameError, match=r"state 'hall': .* limit of 100,000 events. It may never"):
        simulate(table_game(TRAP), 20, seats=[waits], seed=1)


@each_job
def test_a_game_without_an_end_is_refused(job, monkeypatch):
    monkeypatch.setattr(stepper, "MAX_MOVES", 500)
    with pytest.raises(GameError, match=r"state 'here': .*never end"):
        job(table_game({"here": (0, {"stay": "here"})}))


@pytest.mark.slow
@pytest.mark.parametrize(("moves", "fits"), [(99_999, True), (100_000, False)])
def test_a_round_may_have_100_000_events_with_its_end(both_paths, moves, fits):
    game = walk_with(turn=lambda _, state: Over([1, 0]) if state == moves else ToMove(0, ["step"]))
    if fits:
        assert simulate(game, 1).cell().wins == 1
    else:
        with pytest.raises(GameError, match=r"state 100000: .* limit of 100,000 events"):
            simulate(game, 1)


def test_optimal_leaves_a_loop_even_at_a_loss(both_paths):
    game = table_game(TRAP)
    assert payoffs(game, "optimal") == approx([0])
    assert advise(game, state="hall").states[0].best == "leave"
    assert simulate(game, 50, seats=["optimal"], seed=1).cell().rounds == 50


def test_among_level_moves_optimal_takes_the_first_that_lets_the_round_end():
    table = {
        "a": (0, {"stay": "a", "across": "b", "around": "b"}),
        "b": (0, {"back": "a", "poor": "lost", "good": "won", "also good": "won"}),
        "won": Over([1]),
        "lost": Over([0]),
    }
    played = play_round(table_game(table), seats=["optimal"])
    assert [event.move for event in played.events[:-1]] == ["across", "good"]


def passing_game(first_quits, second_quits):
    """Two seats hand the turn to and fro until one of them quits."""
    table = {
        "first": (0, {"pass": "second", "quit": "first quit"}),
        "second": (1, {"pass": "first", "quit": "second quit"}),
        "first quit": Over(first_quits),
        "second quit": Over(second_quits),
    }
    return table_game(table, players=2)


@pytest.mark.parametrize("quits", [*product([[1, 0], [0, 1]], repeat=2)], ids=str)
def test_two_optimal_seats_end_a_round_that_either_could_stall(quits):
    """If both lose by ending it, the earlier seat gives way."""
    game = passing_game(*quits)
    played = play_round(game, seats=["optimal"] * 2)
    assert payoffs(game, "optimal", "optimal") == [*played.events[-1].payoffs] == quits[0]


@each_job
@pytest.mark.parametrize(
    ("game", "seats"),
    [
        (Pig(goal=4, players=3), ["optimal"] * 3),
        (Pig(goal=4, players=3), ["optimal", 2, "optimal"]),
        (passing_game([3, 0], [0, 1]), ["optimal"] * 2),
    ],
)
def test_in_a_loop_optimal_seats_must_be_one_or_two_opposed(job, game, seats):
    with pytest.raises(LimitError, match=r"has loops.*constant sum.*a threshold, random or a"):
        job(game, seats)


def heads_in_a_row(count, tails):
    """It is always won in the end."""
    table = {n: (0, {"flip": {"heads": n + 1, "tails": 0}}) for n in range(count)}
    return table_game(table | {count: Over([1])}, moves={"flip": {"heads": 1, "tails": tails}})


def test_a_loop_that_is_seldom_left_gets_its_value():
    assert payoffs(heads_in_a_row(1, tails=9999), "random") == approx([1], abs=1e-9)


@pytest.mark.parametrize("count", [1, 2])
def test_a_loop_that_is_hardly_ever_left_gets_its_value(count):
    assert payoffs(heads_in_a_row(count, tails=2**32 - 1), "random") == approx([1], abs=1e-9)


@pytest.fixture(params=["MAX_GRAPH_STATES", "MAX_GRAPH_EDGES"])
def low_limit(request, monkeypatch, no_graph_in_memory):
    monkeypatch.setattr(graphs, request.param, 100)


@pytest.mark.parametrize("job", [solve, advise, lambda game: simulate(game, 1, seats=["optimal"])])
def test_exact_answers_refuse_a_game_past_a_limit(low_limit, job):
    with pytest.raises(LimitError, match=r"pig is too big .* more than .*100 .* still work"):
        job(Pig(goal=30))


def test_all_else_goes_on_past_a_limit(low_limit, kernels):
    game = Pig(goal=30)
    cell = simulate(game, 40, seed=1).cell()
    assert cell.rounds == 40 and cell.exact is None
    assert record("run.t21", game, 40, seed=1).cell() == cell
    assert audit("run.t21").status == "ok"
    assert environment(game).reset(seed=1)[0].pot


def test_a_long_run_without_a_graph_says_why_it_is_slow(low_limit, kernels, monkeypatch):
    monkeypatch.setattr(engine, "SLOW_EVENTS", 0)
    with pytest.warns(UserWarning, match="slow, since it has too many states"):
        simulate(Pig(goal=30), 5)


def test_a_pool_that_falls_in_too_many_ways_is_refused():
    with pytest.raises(LimitError, match="roll them in two moves"):
        Pool(6, 13)
