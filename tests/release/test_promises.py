"""What a program or a log of each release relies on. A release's folder is named after its commit.

Its runs came from that release, without their sentences and any results that were wrong in it.
"""

import csv
import inspect
import json
import shutil
from hashlib import sha256
from importlib import import_module
from pathlib import Path

import pytest
from odd_games import ROOT

from twentyone.cli.app import _application

each_release = pytest.mark.parametrize(
    "release",
    [path.parent for path in sorted(Path(__file__).parent.glob("*/runs.json"))],
    ids=lambda folder: folder.name,
)


def only_old_keys(new, old):
    """The new value without the keys that were added since."""
    if old == "<words>" and isinstance(new, str):  # The key is promised, but its wording is not.
        return old
    if isinstance(old, float) and new == pytest.approx(old, rel=1e-12):  # processors round apart
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: only_old_keys(new[key], old[key]) for key in old if key in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(only_old_keys, new, old))
    return new


@each_release
def test_seeded_runs_keep_their_digests_keys_and_values(cli, release):
    shutil.copytree(ROOT / "docs/examples", ".", dirs_exist_ok=True)
    for line, old in json.loads((release / "runs.json").read_text()).items():
        ran = cli(line, typed="r\nh\n")
        if "--csv" in line:
            new, old = (list(csv.DictReader(text.splitlines())) for text in (ran.out, old))
        else:
            new = ran.json
        assert (ran.code, only_old_keys(new, old)) == (0, old), line


MANUAL = json.loads((Path(__file__).parent / "bcda285/manual.json").read_text())
LOGS = json.loads((Path(__file__).parent / "bcda285/logs.json").read_text())


def offered_by(name):
    """The flags of a command, the members of a class, or the parameters of a function."""
    if name.startswith("twentyone "):
        return {flag for p in _application().commands[name.split()[1]].params for flag in p.opts}
    package, _, name = name.partition(".")
    found = getattr(import_module(f"twentyone.{package}"), name)
    if inspect.isfunction(found):
        return set(inspect.signature(found).parameters)
    return {*dir(found), *(field.name for field in getattr(found, "__attrs_attrs__", ()))}


def test_every_name_and_flag_that_the_manual_showed_is_kept():
    lost = {name: set(shown) - offered_by(name) for name, shown in MANUAL.items()}
    assert {name: gone for name, gone in lost.items() if gone} == {}


@pytest.mark.parametrize("name", LOGS)
def test_each_kind_of_log_opens_whole_and_audits(cli, name):
    old, path = LOGS[name], Path(__file__).parent / f"bcda285/logs/{name}.t21"
    game = ["--game", ROOT / "docs/examples" / old["game"]] if old["game"] else []
    found = cli("audit --json", path, *game).json
    events = [
        json.loads(line)["events"] for line in cli("replay --json", path, *game).out.splitlines()
    ]
    found["events"] = sha256(json.dumps(events, sort_keys=True).encode()).hexdigest()
    assert found | old == found | {"game": old["game"]}
    assert cli("stats --csv", path, *game).out.count("\n") == 2
