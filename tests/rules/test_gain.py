"""`gain`: points along the way."""

from fractions import Fraction
from typing import NamedTuple

import pytest
from attrs import frozen
from gain_games import Fee, FreeSoloPig, Ring, SoloPig, Tolls

from twentyone.engine import (
    GameError,
    Over,
    Rules,
    ToMove,
    advise,
    environment,
    play_round,
    simulate,
    solve,
)
from twentyone.engine.run.seating import match_for
from twentyone.replays import audit, check_game, export, open_log, record, review, stats


def value(game, *seats):
    return solve(game, seats=seats).cell().seats[0].payoff


def test_the_fee_puzzle_has_its_known_answer():
    assert value(Fee(), "optimal") == pytest.approx(1223 / 14, abs=1e-9)
    table = solve(Fee(), seats=[range(84, 91)])
    assert (table.best[0].policy, table.best[0].payoff) == (87, pytest.approx(1223 / 14, abs=1e-9))
    assert table.cells[0].win is None
    choices = {each.state["face"]: each for each in advise(Fee()).states}
    assert (choices[86].best, choices[87].best) == ("roll", "take")
    assert choices[5].values == pytest.approx({"roll": 1223 / 14 - 1, "take": 5})


def test_pig_for_one_takes_its_known_number_of_turns():
    assert value(SoloPig(), "optimal") == pytest.approx(-12.5452323520, abs=1e-9)
    assert value(SoloPig(), 20) == pytest.approx(-12.6367694905, abs=1e-9)


def test_two_optimal_seats_share_their_gains():
    # Whoever rolls earns 1/6, and with a chance of 5/6 the other seat is next: v = 1/6 - 5/6 v.
    assert value(Tolls(), "optimal", "optimal") == pytest.approx(1 / 7 + 1 / 11, abs=1e-9)


@pytest.mark.parametrize("size", [1, 3])
def test_a_loop_is_worth_its_gains_however_seldom_it_is_left(size):
    assert value(Ring(size, 2, 10**7), "optimal") == pytest.approx(2 * 10**7 + 5, rel=1e-11)
    assert value(Ring(size, -1, 10**7), "optimal") == value(Ring(size, -1), "optimal") == 5
    assert value(Ring(size, 0), "optimal") == 5


@pytest.mark.parametrize("size", [1, 3])
def test_gains_without_end_are_refused(size):
    with pytest.raises(GameError, match="could gain without end"):
        value(Ring(size), "optimal")
    assert value(Ring(size), "random") == pytest.approx(6)


def test_a_round_pays_its_ending_and_all_its_gains():
    for number in range(1, 30):
        *moves, ended = play_round(Fee(), number, player=87, seed=4).events
        assert ended.payoffs == (moves[-2].drawn[0] - (len(moves) - 2),)


def test_a_log_holds_the_sums_and_audits(both_paths, small_chunks):
    table = record("tolls.t21", Tolls(), 300, seats=[1, "random"], seed=1)
    payoffs = [each.events[-1].payoffs[0] for each in open_log("tolls.t21", Tolls)]
    assert len({*payoffs}) > 5 and all((p - Fraction(1, 7)) * 3 % 1 == 0 for p in payoffs)
    assert table.cell().mean == pytest.approx(float(sum(payoffs)) / 300)
    assert audit("tolls.t21", game=Tolls, digest=table.digest)
    assert stats("tolls.t21", game=Tolls, workers=3).cell() == table.cell()
    grouped = stats("tolls.t21", game=Tolls, by="payoff", workers=3).groups
    assert {g.key["payoff"]: g.rounds for g in grouped} == table.cell().results
    assert export(open_log("tolls.t21", Tolls), "tolls.csv", per="round").rows == 300


@pytest.mark.filterwarnings("ignore:the code of fee")
def test_changed_gains_fail_the_audit(both_paths):
    @frozen
    class Dearer(Fee):
        def gain(self, state, event):
            return (
                [-2] if event.move == "roll" and state.face == 50 else Fee.gain(self, state, event)
            )

    record("fee.t21", Fee(), 200, player=99, seed=1)
    assert not audit("fee.t21", game=Dearer)


def test_a_measured_mean_has_the_exact_one_beside_it(kernels):
    cell = simulate(SoloPig(20), 20_000, player=10, seed=1).cell()
    low, high = cell.seats[0].payoff_interval
    assert low < cell.exact.mean < high < -2


def test_a_review_counts_the_gains():
    record("fee.t21", Fee(6), 40, player=6, seed=2)
    found = review(open_log("fee.t21", Fee))
    # Holding on 3 or 4 is worth 4, so another roll is worth 3, and giving up a 5 costs 2.
    assert found.expected == pytest.approx(40 * 4)
    assert {round(float(each.cost), 9) for each in found.decisions} <= {1, 2}
    assert found.result == sum(each.result for each in open_log("fee.t21", Fee))


