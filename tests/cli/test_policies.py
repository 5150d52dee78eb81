"""Each documented policy works with each command that takes it."""

from pathlib import Path

import pytest
from odd_games import ROOT

CAREFUL = f"{ROOT}/docs/examples/careful.py:careful"
COMMANDS = [
    "simulate {} --rounds 200",
    "simulate {} --rounds 200 --out run.t21",
    "sweep {} --rounds 200",
    "sweep {} --rounds 200 --out logs",
    "solve {}",
]
SEATS = [
    *(f"dice --dealer 17 --player {player}" for player in (18, "optimal", CAREFUL)),
    *(f"dice --player 18 --dealer {dealer}" for dealer in ("chase", "optimal", CAREFUL)),
    *(
        f"blackjack --dealer 17 --player {player}"
        for player in (17, "basic", "mine.csv", "own.py:timid")
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("seats", SEATS)
def test_every_table_takes_the_policy(cli, seats):
    Path("own.py").write_text("def timid(hand, up): return 'hit' if hand.total < 12 else 'stand'")
    if "mine.csv" in seats:
        Path("mine.csv").write_text(cli("advise blackjack --csv").out)
    for command in COMMANDS:
        ran = cli(command.format(seats), "--json")
        assert ran.code == 0 and len(ran.json["cells"]) == 1, (command, ran.err)


@pytest.mark.parametrize("dealer", [17, "chase", "optimal", CAREFUL])
def test_a_person_can_meet_the_dealer(cli, dealer):
    played = cli(f"play dice --dealer {dealer} --no-record --rounds 1", typed="h\n")
    assert "Final score" in played.out
    assert cli(f"advise dice --dealer {dealer} --json").json["states"]


@pytest.mark.parametrize("players", ["optimal", "optimal,basic"])
def test_blackjack_is_solved_for_the_optimal_player(cli, players):
    ran = cli(f"solve blackjack --player {players}")
    assert ran.code == 0 and "0.403%" in ran.out
