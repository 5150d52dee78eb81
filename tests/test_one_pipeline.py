"""Above the back ends there is one of everything, and it is right for every kind of game."""

import re
from fractions import Fraction

import pytest
from odd_games import ROOT
from odd_rules import Baccarat, Wheel
from rules_games import table_game

from twentyone.engine import Dice, Over, UsageError, advise, simulate, solve
from twentyone.replays import open_log, record

REGISTRIES = ("engine/games/", "engine/run/seating.py", "cli/web/offers.py")
"""The games by name, the back ends by contract, and the games on the web table's menu."""
MAY_ASK = ("engine/backends/", *REGISTRIES, "replays/format/")
KINDS = r"(Game|Rules|Blackjack|Dice|Solitaire|Pig|\w+Backend|\w+View)"
ASKING = re.compile(
    rf"is(instance|subclass)\([^()]*\b{KINDS}\b|type\(\w*\.?game\) (is|==|in) |header\.(seats|shoe)"
    r"|game\.name (==|!=|in) |shape (==|!=) [\"']"
)


def source_files():
    folders = (ROOT / name for name in ("events", "engine", "replays", "cli"))
    return {path.relative_to(ROOT).as_posix(): path for f in folders for path in f.rglob("*.py")}


def test_only_back_ends_the_registry_and_the_format_ask_what_kind_of_game_they_have():
    asking = {
        name for name, path in source_files().items() if ASKING.search(path.read_text("utf-8"))
    }
    assert "replays/format/header_match.py" in asking
    assert {name for name in asking if not name.startswith(MAY_ASK)} == set()


def test_no_module_is_a_twin_for_games_with_seats():
    assert [path.name for path in source_files().values() if path.name.startswith("seat_")] == []


def test_a_push_in_baccarat_is_a_tie():
    cell = record("run.t21", Baccarat(1), 300, seed=1).cell()
    log = open_log("run.t21", Baccarat)
    pushes = [each.number for each in log if each.result == 0]
    assert 10 < len(pushes) == cell.ties
    assert [each.number for each in log.rounds(outcome="tie")] == pushes


def paying(*endings):
    """A game whose rounds all end in the first of these ways, though it has the others too."""
    table = {"start": (0, {f"way {n}": n for n in range(len(endings))})}
    game = table_game(table | dict(enumerate(map(Over, endings))), len(endings[0]))
    return game, [lambda state: "way 0"]


@pytest.mark.parametrize(
    ("endings", "outcome"),
    [
        ([[1, -1, -1, 1]], "wins"),
        ([[0, Fraction(1, 2), Fraction(1, 2)], [1, 0, 0]], "losses"),
        ([[Fraction(1, 2), 0, Fraction(1, 2)], [1, 0, 0]], "ties"),
        ([[0], [1]], "losses"),
        ([[7, 3], [0, 1]], "wins"),
    ],
)
def test_an_outcome_goes_by_what_the_payoffs_mean(endings, outcome):
    game, seats = paying(*endings)
    assert getattr(simulate(game, 3, seats=seats).cell(), outcome) == 3


def test_a_lone_score_has_a_mean_and_no_wins():
    game, seats = paying([7], [3])
    cell = simulate(game, 3, seats=seats).cell()
    assert (cell.mean, cell.wins, cell.ties, cell.losses) == (7, 0, 0, 0)


def test_a_prize_that_can_be_split_is_taken_and_not_won():
    assert "of the prize" in simulate(Wheel(), 50, seed=1).conclusion


def test_a_seat_that_never_chooses_has_no_policy_and_zero_has_no_sign():
    game = table_game({"start": (None, {"pay": "end"}), "end": Over([Fraction(-1, 10**9), 5])}, 2)
    answer = solve(game).conclusion
    assert not re.search(r"best move|random|-0\.0+\b", answer), answer


def test_the_dealer_is_the_seat_of_that_name_or_else_is_refused(monkeypatch):
    game, _ = paying([1, -1, 0])
    with pytest.raises(UsageError, match="none of the 3 seats"):
        simulate(game, 1, dealer="optimal")
    monkeypatch.setattr(type(game), "seat_names", ("ann", "bob", "dealer"))
    assert simulate(game, 1, dealer="optimal").cell().policies == ("random", "random", "optimal")


def test_advice_for_the_dealer_of_the_duel_is_refused_truly():
    with pytest.raises(UsageError) as refusal:
        advise(Dice(), seats=[18, "optimal"])
    assert "human" not in str(refusal.value) and "player" in str(refusal.value)


def test_what_is_cut_to_fit_a_screen_is_never_the_best(cli):
    screen = cli("solve dice --player 17-20 --dealer 10-20,chase,optimal").out
    [heading] = [line for line in screen.splitlines() if "Player \\ Dealer" in line]
    assert "optimal" in heading and "10" not in heading
