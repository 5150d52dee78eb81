"""The best move by state."""

from fractions import Fraction

import pytest
from odd_games import HIT_OR_STAND, CardDuel, HitOrStand

from twentyone.engine import Dice, Solitaire, UsageError, advise, solve
from twentyone.engine.stats.state_charts import state_fields


def test_the_textbooks_game_has_its_known_edges():
    table = solve(HitOrStand(), player=["optimal", 20], dealer=17)
    edges = [float(table.cell(player).edge) for player in ("optimal", 20)]
    assert edges == pytest.approx([0.043113105413, 0.350111146088], abs=1e-12)
    assert advise(HitOrStand()).edge == table.cell("optimal").edge


def test_the_advice_is_the_textbooks_chart(cli):
    """Figure 5.2 of Sutton and Barto: the lowest total to stand on, against 2 to 10 and an ace."""
    stands_from = {False: [13, 13, 12, 12, 12, 17, 17, 17, 17, 17], True: [18] * 7 + [19] * 3}
    states = cli("advise --json", HIT_OR_STAND).json["states"]
    assert len(states) == 290
    for each in states:
        state, values = each["state"], each["values"]
        stands = state["player"] >= stands_from[state["soft"]][state["dealer"] - 2]
        assert each["best"] == ("hold" if stands else "draw") == max(values, key=values.get)
    assert "soft 18 H H H H H H H D D D" in cli("advise", HIT_OR_STAND).words


def test_a_value_is_exact(cli):
    """On 20, only a 1 is no bust, and then a dealer on 17 can at best tie."""
    on_20 = advise(Dice()).states[-1]
    ties = solve(Dice(), player=1, dealer=17).cell().totals["dealer"][21]
    assert on_20.state["player"] == 20 and on_20.values["draw"] == (1 - ties) / 6 - Fraction(5, 6)
    assert cli("advise dice --csv").out.startswith(
        "player,dealer,seat,best,draw_value,hold_value\n"
    )
    assert "1-17 R 18-20 H" in cli("advise dice").words


def test_advice_for_a_deck_that_runs_out_is_the_best_policy():
    advice = advise(CardDuel(target=5), dealer=3)
    assert {*advice.states[0].state} >= {"player.total", "dealer.soft"}
    assert advice.edge == solve(CardDuel(target=5), player="optimal", dealer=3).cell().edge


def test_a_state_of_any_kind_has_fields():
    assert state_fields(7) == {"state": 7} and state_fields((1, (2, 3))) == {"0": 1, "1": (2, 3)}


def test_what_cannot_be_advised_is_refused():
    with pytest.raises(UsageError, match="no decisions"):
        advise(Solitaire(17))
    with pytest.raises(UsageError, match="are for blackjack"):
        advise(Dice(), hand="8,8", up=10)
