import pickle
from fractions import Fraction
from functools import cache
from itertools import product
from math import sqrt

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from odd_games import ROOT, CardDuel

from twentyone.engine import BUST, Dice, Move, Solitaire, simulate, solve
from twentyone.engine.backends.draw_or_hold.solver import solver
from twentyone.engine.backends.draw_or_hold.solver.positions import Positions
from twentyone.engine.stats.cells import quick_exact
from twentyone.events import Outcome

solved = cache(solve)


def test_the_known_chances_of_one_die():
    cell = solved(Dice()).cell(18, 17)
    assert cell.win == Fraction(434953443157680932178597589, 859535399874211295514329088)
    assert (cell.tie, cell.loss) == pytest.approx((0.1537088588, 0.3402579479), abs=1e-10)


def test_the_known_chances_of_two_dice():
    cell = solved(Dice(dice=2)).cell(16, 16)
    known = (0.4245365178, 0.1044202377, 0.4710432445)
    assert (cell.win, cell.tie, cell.loss) == pytest.approx(known, abs=1e-10)


@pytest.mark.parametrize(
    ("dice", "replies", "safest", "edge", "against_any"),
    [
        (1, [17, 18, 18, 19, 20, 20, 21], 19, 0.081914, 17),
        (2, [16, 17, 18, 18, 19, 20, 20], 17, 0.074761, 14),
    ],
)
def test_the_known_best_dealer_rules(dice, replies, safest, edge, against_any):
    table = solved(Dice(dice=dice))
    verdict = table.verdict
    assert [pick.dealer for pick in verdict.best[14:]] == replies
    assert (verdict.safest.dealer, verdict.safest.rivals) == (safest, ())
    assert table.cell(verdict.reply.player, safest).edge == pytest.approx(edge, abs=1e-6)
    sums = {d: sum(c.edge for c in table.cells if c.dealer == d) for d in range(1, 22)}
    assert max(sums, key=sums.get) == against_any


def test_the_lowest_threshold_wins_an_exact_tie():
    pick = solved(Dice()).verdict.best[0]
    assert (pick.dealer, pick.level) == (7, tuple(range(8, 17)))


def test_the_known_chances_of_solitaire():
    wins = {cell.bound: cell.win for cell in solved(Solitaire).cells}
    assert {wins[bound] for bound in range(1, 13)} == {1}
    assert wins[17] == Fraction(5151680129, 7190920100)
    known = [0.61927465, 0.50743724, 0.37533252, 0.17923122]
    assert [wins[bound] for bound in range(18, 22)] == pytest.approx(known, abs=1e-8)


def icepool_turn(game, threshold):
    roll = game.dice @ icepool.d(game.sides)
    return roll.map(lambda total: total if total >= threshold else total + roll, repeat=threshold)


@pytest.mark.parametrize(
    ("game", "player", "dealer"),
    [(Dice(1, 8, 30, "dealer"), 25, 24), (Dice(3, 4, 21, "player"), 14, 16), (Dice(2, 3, 9), 9, 1)],
)
def test_dice_equal_icepool(game, player, dealer):
    def outcome(mine, theirs):
        if mine > game.target or theirs > game.target:
            return "loss" if mine > game.target else "win"
        tie = {"push": "tie", "dealer": "loss", "player": "win"}[game.ties]
        return tie if mine == theirs else "win" if mine > theirs else "loss"

    mine = icepool_turn(game, player)
    theirs = icepool.map(outcome, mine, icepool_turn(game, dealer))
    cell = solve(game, player=player, dealer=dealer).cell()
    assert [cell.win, cell.tie, cell.loss] == [
        theirs.probability(o) for o in ("win", "tie", "loss")
    ]
    assert cell.totals["player"][player] == mine.probability(player)
    assert cell.totals["player"][BUST] == mine.probability(">", game.target)


def test_three_decks_equal_icepool():
    @cache
    def play(hand):
        total = sum(hand) + 10 * (1 in hand and sum(hand) <= 11)
        if total >= 15:
            return total
        left = {card: (48 if card == 10 else 12) - hand.count(card) for card in range(1, 11)}
        return icepool.Die(left).map(lambda card: play(tuple(sorted((*hand, card)))))

    assert solve(Solitaire(15, decks=3)).cell().win == play(()).probability("<=", 21)


