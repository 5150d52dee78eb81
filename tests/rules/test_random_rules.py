"""Seeded random games, against a solver that shares no code with the product's."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from pytest import approx
from rules_games import Oracle, outcomes, payoffs, table_game

from twentyone.engine import Die, GameError, Over, Pool, advise, simulate
from twentyone.engine.backends.any_rules import node_values, slow_loops
from twentyone.events import Card, Moved

DRAWING = {
    "die": Die(3),
    ("pool", 2): Pool(2, 3),
    7: {"a": 3, ("b", 1): 0, -4: 1, Card("A", "S"): 2},
    "heavy": {0: 2**31, 1: 2**31 - 5, 2: 5},
}
OUTCOMES = {
    "die": [(1,), (2,), (3,)],
    ("pool", 2): [(1, 1, 1), (1, 1, 2), (1, 2, 2), (2, 2, 2)],
    7: [*DRAWING[7]],
    "heavy": [0, 1, 2],
}
MOVES = DRAWING | {"pass": None, 0: None}


def random_table(whim, players, loops, *, constant_sum=False, stalls=False, size=9):
    """Unless it `stalls`, every move has a fair chance to go forward, so every round ends."""
    table, chances, last = {}, {}, size + 3
    names = [move for move in MOVES if not (stalls and move == "heavy")]
    for state in range(size):
        seat = whim.choice([*range(players), *range(players), None])
        leads = {}
        for move in whim.sample(names, 1 if seat is None else whim.randint(1, 3)):
            if MOVES[move] is None:
                leads[move] = whim.randint(0 if stalls else state + 1, min(last, state + 4))
                continue
            first, *others = OUTCOMES[move]
            leads[move] = {each: whim.randint(0 if loops else state + 1, last) for each in others}
            leads[move][first] = whim.randint(state + 1, min(last, state + 3))
            if whim.random() < 0.4:
                chances[state, move] = {each: whim.randint(0, 3) for each in others} | {first: 2}
        table[state] = seat, leads
    for state in range(size, last + 1):
        paid = [Fraction(whim.randint(-9, 9), whim.randint(1, 4)) for _ in range(players)]
        table[state] = Over([*paid[1:], 2 - sum(paid[1:])] if constant_sum else paid)
    return table, chances


def random_function(whim, table):
    answers = {}
    for state, entry in table.items():
        if not isinstance(entry, Over):
            chosen = whim.choice([*entry[1]])
            mixed = {move: whim.randint(0, 3) for move in entry[1]} | {chosen: 1}
            answers[state] = whim.choice([chosen, mixed])
    return lambda state: answers[state]


def random_match(seed):
    whim = random.Random(seed)
    players, loops = whim.choice([1, 2, 2, 3, 6]), seed % 2
    table, chances = random_table(whim, players, loops, constant_sum=loops and players == 2)
    seats = [whim.choice(["random", random_function(whim, table)]) for _ in range(players)]
    most_optimal = 1 if loops and players != 2 else players
    for seat in whim.sample(range(players), whim.randint(0, most_optimal)):
        seats[seat] = "optimal"
    return table_game(table, players, MOVES, chances), seats


@pytest.mark.parametrize("seed", range(60))
def test_the_solver_equals_the_oracle(seed):
    game, seats = random_match(seed)
    assert payoffs(game, *seats) == approx(Oracle(game, seats).opening, abs=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_advice_has_the_oracles_value_for_every_move(seed):
    game, seats = random_match(seed)
    seat = seats.index("optimal") if "optimal" in seats else 0
    seats[seat] = "optimal"
    advice, oracle = advise(game, seats=seats), Oracle(game, seats)
    assert (advice.seat, advice.value) == (seat, approx(oracle.opening[seat], abs=1e-9))
    for choice in advice.states:
        state = choice.state["state"]
        known = {move: oracle.worth(state, move, seat) for move in game.turn(state).moves}
        assert choice.values == approx(known, abs=1e-9)
        assert known[choice.best] == approx(max(known.values()), abs=1e-9)


@pytest.mark.parametrize("seed", range(30))
def test_reducers_and_kernels_play_the_same_rounds_and_come_to_the_oracles_mean(seed, request):
    game, seats = random_match(seed)
    plain = simulate(game, 150, seats=seats, seed=seed).cell()
    request.getfixturevalue("kernels")
    assert simulate(game, 150, seats=seats, seed=seed).cell() == plain
    cell = simulate(game, 100_000, seats=seats, seed=seed).cell()
    for seat, known in zip(cell.seats, Oracle(game, seats).opening, strict=True):
        low, high = seat.payoff_interval
        assert seat.payoff == approx(known, abs=1.2 * (high - low))  # 4.7 standard errors


def value_of_fixed_moves(game, table, chosen):
    """The first seat's mean by linear algebra, or `None` if a round might not end."""
    steps, paid = np.zeros((len(table), len(table))), np.zeros(len(table))
    for state, entry in table.items():
        if isinstance(entry, Over):
            paid[state] = entry.payoffs[0]
            continue
        moves = [chosen[state]] if state in chosen else entry[1]
        for move in moves:
            for drawn, chance in outcomes(game, state, move).items():
                steps[state, game.evolve(state, Moved(0, move, drawn))] += chance / len(moves)
    reach = np.linalg.matrix_power(np.eye(len(table)) + (steps > 0), len(table)) > 0
    ends = [isinstance(entry, Over) for entry in table.values()]
    if not reach[reach[0]][:, ends].any(axis=1).all():
        return None
    kept = np.ix_(reach[0], reach[0])
    return np.linalg.solve((np.eye(len(table)) - steps)[kept], paid[reach[0]])[0]


