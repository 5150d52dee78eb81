"""A table's folder that release bcda285 wrote, with the state in its hidden `.table`.

Ada is in the middle of a round of dice, Ben of blackjack and Di of Pig. Cy played three perfect
rounds of dice and ended the game in the fourth, where the table held on 2 for him.
"""

import shutil
from pathlib import Path

import pytest
from web_table import Server, Visitor

from twentyone.replays import audit, open_log

RELEASED = Path(__file__).parent / "bcda285" / "table"
ADA, BEN, CY, DI = (
    "class/ada-dice-713614b4.t21",
    "class/ben-blackjack-4f5ddcae.t21",
    "class/cy-dice-73d92aee.t21",
    "class/di-pig-d084ac9b.t21",
)
# Each open game with its log, the digit of its owner's cookie, and what the release showed last.
OPEN_GAMES = [
    (ADA, "1", "3.1", ["a die showing 2", "a die showing 6"]),
    (BEN, "2", "3.0", ["9 of spades", "a card, face down", "queen of spades", "7 of hearts"]),
    (DI, "4", "1.1", ["a die showing 6"]),
]


@pytest.fixture(autouse=True)
def _copy_of_the_folder(_in_a_scratch_folder):
    shutil.copytree(RELEASED, "class")


def owner_of(log, digit, server):
    game_id = open_log(log).header.fair_seed.commitment[:16]
    return Visitor(server, "twentyone=" + digit * 32, f"/games/{game_id}")


def test_its_logs_audit(cli):
    found = cli("audit class --json").json
    assert found["status"] == "ok" and [log["rounds"] for log in found["logs"]] == [2, 2, 4, 0]


def test_the_hold_that_the_release_made_for_cy_is_not_his_mistake(cli):
    found = cli("review --json", CY).json
    assert (found["grade"], found["choices"], found["cost"], found["result"]) == ("A", 16, 0, 2)
    assert "Not graded: 1 move" in cli("review", CY).words
    assert cli("review --json", shutil.copy(CY, "downloaded.t21")).json["grade"] == "F"


def test_its_open_games_go_on_and_its_ended_game_stays_ended():
    with Server("class") as server:
        for log, digit, turn, tiles in OPEN_GAMES:
            player, rounds = owner_of(log, digit, server), len(open_log(log))
            page = player.get(player.game)
            assert (page.hidden["turn"], page.tiles) == (turn, tiles)
            while len(player.page.moves) > 1:
                player.move(player.page.moves[1])
            assert len(open_log(log)) == rounds + 1
        cy = owner_of(CY, "3", server)
        assert cy.get(cy.game).code("secret") == open_log(CY).header.secret.hex()
        assert cy.get(f"{cy.game}/log").body == (RELEASED / Path(CY).name).read_bytes()
    assert all(audit(log) for log in (ADA, BEN, CY, DI))
