"""Logs that were written by a release. These files, their events and digests never change."""

import json
from hashlib import sha256
from pathlib import Path

import pytest
from forge import Forgery
from odd_games import PIG, ROOT, Pig

from twentyone.engine.games.registry import BUILT_IN
from twentyone.replays import audit, open_log, record

OWN_PIG = Path(__file__).with_name("own-pig-v1.t21")
"""A log of the example `Game` called pig, which is older than the built-in Pig."""
SAMPLES = [*sorted((ROOT / "replays/samples").glob("*.t21")), OWN_PIG]
PINNED = json.loads(Path(__file__).with_name("samples.json").read_text())
"""What the release bcda285 read from each sample. Its events are pinned by their SHA-256."""


def test_every_game_has_a_sample():
    headers = [open_log(path).header for path in SAMPLES]
    assert {header.game for header in headers} == {*BUILT_IN}
    assert any(header.live for header in headers)


@pytest.mark.parametrize(
    "path",  # a counter has kernels of its own to compile
    [pytest.param(p, id=p.name, marks=[pytest.mark.slow] * ("counter" in p.name)) for p in SAMPLES],
)
def test_a_sample_keeps_its_events_and_its_digest(path, cli, both_audits):
    game = ["--game", PIG] if path == OWN_PIG else []
    rounds = cli("replay --json", path, *game).out.splitlines()
    events = json.dumps([json.loads(line)["events"] for line in rounds], sort_keys=True)
    found = cli("audit --json", path, *game).json | {"events": sha256(events.encode()).hexdigest()}
    assert {key: found[key] for key in PINNED[path.name]} == PINNED[path.name]


@pytest.mark.parametrize("path", [p for p in SAMPLES if "live" not in p.name], ids=lambda p: p.name)
def test_the_same_seed_still_gives_the_same_digest(path):
    log = open_log(path, Pig if path == OWN_PIG else None)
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