@pytest.mark.parametrize("seed", range(80))
def test_where_a_seat_could_stall_optimal_is_its_best_policy_that_ends(seed):
    whim = random.Random(seed)
    table, chances = random_table(whim, 1 + seed % 2, loops=True, stalls=True, size=6)
    game, seats = table_game(table, 1 + seed % 2, MOVES, chances), ["optimal", "random"]
    own = {state: entry[1] for state, entry in table.items() if entry[0] == 0}
    every_policy = (dict(zip(own, moves, strict=True)) for moves in product(*own.values()))
    values = [value_of_fixed_moves(game, table, chosen) for chosen in every_policy]
    values = [value for value in values if value is not None]
    try:
        assert payoffs(game, *seats[: game.players])[0] == approx(max(values), abs=1e-9)
    except GameError as error:  # only a game with a state that no move can get out of is refused
        assert "never ends" in str(error) and value_of_fixed_moves(game, table, {}) is None


@pytest.fixture
def every_loop_is_slow(monkeypatch):
    iterate = node_values.iterate

    def one_group(problem, parts, group, *_):
        members = parts.nodes[parts.starts[group] : parts.starts[group + 1]]
        if len(members) > 1 and not problem.is_known[members].all():
            return group, 0, 0, True
        return iterate(problem, parts._replace(loops=parts.loops[: group + 1]), group, 0, 0)

    monkeypatch.setattr(node_values, "iterate", one_group)


@pytest.mark.parametrize("most_entries", [0, 10**6], ids=["iterated", "eliminated"])
@pytest.mark.parametrize("seed", range(1, 40, 2))
def test_slow_loops_equal_the_oracle(seed, most_entries, every_loop_is_slow, monkeypatch):
    monkeypatch.setattr(slow_loops, "MOST_ENTRIES", most_entries)
    game, seats = random_match(seed)
    assert payoffs(game, *seats) == approx(Oracle(game, seats).opening, abs=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_a_slow_loop_in_which_a_seat_could_stall(seed, every_loop_is_slow):
    test_where_a_seat_could_stall_optimal_is_its_best_policy_that_ends(seed)
