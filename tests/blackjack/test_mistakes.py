"""What a review of blackjack calls a mistake, and how it shows one."""

import pytest

from twentyone.engine import Action, Blackjack
from twentyone.events import Dealt, Seat
from twentyone.replays import open_log, play, record, review

DEEP = Blackjack(1, 0.9)


def play_hints(rounds):
    with play("hints.t21", DEEP, seed=1) as live:
        for _ in range(rounds):
            live.play_round(lambda _: live.best_move())


def test_whoever_takes_every_hint_or_follows_the_chart_makes_no_mistake():
    play_hints(60)
    record("chart.t21", DEEP, 3000, seed=1)
    for found in map(review, ["hints.t21", "chart.t21"]):
        assert (found.cost, found.decisions, found.cells, found.grade) == (0, (), (), "A")
        assert found.result == sum(played.result for played in open_log(found.log))
        assert found.result == found.expected + found.luck


def test_a_round_reviewed_alone_knows_the_cards_of_earlier_rounds():
    play_hints(60)
    assert not any(review("hints.t21", range(n, n + 1)).cost for n in range(1, 61))


def test_a_persons_mistakes_are_moves_that_no_hint_named():
    """This player never draws, and takes all insurance."""
    hinted, others = set(), set()

    def choose(state):
        move = Action.INSURE if state.offered else Action.STAND
        made = live.next_round, state.holding.cards, move
        values = live.values()
        (hinted if values[move] == max(values.values()) else others).add(made)
        return move

    with play("timid.t21", DEEP, seed=2) as live:
        for _ in range(80):
            live.play_round(choose)
    found = review("timid.t21")
    listed = {(each.round, each.cards, each.move) for each in found.decisions}
    insured = {made for made in hinted | others if made[2] == Action.INSURE}
    assert insured & hinted and insured - hinted <= listed <= others
    assert found.cost == sum(each.cost for each in found.decisions)
    assert found.cost == sum(cell.cost for cell in found.cells)
    assert found.result == found.expected + found.luck - found.cost


@pytest.mark.parametrize("rounds", [range(1, 200), range(1, 3000)], ids=["plain", "traced"])
def test_a_mistake_has_the_cards_and_the_event_of_its_own_round(rounds):
    record("run.t21", Blackjack(), 3000, player=12, seed=1)
    log, found = open_log("run.t21"), review("run.t21", rounds)
    for mistake in found.decisions[::10]:
        before = log[mistake.round].events[: mistake.event - 1]
        dealt = [e.card for e in before if isinstance(e, Dealt) and e.seat == Seat.PLAYER]
        assert mistake.cards == tuple(dealt) and len(before) >= 4


def test_the_terminal_shows_a_mistakes_cards(cli):
    cli("play blackjack --seed 3 --rounds 1 --out one.t21", typed="s\n")
    first, _, second = (e.card.rank for e in open_log("one.t21")[1].events[1:4])
    assert f"1 ({first}-{second})" in cli("review one.t21").out
    words = f"Stand on hard 15 against 8 (with {first}-{second}): better to hit."
    assert words in cli("review one.t21 --full").words
