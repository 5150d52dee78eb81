"""A match without kernels gives, through its reducers, all that the kernels give."""

from pathlib import Path

import pytest
from odd_games import PIG, ROOT

from twentyone.engine.play.match import Match
from twentyone.engine.play.plain_kernels import PlainKernels

SIXES = f"{ROOT}/docs/examples/sixes.py:sixes"
LINES = [
    "simulate {game} --rounds 600 --seed 1 --json",
    "simulate {game} --rounds 600 --seed 1 --by player_first,outcome --json",
    "simulate {game} --rounds 300 --seed 1 --out run.t21 --force --json",
    "simulate {game} --rounds 600 --out run.t21 --resume --json",
    "audit {log} --json",
    "stats {log} --json",
    f"stats {{log}} --by player_total,player_draws,{SIXES} --where player_first>1 --csv",
    "replay {log} --where player_draws>=3 --json",
    "bankroll {log} --stretch 20 --json",
    "export {log} --out rows.csv --force",
    "export {log} --out rows.csv --per round --force",
]


@pytest.mark.slow
@pytest.mark.parametrize("game", ["dice --dice 3", f"{PIG} --target 12", "blackjack --decks 1"])
def test_every_command_gives_the_same(cli, monkeypatch, game):
    monkeypatch.setattr("twentyone.replays.format.records.CHUNK_ROUNDS", 128)
    monkeypatch.setattr("twentyone.engine.backends.blackjack.shoe.BLOCK_ROUNDS", 128)
    monkeypatch.setattr("twentyone.engine.run.simulation.TALLY_SPAN", 128)
    log = f"run.t21 --game {game.split()[0]}"

    def outputs():
        for line in LINES:
            ran = cli(line.format(game=game, log=log))
            assert ran.code == 0, (line, ran.err)
            yield Path("rows.csv").read_text() if "rows.csv" in line else ran.out

    compiled = [*outputs()]
    monkeypatch.setattr(Match, "kernels", property(PlainKernels))
    assert [*outputs()] == compiled