def test_optimal_is_the_best_of_every_possible_policy():
    game = Dice(sides=3, target=6)

    def edge(holds):
        return (
            solve(game, player=lambda s: Move.HOLD if holds[s.player - 1] else Move.DRAW, dealer=5)
            .cell()
            .edge
        )

    best = min(map(edge, product([False, True], repeat=5)))
    assert solve(game, player="optimal", dealer=5).cell().edge == best


def test_the_best_move_at_each_total():
    table = solve(Dice(), dealer=17)
    assert table.best_moves.moves == {t: Move.DRAW if t < 18 else Move.HOLD for t in range(1, 21)}
    assert solve(Dice(), player="optimal", dealer=17).cell().edge == pytest.approx(
        -0.165775, abs=1e-6
    )


def test_dealers_who_see_the_players_total_are_never_ranked():
    table = solve(Dice(), player=18, dealer=[17, 19, "chase", "optimal"])
    edges = {cell.dealer: cell.edge for cell in table.cells}
    assert edges["optimal"] > edges[19] > edges["chase"] > edges[17]
    assert (table.verdict.safest.dealer, table.verdict.best[0].rivals) == (19, ())


@settings(max_examples=15)
@given(
    st.builds(Dice, st.integers(1, 2), st.integers(2, 8), st.integers(2, 22))
    | st.builds(Solitaire, st.integers(12, 21), st.integers(1, 8)),
    st.data(),
)
def test_simulation_agrees_with_the_solver(game, data):
    seats = {
        seat.value: data.draw(st.sampled_from(game.thresholds)) for seat in game.default_policies
    }
    cell = simulate(game, 200_000, seed=data.draw(st.integers(0, 2**64 - 1)), **seats).cell()
    exact = solve(game, **seats).cell()
    pairs = [(cell.wins, exact.win), (cell.ties, exact.tie)]
    pairs += [(cell.totals[s].get(t, 0), p) for s in game.seats for t, p in exact.totals[s].items()]
    for count, chance in pairs:
        assert abs(count - 200_000 * chance) <= 5 * sqrt(200_000 * chance * (1 - chance)) + 2


def test_two_seats_on_one_deck_equal_icepool():
    @cache
    def play(mine, theirs):
        def total(hand):
            return sum(hand) + 10 * (1 in hand and sum(hand) <= 11)

        if total(mine) > 12 or total(theirs) > 12:
            return "loss" if total(mine) > 12 else "win"
        if total(theirs) >= 9:
            lead = total(mine) - total(theirs)
            return "win" if lead > 0 else "loss" if lead else "tie"
        left = {
            card: (16 if card == 10 else 4) - (mine + theirs).count(card) for card in range(1, 11)
        }
        if total(mine) < 8:
            return icepool.Die(left).map(lambda card: play(tuple(sorted((*mine, card))), ()))
        return icepool.Die(left).map(lambda card: play(mine, tuple(sorted((*theirs, card)))))

    cell = solve(CardDuel(12), player=8, dealer=9).cell()
    assert [cell.win, cell.tie, cell.loss] == [play((), ()).probability(o) for o in Outcome]


def test_the_solvers_limit_counts_each_question_alone(monkeypatch):
    def is_solved(player, dealer):
        cell = simulate(CardDuel(12), 1, player=player, dealer=dealer).cell()
        return quick_exact(cell) is not None

    monkeypatch.setattr(solver, "QUICK_POSITIONS", 300)
    questions = [(6, 6), (2, 9), (12, 12), (9, 2), (12, 12), (6, 6)]
    assert [is_solved(*each) for each in questions] == [True, True, False, True, False, True]


def test_a_run_solves_nothing_until_it_is_asked_and_a_screen_only_a_little(monkeypatch, cli):
    asked, real = [], Positions.draws
    monkeypatch.setattr(Positions, "draws", lambda *at: asked.append(at) or real(*at))
    cell = simulate(CardDuel(13), 10).cell()
    assert not asked
    assert pickle.loads(pickle.dumps(cell)).exact == cell.exact != None  # noqa: E711
    asked.clear()
    assert cli(f"simulate {ROOT / 'tests/odd_games.py'}:CardDuel --rounds 10").code == 0
    assert 0 < len(asked) <= solver.QUICK_POSITIONS
