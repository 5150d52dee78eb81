"""What only shows in a real process: pipes, encodings, imports and the numba cache."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import program
import pytest
from odd_games import ROOT

from twentyone.cli.streams import is_closed_pipe
from twentyone.cli.views.reproduce import command
from twentyone.replays import audit

SAMPLE = ROOT / "replays/samples/dice-v1.t21"


@pytest.mark.parametrize(
    "line",
    [
        "replay big.t21",
        "simulate dice --rounds 1e12 --show",
        "play solitaire --lower-bound 17 --rounds 1M --out live.t21",
    ],
)
def test_a_reader_that_leaves_early_ends_the_command_quietly(cli, line):
    cli("simulate dice --rounds 100k --out big.t21")
    with program.start(line) as process:
        assert "Round 2\n" in process.stdout
        process.stdout.close()
        assert "Error" not in process.stderr.read() and process.wait() == 0
    assert "live" not in line or audit("live.t21")


def test_an_ascii_terminal_gets_ascii():
    assert "+-------+" in program.run(f"replay {SAMPLE} --round 1", env={"LC_ALL": "C"}).stdout
    ascii_only = {"PYTHONIOENCODING": "ascii"}
    played = program.run("play solitaire --lower-bound 17 --name Zoë --out s.t21", env=ascii_only)
    folded = program.run("stats s.t21 --full", env=ascii_only)
    assert "+-------+" in played.stdout and "####" in folded.stdout and "Zo\\xeb" in folded.stdout
    assert (played.stdout + folded.stdout).isascii()


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], input="h\n", capture_output=True, text=True, check=True
    )


def test_help_play_replay_solve_and_ten_rounds_never_load_numba():
    lines = [
        "--help",
        "play dice --hints --dealer optimal",
        f"replay {SAMPLE}",
        "solve dice --dealer 17",
        "simulate dice --rounds 10",
    ]
    ran = python(
        "import sys; from twentyone.cli import main\n"
        f"print([main(line.split()) for line in {lines}], {{'numba', 'numpy'}} & set(sys.modules))"
    )
    assert ran.stdout.splitlines()[-1] == "[0, 0, 0, 0, 0] set()"


def test_the_library_prints_and_configures_nothing():
    ran = python(
        "import logging, sys; from twentyone import engine, replays\n"
        "replays.record('run.t21', engine.Dice(), 10); replays.audit('run.t21', digest='0' * 64)\n"
        "assert not logging.root.handlers and 'structlog' not in sys.modules"
    )
    assert ran.stdout + ran.stderr == ""


@pytest.mark.skipif(numba.version_info.short < (0, 62), reason="its cache cannot be redirected")
@pytest.mark.slow
def test_with_nowhere_to_keep_a_cache_it_compiles_and_says_so():
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserWideCacheLocator",
        "XDG_CACHE_HOME": os.devnull,
        "HOME": os.devnull,
    }
    ran = program.run("simulate dice --rounds 20k", env=nowhere)
    assert ran.returncode == 0 and ran.stderr.count("compiling") == 1


def test_the_shell_can_complete_a_command():
    asking = {
        "_TWENTYONE_COMPLETE": "complete_bash",
        "COMP_WORDS": "twentyone sw",
        "COMP_CWORD": "1",
    }
    assert program.run("", env=asking).stdout.split() == ["sweep"]


@pytest.mark.slow
def test_the_kernel_cache_is_renewed_when_it_is_stale_damaged_or_cannot_be_written(
    tmp_path, no_bytecode
):
    for package in ("events", "engine"):
        skipped = shutil.ignore_patterns("*.nb?")
        shutil.copytree(ROOT / package, tmp_path / "twentyone" / package, ignore=skipped)
    kernels = tmp_path / "twentyone/engine/jit"
    (kernels / "probe.py").write_text(
        "from .draws import split, uint64\nfrom .compiling import kernel\n"
        "@kernel\ndef probe():\n    return split(uint64(2**63), uint64(6))[0]\n"
    )

    def answer_and_hits(before=""):
        return python(
            f"{before}from twentyone.engine.jit.probe import probe\n"
            "print(probe(), len(probe.stats.cache_hits))"
        ).stdout.split()

    assert [answer_and_hits(), answer_and_hits()] == [["3", "0"], ["3", "1"]]
    draws = kernels / "draws.py"
    draws.write_text(draws.read_text().replace("return high >> HALF,", "return high >> 31,"))
    assert answer_and_hits() == ["6", "0"]
    for index in kernels.rglob("probe*.nbi"):
        index.write_bytes(b"")
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))\n"
    assert [answer_and_hits(no_room), answer_and_hits()] == [["6", "0"], ["6", "0"]]


def test_one_allowed_core_gets_one_worker():
    ran = python(
        "import os; os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])\n"
        "from twentyone.engine.workers import open_workers\n"
        "with open_workers() as workers: print(workers.count)"
    )
    assert ran.stdout == "1\n"


def test_moves_may_end_in_any_way():
    played = [
        program.run("play dice --seed 3 --no-record", end.join("rrhrh") + end).stdout
        for end in ("\n", "\r", "\r\n")
    ]
    assert played == [played[0]] * 3 and "Round 3" in played[0]


def test_main_works_after_its_caller_has_read_input_and_with_a_path():
    ran = python(
        "import pathlib, sys; from twentyone.cli import main; sys.stdin.read(1)\n"
        f"sys.exit(main(['audit', pathlib.Path({str(SAMPLE)!r})]))"
    )
    assert ran.stdout.startswith("ok")


def test_a_notebook_which_forwards_only_input_can_play(cli, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt="": "h")
    assert cli("play dice --rounds 3 --out game.t21").code == 0 and audit("game.t21").rounds == 3


def test_a_closed_pipe_and_quotes_are_those_of_windows_there(monkeypatch):
    invalid = OSError(errno.EINVAL, "Invalid argument")
    assert not is_closed_pipe(invalid)
    monkeypatch.setattr(sys, "platform", "win32")
    assert is_closed_pipe(invalid)
    line = command("replay", r"C:\class\a.t21", out="Tom & Ann.t21")
    assert line == r'twentyone replay C:\class\a.t21 --out "Tom & Ann.t21"'


def test_a_report_is_the_same_whatever_the_users_matplotlib_settings(cli):
    line = "solve dice --sides 2 --target 3 --report"
    cli(line, "plain.html")
    Path("matplotlibrc").write_text("text.usetex: True\nsvg.image_inline: False\nfont.size: 30\n")
    assert program.run(f"{line} own.html", env={"MPLBACKEND": "inline"}).returncode == 0
    assert Path("own.html").read_text() == Path("plain.html").read_text()
