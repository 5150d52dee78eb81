"""What a program or a log of each release relies on. A release's folder is named after its commit.

Its surface and its runs came from that release, but for results that were wrong in it.
"""

import csv
import inspect
import json
import shutil
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest
import surface
from odd_games import ROOT

from twentyone.cli.app import _application

each_release = pytest.mark.parametrize(
    "release",
    [path.parent for path in sorted(Path(__file__).parent.glob("*/runs.json"))],
    ids=lambda folder: folder.name,
)


def accepts_every_old_call(old, new):
    by_position = [p for p in old if not p.startswith(("keyword ", "*"))]
    added = [p for p in new if p not in old]
    return (
        new[: len(by_position)] == by_position
        and set(old) <= set(new)
        and all("=" in p for p in added)
    )


def is_kept(key, old, new):
    if new is None or isinstance(old, str):
        return new == old
    return accepts_every_old_call(old, new) if key.endswith("()") else set(old) <= set(new)


@pytest.mark.parametrize("name", ["62a6b9b", "9b43991"])
def test_every_public_name_signature_and_flag_is_kept(name):
    release = Path(__file__).with_name(name)
    today, released = surface.describe(), json.loads((release / "surface.json").read_text())
    broken = {k: today.get(k) for k, old in released.items() if not is_kept(k, old, today.get(k))}
    assert broken == {}


@pytest.mark.parametrize(
    "new", [["b=1", "a"], ["a"], ["a", "b=2"], ["a", "keyword b=1"], ["a", "b=1", "keyword c"]]
)
def test_the_pin_notices_a_signature_that_breaks_a_call(new):
    assert not accepts_every_old_call(["a", "b=1"], new)


def only_old_keys(new, old):
    """The new value without the keys that were added since."""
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


def our_classes_in(hint):
    if inspect.isclass(hint) and not get_args(hint):
        return {hint} if surface.is_ours(hint) else set()
    parts = hint if isinstance(hint, list) else get_args(hint)
    return set().union(*map(our_classes_in, parts))


def test_every_class_in_a_public_signature_is_public():
    packages = [import_module(f"twentyone.{name}") for name in surface.PACKAGES]
    public = [getattr(package, name) for package in packages for name in package.__all__]
    classes = list(filter(inspect.isclass, public))
    members = [getattr(kind, name, None) for kind in classes for name in surface.members(kind)]
    functions = [getattr(each, "fget", each) for each in [*public, *members]]
    hints = [hint for each in functions for hint in getattr(each, "__annotations__", {}).values()]
    assert our_classes_in(hints) - set(classes) == set()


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
