"""A move that the table makes to close a game is never the player's, for better or worse."""

import shutil
from pathlib import Path

import pytest
from web_table import with_known_secrets

from twentyone.cli.web import solving
from twentyone.cli.web.classroom import Classroom, StartForm
from twentyone.cli.web.offers import offers_for
from twentyone.engine import Blackjack, Dice, Pig
from twentyone.replays import WriteError, audit, open_log, review

LAST_STAGE = 999  # past every pause
each_kind_of_game = pytest.mark.parametrize(
    "rules",
    [Dice(), Pig(20), pytest.param(Blackjack(1), marks=pytest.mark.slow)],
    ids=lambda game: game.name,
)


@pytest.fixture(autouse=True)
def _pages_wait_for_the_solver(monkeypatch):
    monkeypatch.setattr(solving, "SOLVING_SECONDS", 120)


def seated(rules):
    folder = Path(with_known_secrets("class"))
    room = Classroom(folder, offers_for(rules, None), allows_hints=True, idle_seconds=-1)
    return room, room.start("ada", StartForm("1", "Ada", rules.name, "owl", hints=True))


def make_worst_move(game):
    """Makes the worst move, and returns by how much the hints say that it falls short."""
    view = game.player_view(LAST_STAGE)
    worst = min(view.hints, key=lambda hint: hint.value)
    game.act(view.turn, next(name for name, move in view.legal.items() if move == worst.move))
    return max(hint.value for hint in view.hints) - worst.value


def deal_a_choice(game):
    while not game.player_view(LAST_STAGE).legal:
        game.act(game.turn, "deal")


@each_kind_of_game
def test_a_round_that_the_table_plays_leaves_the_grade_as_it_was(rules):
    room, game = seated(rules)
    for _ in range(3):
        deal_a_choice(game)
        while game.player_view(LAST_STAGE).legal:
            make_worst_move(game)
    deal_a_choice(game)
    before = review(game.open_log())
    room.close_idle_games()
    after = review(log := game.open_log())
    assert before.cost > 0 and after.rounds == before.rounds + 1 and after.table_moves > 0
    assert (after.choices, after.cost_per_round) == (before.choices, before.cost_per_round)
    assert after.result == sum(played.result for played in log)
    downloaded = review(shutil.copy(log.path, "downloaded.t21"))
    assert downloaded.decisions == before.decisions
    assert downloaded.choices == before.choices + after.table_moves


def test_her_own_moves_in_that_round_count_and_so_does_her_share_of_it():
    _, game = seated(Pig(50))
    cost = 0
    while game.player_view(LAST_STAGE).legal:
        cost += make_worst_move(game)
    deal_a_choice(game)
    choices = review(game.open_log()).choices
    cost += (last_cost := make_worst_move(game))
    game.close()
    found = review(game.open_log())
    assert last_cost > 0 and found.choices == choices + 1 and found.table_moves > 0
    assert float(found.cost_per_round) == pytest.approx(cost / (1 + 1 / (1 + found.table_moves)))


@pytest.mark.slow
def test_an_offer_that_she_declined_is_her_decision_though_it_leaves_no_event():
    _, game = seated(Blackjack(1, surrender="early"))
    while "decline" not in (legal := game.player_view(LAST_STAGE).legal):
        game.act(game.turn, "stand" if legal else "deal")
    earlier = review(game.open_log()).choices
    game.act(game.turn, "decline")
    game.close()
    found = review(game.open_log())
    assert found.choices == earlier + 1 and found.table_moves > 0


def test_a_closing_that_a_full_disk_interrupts_is_completed_before_she_moves(monkeypatch):
    room, game = seated(Dice())
    save = room.store.save

    def save_one_move(saved):
        if saved.forced > 1:
            raise WriteError("the disk is full")
        save(saved)

    with monkeypatch.context() as patch:
        patch.setattr(room.store, "save", save_one_move)
        room.close_idle_games()
    assert (game.saved.closed, game.saved.forced) == (False, 1)
    assert game.player_view(LAST_STAGE) is None and "nobody played" in game.saved.why_closed
    log = open_log(Path("class", game.saved.log))
    assert audit(log).rounds == 1 and review(log).choices == 0