def test_an_agent_gets_each_gain_on_its_step():
    env = environment(SoloPig(20))
    state, _ = env.reset(seed=3)
    rewards, is_over = [], False
    while not is_over:
        state, reward, is_over, *_ = env.step(
            env.moves.index("hold" if state.held >= 4 else "roll")
        )
        rewards.append(reward)
    assert sum(rewards) == play_round(SoloPig(20), player=4, seed=3).result
    assert sum(reward < 0 for reward in rewards) > 2


def test_check_passes_a_game_with_gains():
    assert "the log passes its audit" in check_game(Tolls(), on_skip=print)


@pytest.mark.parametrize(
    ("given", "words"),
    [(-1, "a list"), ([1, 2], "1 seat, but 2"), ([0.5], "an int or a Fraction")],
)
def test_a_gain_that_breaks_its_contract_is_named(given, words):
    @frozen
    class Broken(Fee):
        def gain(self, state, event):
            return given

    with pytest.raises(GameError, match=f"in the gain of .*{words}"):
        simulate(Broken(), 10, player=50)


@frozen
class OwnNumber(FreeSoloPig):
    gain: int = 3


@frozen
class OwnMethod(FreeSoloPig):
    def gain(self, state):
        return [1]


@frozen
class OwnHelper(FreeSoloPig):
    def gain(self, state, event):
        return [1]

    def turn(self, state):
        turn = FreeSoloPig.turn(self, state)
        return Over([self.gain(state, None)[0] - 1]) if isinstance(turn, Over) else turn


@pytest.mark.parametrize("kind", [OwnNumber, OwnMethod, OwnHelper])
def test_a_gain_of_the_users_own_is_left_alone(kind):
    assert play_round(kind(10), seed=1).result == 0
    assert match_for(kind(10)).codec.declaration == match_for(FreeSoloPig(10)).codec.declaration


def test_gains_too_fine_for_the_kernels_go_through_the_reducers(kernels):
    @frozen
    class Fine(Fee):
        def gain(self, state, event):
            return [Fraction(1, 10**15) if event.move == "take" else -1]

    with pytest.warns(UserWarning, match="64 bits"):
        assert simulate(Fine(6), 50, player=1, seed=1).cell().mean == pytest.approx(2.5, abs=0.8)


def walk_on(graph, seats):
    """A place of the graph has its seat and its moves. An outcome is (place, gain, weight)."""

    @frozen
    class Walk(Rules):
        name, players = "walk", seats
        moves = {  # noqa: RUF012
            f"{place}{n}": {k: weight for k, (*_, weight) in enumerate(outcomes)}
            for place, (_, *own) in graph.items()
            for n, outcomes in enumerate(own)
        }

        def initial(self):
            return "a"

        def turn(self, place):
            if place not in graph:
                return Over([place, -place][:seats])
            seat, *own = graph[place]
            return ToMove(seat, [f"{place}{n}" for n in range(len(own))])

        def evolve(self, place, event):
            return graph[place][1 + int(event.move[1])][event.drawn][0]

        def gain(self, place, event):
            amount = graph[place][1 + int(event.move[1])][event.drawn][1]
            return [amount, -amount][:seats]

    return Walk()


@pytest.mark.parametrize("toll", [0, -1])
def test_optimal_pays_to_stay_out_of_a_loop_without_exit(toll):
    graph = {"a": (0, [("b", 0, 1)], [(3, -5, 1)]), "b": (0, [("b", toll, 1)])}
    assert value(walk_on(graph, 1), "optimal") == -2


def test_a_gain_without_end_that_the_other_seat_can_prevent_is_no_refusal():
    # Seat 1 loses without end if it stays at b, but it can go back, and so seat 2 stops.
    graph = {
        "a": (1, [("b", 1, 1)], [(-3, 0, 1)]),
        "b": (0, [("a", 0, 1), ("b", 0, 3000)], [("b", 1, 1), ("b", -1, 2)]),
    }
    assert value(walk_on(graph, 2), "optimal", "optimal") == pytest.approx(-3)
    # Seat 1 would go round by b for ever, and so seat 2 leaves by d, at any price.
    graph = {
        "a": (0, [("b", 1, 1)], [(0, 0, 1)]),
        "b": (1, [("a", 1, 1)], [("d", 0, 1)]),
        "d": (1, [("d", 1, 2999), ("c", 1, 1)]),
        "c": (1, [("a", 0, 1), (0, 0, 1)]),
    }
    assert value(walk_on(graph, 2), "optimal", "optimal") == pytest.approx(6002)


@frozen
class StaticFee(Fee):
    @staticmethod
    def gain(state, event):
        return [-1] if event.move == "roll" and state.face else None


class Deal(NamedTuple):
    face: int = 0
    gain: int = 0


@frozen
class GainInState(Fee):
    def initial(self):
        return Deal()

    def turn(self, state):
        if state.gain:
            return Over([state.gain])
        return ToMove(0, ["roll", "take"] if state.face else ["roll"])

    def evolve(self, state, event):
        return Deal(gain=state.face) if event.move == "take" else Deal(event.drawn[0])


@pytest.mark.parametrize("kind", [StaticFee, GainInState])
def test_a_gain_counts_as_a_static_method_and_beside_a_field_of_its_name(kind):
    assert value(kind(6), "optimal") == pytest.approx(4)
