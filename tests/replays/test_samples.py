"""Logs that were written by a release. These files and their transcripts must never change."""

from pathlib import Path

import pytest
from forge import Forgery
from odd_games import PIG, ROOT, Pig

from twentyone.engine.games.registry import BUILT_IN
from twentyone.replays import audit, open_log, record

TRANSCRIPTS = Path(__file__).with_name("transcripts")
SAMPLES = sorted([*(ROOT / "replays/samples").glob("*.t21"), *TRANSCRIPTS.glob("*.t21")])


def is_own_pig(path):
    """The example `Game` of that name is older than the built-in Pig."""
    return path.name.startswith("pig") and path.parent == TRANSCRIPTS


def test_every_game_has_a_sample():
    headers = [open_log(path).header for path in SAMPLES]
    assert {header.game for header in headers} == {*BUILT_IN}
    assert any(header.live for header in headers)


@pytest.mark.parametrize(
    "path",  # a counter has kernels of its own to compile
    [pytest.param(p, id=p.name, marks=[pytest.mark.slow] * ("counter" in p.name)) for p in SAMPLES],
)
def test_a_sample_replays_and_audits_to_its_transcript(path, cli, both_audits):
    game = ["--game", PIG] if is_own_pig(path) else []
    shown = cli("replay", path, *game).out + cli("audit", path, *game).out
    assert shown == (TRANSCRIPTS / path.name).with_suffix(".txt").read_text()


@pytest.mark.parametrize("path", [p for p in SAMPLES if "live" not in p.name], ids=lambda p: p.name)
def test_the_same_seed_still_gives_the_same_digest(path):
    log = open_log(path, Pig if is_own_pig(path) else None)
    names = "player", "dealer", "seats", "indices", "seed", "first_round"
    run = {name: getattr(log.header, name) for name in names}
    assert audit(log, digest=record("again.t21", log.game, len(log), **run).digest)


@pytest.mark.parametrize(
    "change", [{"format": 4, "new": []}, {"version": 2}, {"generator": "threefry"}]
)
@pytest.mark.parametrize("command", ["stats", "replay", "audit", "recover --out new.t21"])
def test_a_newer_log_says_to_upgrade(cli, change, command):
    forgery = Forgery.of(ROOT / "replays/samples/dice-v1.t21")
    forgery.header |= change
    ran = cli(command, forgery.write())
    assert ran.code == 2 and "upgrade" in ran.err
