"""Early surrender, and a natural that pays 2 to 1."""

from itertools import pairwise

import pytest
from forge import Forgery

from twentyone.engine import Action, Blackjack, advise, solve
from twentyone.events import Insured, Surrendered
from twentyone.replays import audit, open_log, play, record_episodes, review, stats

EARLY = Blackjack(8, surrender="early")


def edge(game):
    return solve(game, player="optimal").cell().edge


def test_it_is_worth_what_the_wizard_of_odds_gives():
    none, tens, both = (edge(Blackjack(8, surrender=s)) for s in ("none", "early-10", "early"))
    assert (none - tens, tens - both) == pytest.approx((0.0024, 0.0039), abs=0.0001)


def test_two_to_one_adds_half_a_stake_to_each_natural_that_is_paid():
    paid = 2 * (32 / 416) * (128 / 415) * (1 - 2 * (31 / 414) * (127 / 413))
    assert edge(Blackjack(8)) - edge(Blackjack(8, blackjack_pays="2:1")) == pytest.approx(paid / 2)


def test_the_chart_gives_up_far_more_against_an_ace():
    rows = advise(EARLY).chart.rows
    given_up = [row for row, cells in rows.items() if cells[-1][0] == "R"]
    assert {*given_up} >= {"H5", "H6", "H7", "H12", "H17", "P3", "P8"} and "H11" not in given_up
    assert rows["P8"][-2:] == ("Rp", "Rp")
    assert advise(EARLY, hand="10,6", up="A").states[0].values[Action.SURRENDER] == -0.5
    no_aces = advise(Blackjack(8, surrender="early-10"), hand="10,6", up="A")
    assert Action.SURRENDER not in no_aces.states[0].values


def test_a_person_is_asked_before_insurance_and_the_peek_and_only_once():
    asked = []

    def choose(state):
        legal = live.legal_moves()
        asked.append((state.dealer.hand.total, state.finished, legal))
        is_bad = state.may_surrender and state.hand.total in (14, 15, 16)
        return (
            Action.SURRENDER
            if is_bad
            else next(m for m in legal if m in ("insure", "decline", "stand"))
        )

    with play("live.t21", EARLY, seed=1) as live:
        rounds = [live.play_round(choose) for _ in range(400)]
    offer, insurance = (Action.SURRENDER, Action.DECLINE), (Action.INSURE, Action.DECLINE)
    assert {up for up, _, legal in asked if legal == offer} == {10, 11}
    assert not any(finished for _, finished, _ in asked)
    assert {up for up, _, legal in asked if legal != offer and "surrender" in legal} == {
        *range(2, 10)
    }
    assert any(a[2] == offer and b[2] == insurance for a, b in pairwise(asked))
    saved = [
        r
        for r in rounds
        if Surrendered() in r.events and r.moments[-1].state.dealer.hand.total == 21
    ]
    assert saved and all(r.result == -0.5 and Insured() not in r.events for r in saved)
    assert audit("live.t21") and stats("live.t21").cell().rounds == 400


def test_whoever_takes_every_hint_makes_no_mistake_and_one_who_never_gives_up_does():
    for name, choose in {
        "hints": lambda _: live.best_move(),
        "stubborn": lambda state: Action.DECLINE if state.may_surrender else live.best_move(),
    }.items():
        with play(f"{name}.t21", EARLY, seed=2) as live:
            for _ in range(30):
                live.play_round(choose)
    assert review("hints.t21").cost == 0
    assert {(d.move, d.best) for d in review("stubborn.t21").decisions} == {
        ("decline", "surrender")
    }


def test_an_agent_gives_up_as_its_first_move_and_the_log_agrees():
    rewards = []
    with record_episodes("agent.t21", EARLY, seed=1) as env:
        for _ in range(300):
            (total, *_), _ = env.reset()
            _, reward, is_over, *_ = env.step(4 if total in (15, 16) else 0)
            assert is_over and (reward == -0.5) == (total in (15, 16))
            rewards.append(reward)
    assert [each.result for each in open_log("agent.t21")] == rewards


@pytest.mark.parametrize("rule", ["surrender=Early", "surrender=early 10", "blackjack_pays=2 to 1"])
def test_such_a_log_is_of_format_3_and_cannot_pass_for_an_older_one(cli, rule):
    assert cli("simulate blackjack --rounds 5 --player 17 --out run.t21 --rule", rule).code == 0
    assert open_log("run.t21").header.format == 3 and audit("run.t21")
    forgery = Forgery.of("run.t21")
    forgery.header["format"] = 2
    assert "rules that format 2 does not know" in audit(forgery.write()).problem


def test_the_terminal_takes_yes_for_the_offer(cli):
    ran = cli(
        "play blackjack --rule surrender=early --seed 2 --rounds 9 --no-record", typed="y\ns\n" * 20
    )
    assert "Surrender, and lose half? [y]es, [n]o" in ran.err and "You surrender" in ran.out
