"""Ways to write the tags of a count."""

import pytest

from twentyone.engine import Action, Blackjack, IndexPlay, Indices, UsageError, simulate
from twentyone.engine.backends.blackjack.counting.counts import SYSTEMS, card_count
from twentyone.replays import audit, record, stats

HI_LO = (-10, 10, 10, 10, 10, 10, 0, 0, 0, -10)
OWN = {"ace-five": "-1 0 0 0 1 0 0 0 0 0", "ten-count": "1 1 1 1 1 1 1 1 1 -2"}


def tags(count):
    return card_count(Blackjack(), count).tags


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        ("2-6:+1,T:-1,A:-1", HI_LO),
        ("2 - 6 = 1; 7-9 = 0; 10-A = \u22121", HI_LO),
        ("2,3,4,5,6:1, 10,J,Q,K,Ace:-1", HI_LO),
        (["2-6:1", "T-K:-1", "A:-1"], HI_LO),
        ("2,7:.5,3-4:1,5:1.5,6:1,9:-0.5,T:-1,A:-1", (-10, 5, 10, 10, 15, 10, 5, 0, -5, -10)),
        ("A-5:+1,9-T:-1", (10, 10, 10, 10, 10, 0, 0, 0, -10, -10)),
    ],
)
def test_tags_can_be_named(count, expected):
    assert tags(count) == expected


@pytest.mark.parametrize(
    ("count", "cause"),
    [
        ("2-6:+1,6:-1", "gives 6 two different tags"),
        ("T:-1,K:-2", "gives T two different tags"),
        ("2-6:+1,X:-1", "is no card"),
        ("2-4-6:+1", "no run"),
        ("2-6:+1,T", "no way to count"),
        ("2-6:+12", "no way to count"),
        ("", "no way to count"),
    ],
)
def test_named_tags_that_make_no_sense_are_refused(count, cause):
    with pytest.raises(UsageError, match=cause):
        tags(count)


@pytest.mark.parametrize("listed", [*SYSTEMS.values(), *OWN.values()])
def test_a_list_is_taken_from_the_ace_and_refused_from_the_two(listed):
    ace, *others = listed.split()
    assert tags(listed) == tuple(round(10 * float(tag)) for tag in listed.split())
    with pytest.raises(UsageError, match="looks like a table from 2 to the ace"):
        tags([*others, ace])


def test_the_refusal_gives_both_readings():
    with pytest.raises(UsageError, match=r"2-5:\+1,9:-1,T:-1,A:\+1\..* 2-6:\+1,T:-1,A:-1\."):
        simulate(Blackjack(), 9, player=17, count="1,1,1,1,1,0,0,0,-1,-1", bets="2:4")


def test_a_log_whose_list_would_be_refused_keeps_its_count():
    odd, play = (10, 10, 10, 10, 10, 0, 0, 0, -10, -10), IndexPlay("H16", "10", Action.STAND, 0)
    indices = Indices(("mine.csv",), "1,1,1,1,1,0,0,0,-1,-1", odd, (play,))
    record("old.t21", Blackjack(), 40, player=17, seed=1, indices=indices)
    assert audit("old.t21")
    named = stats("old.t21", by="running_count", count="A-5:1,9-T:-1")
    assert stats("old.t21", by="running_count") == named
    assert record("old.t21", Blackjack(), 50, resume=True).cell().rounds == 50
