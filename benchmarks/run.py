"""The benchmark behind `make bench`. It needs Linux, a C compiler and 14 GB of RAM disk.

Each repeat measures every contender in turn, and ratios are taken within a repeat, so that drift in
the machine's speed hits both sides alike.
"""

import argparse
import shutil
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from stopwatch import Results, Run, check_rate, last_json, run, twentyone

HERE = Path(__file__).parent
BASELINE = HERE.parent / "build/baseline"
PEERS = HERE.parent / "build/peers/bin/python"
MEBIBYTE = bytes(2**20)
PACKAGES = ("events", "engine", "replays", "cli")
SMALL = 1000  # a run this short is all start-up
BLACKJACK_WINS = 0.41  # hitting below 17; the peers' decks differ by less than 0.01


class Case(NamedTuple):
    name: str
    flags: str
    in_c: tuple
    win: float
    targets: tuple


CASES = (
    Case(
        "One die",
        "dice --player 18 --dealer 17",
        ("dice", 1, 18, 17),
        0.5060331933,
        (2.5, 0.8, 1.6, 1.0),
    ),
    Case(
        "Two dice",
        "dice --dice 2 --player 16 --dealer 16",
        ("dice", 2, 16, 16),
        0.4245365178,
        (2.5, 0.8, 1.6, 1.0),
    ),
    Case(
        "Solitaire",
        "solitaire --lower-bound 17",
        ("solitaire", 17),
        0.7164145975,
        (2.0, 1.0, 1.5, 1.0),
    ),
)
ONE_DIE = CASES[0]
JOBS = {
    "`simulate`": "simulate {flags} --rounds {rounds} --seed 1",
    "`simulate --out`": "simulate {flags} --rounds {rounds} --seed 1 --out {log}",
    "`stats`": "stats {log}",
    "`audit`": "audit {log}",
}
QUESTIONS = {
    "`stats --by` two fields": ("stats {log} --by player_first,dealer_first", 0.7),
    "`stats --by` a reducer of 40 values": (f"stats {{log}} --by {HERE}/folding.py:pips", 0.7),
    "a rare `replay --where`": ("replay {log} --where player_draws>=13", 0.7),
    "`bankroll`": ("bankroll {log}", 1.0),
}


def c_loop(case: Case, rounds: int, copies: int = 1) -> float:
    ran = run(BASELINE, case.in_c[0], rounds, *case.in_c[1:], cores=copies, copies=copies)
    check_rate("baseline.c", int(ran.output.split()[0]), rounds, case.win)
    return ran.seconds


def prepare(log: Path, rounds: int) -> None:
    """Fills the RAM disk and frees it again, so that the run gets pages that the machine has used.

    In a virtual machine the first use of a page faults in the host, at more cost than the run.
    """
    log.unlink(missing_ok=True)
    with log.open("wb") as file:
        for _ in range(14 * rounds // 2**20):
            file.write(MEBIBYTE)
    log.unlink()


def job(line: str, case: Case, rounds: int, folder: Path, cores: int = 1) -> tuple[float, float]:
    """One checked job: its seconds less those of its start-up, and its peak memory."""
    runs = []
    for count in (SMALL, rounds):
        log = folder / f"{count}.t21"
        if "--out" in line:
            prepare(log, count)
        filled = line.format(flags=case.flags, rounds=count, log=log)
        runs.append(twentyone(f"{filled} --json --workers {cores}", cores))
    found = last_json(runs[1])
    if found.get("cells", [found])[0]["rounds"] != rounds:
        sys.exit(f"{filled} did not cover {rounds} rounds")
    for cell in found.get("cells", ()):
        check_rate(filled, cell["wins"], rounds, case.win)
    return runs[1].seconds - runs[0].seconds, runs[1].megabytes


def speed(results: Results, folder: Path, rounds: int) -> None:
    for case in CASES:
        c_one = c_loop(case, rounds)
        c_gain = 2 * c_one / c_loop(case, rounds, copies=2)
        results.add(f"{case.name}: `baseline.c`", rounds / c_one / 1e6, "million rounds/s")
        for (name, line), target in zip(JOBS.items(), case.targets, strict=True):
            one, two = (job(line, case, rounds, folder, cores)[0] for cores in (1, 2))
            results.add(f"{case.name}: {name}", c_one / one, "times C", target)
            share = 85 if name == "`simulate`" else 70
            results.add(
                f"{case.name}: {name}, second worker",
                100 * one / two / c_gain,
                "% of C's speed-up",
                share,
            )


def compression(results: Results, folder: Path, rounds: int) -> None:
    seconds = []
    for name, flag, target in (
        ("Log", "", "at most 14"),
        ("Compressed log", " --compress", "at most 7"),
    ):
        seconds.append(job(JOBS["`simulate --out`"] + flag, ONE_DIE, rounds, folder)[0])
        results.add(
            f"{name}, one die",
            (folder / f"{rounds}.t21").stat().st_size / rounds,
            "bytes/round",
            target,
        )
    results.add("`--compress`, one die", seconds[0] / seconds[1], "times plain recording", 0.5)


def sweeps(results: Results, _: Path, rounds: int) -> None:
    rounds //= 300  # for each pair
    for case in CASES[:2]:
        dice = case.in_c[1]
        pairs = list(product(range(1, 22), repeat=2))
        in_c = [run(BASELINE, "dice", rounds, dice, *pair) for pair in pairs]
        idle = sum(run(BASELINE, "dice", 1, dice, *pair).seconds for pair in pairs)
        small, full = (
            twentyone(f"sweep dice --dice {dice} --rounds {n} --workers 1 --json")
            for n in (1, 5 * rounds)
        )
        for ran, cell in zip(in_c, last_json(full)["cells"], strict=True):
            check_rate(
                "the sweep",
                int(ran.output.split()[0]),
                rounds,
                cell["wins"] / cell["rounds"],
                0.001,
            )
        ratio = 5 * (sum(ran.seconds for ran in in_c) - idle) / (full.seconds - small.seconds)
        results.add(f"{case.name}: `sweep` of 441 pairs", ratio, "times C", 10)
    for size, ran in (("one round", small), (f"{5 * rounds:,} rounds", full)):
        results.add(f"Two dice: `sweep` memory at {size}", ran.megabytes, "MB", "flat")


def start_up(results: Results, folder: Path, rounds: int) -> None:
    for count in (SMALL, rounds):
        twentyone(f"simulate {ONE_DIE.flags} --rounds {count} --out {folder}/{count}.t21 --force")
    lines = {
        "`--help`": ("--help", "under 1"),
        "`play`, one round": (f"play dice --rounds 1 --out {folder}/live.t21 --force", "under 1"),
        f"`replay` of round {SMALL:,}": (f"replay {folder}/{SMALL}.t21 --round {SMALL}", "under 1"),
        f"`replay` of round {rounds:,}": (
            f"replay {folder}/{rounds}.t21 --round {rounds}",
            "the same",
        ),
        f"`simulate` of {SMALL:,} rounds": (f"simulate dice --rounds {SMALL}", "under 3"),
    }
    for _ in range(3):
        numba = run(sys.executable, "-c", "import numba").seconds
        results.add("Start-up: `import numba`", 1000 * numba, "ms")
        for name, (line, target) in lines.items():
            results.add(
                f"Start-up: {name}",
                twentyone(line, typed="h\n").seconds / numba,
                "times that",
                target,
            )


def scale(results: Results, folder: Path, rounds: int) -> None:
    for count in (rounds // 30, rounds // 3, rounds * 10 // 3):
        for name in ("`simulate --out`", "`stats`", "`audit`"):
            seconds, megabytes = job(JOBS[name], ONE_DIE, count, folder)
            if count > rounds // 30:
                results.add(f"{count:,} rounds: {name}", 1e9 * seconds / count, "ns/round", "flat")
            results.add(f"{count:,} rounds: {name} memory", megabytes, "MB", "flat, under 400")
        (folder / f"{count}.t21").unlink()


def net_seconds(line: str, folder: Path, rounds: int) -> tuple[float, Run]:
    """A command's time on a one-die log of so many rounds, less its time on a short one."""
    runs = []
    for count in (10 * SMALL, rounds):
        if not (log := folder / f"asked-{count}.t21").exists():
            twentyone(f"simulate {ONE_DIE.flags} --rounds {count} --seed 1 --out {log}")
        runs.append(twentyone(f"{line.format(log=log, folder=folder)} --json"))
    return runs[1].seconds - runs[0].seconds, runs[1]


def questions(results: Results, folder: Path, rounds: int) -> None:
    in_c = c_loop(ONE_DIE, rounds)
    for name, (line, target) in QUESTIONS.items():
        seconds, ran = net_seconds(line, folder, rounds)
        found = last_json(ran) if line.startswith("stats") else {}
        if "cells" in found:
            check_rate(
                line, sum(g["wins"] for g in found["cells"][0]["groups"]), rounds, ONE_DIE.win
            )
        results.add(f"One die: {name}", in_c / seconds, "times C", target)
        results.add(f"One die: {name}, memory", ran.megabytes, "MB", "flat")
    found = last_json(run(sys.executable, HERE / "folding.py", folder))
    results.add("`log.fold`", found["ready"] / found["fold"], "times `reduce` over a list", 0.5)
    results.add("Iterating a log", found["rounds"] / found["iterate"] / 1e6, "million rounds/s")


def parquet(results: Results, folder: Path, rounds: int) -> None:
    rounds //= 20
    for per, target in (("round", 2), ("event", 0.85)):
        line = f"export {{log}} --per {per} --out {{folder}}/rows.parquet --force"
        seconds, ran = net_seconds(line, folder, rounds)
        if last_json(ran)["rows"] // rounds != (1 if per == "round" else 13):
            sys.exit("the export lost rows")
        results.add(
            f"`export --per {per}` to Parquet", rounds / seconds / 1e6, "million rounds/s", target
        )


def peers(results: Results, folder: Path, _: int) -> None:
    def peer(name: str, python: object = PEERS) -> dict[str, Any]:
        return last_json(run(python, HERE / "peers.py", name, folder))

    for name, key in (("OpenSpiel", "open_spiel"), ("EnvPool", "env_pool")):
        found = peer(key)
        check_rate(name, found["wins"], found["rounds"], BLACKJACK_WINS, 0.01)
        results.add(f"{name}, blackjack", found["rounds"] / found["seconds"], "rounds/s")
    for name, key in (("JSON Lines", "json_lines"), ("eventsourcing on SQLite", "event_sourcing")):
        found = peer(key)
        check_rate(name, found["wins"], found["rounds"], ONE_DIE.win)
        results.add(f"{name}, writing", found["rounds"] / found["seconds"], "rounds/s")
        results.add(f"{name}, folding", found["rounds"] / found["fold"], "rounds/s")
        results.add(f"{name}, size", found["bytes"] / found["rounds"], "bytes/round")
    for name, key, case in (
        ("441 one-die pairs", "dice", ONE_DIE),
        ("7 solitaire bounds", "solitaire", CASES[2]),
    ):
        theirs, ours = peer(f"icepool_{key}"), peer(f"twentyone_{key}", sys.executable)
        if not (theirs["win"] == ours["win"] and abs(ours["win"] - case.win) < 1e-9):
            sys.exit(f"the exact answers differ: {theirs} and {ours}")
        results.add(f"icepool, {name}", 1000 * theirs["seconds"], "ms")
        results.add(f"`solve`, {name}", theirs["seconds"] / ours["seconds"], "times icepool", 1)


SECTIONS = {
    f.__name__: f for f in (speed, compression, sweeps, start_up, scale, questions, parquet, peers)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--rounds", type=int, default=300_000_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--folder", default="/dev/shm", help="a RAM disk")
    options = parser.parse_args()
    need = 14 * options.rounds * (3.4 if "scale" in options.only else 1)
    if shutil.disk_usage(options.folder).free < need:
        sys.exit(f"{options.folder} needs {need / 1e9:.0f} GB free; lower --rounds, or use --only")
    sources = [HERE.parent / package for package in PACKAGES]
    run(sys.executable, "-m", "compileall", "-q", *sources)  # as pip does
    BASELINE.parent.mkdir(exist_ok=True)
    run("cc", "-O3", "-march=native", HERE / "baseline.c", "-o", BASELINE)
    results = Results()
    for name in options.only:
        for repeat in range(-1, options.repeats):  # a short first pass fills numba's cache
            print(f"{name}: {repeat + 1} of {options.repeats}", file=sys.stderr)
            with TemporaryDirectory(dir=options.folder) as folder:
                warm = repeat >= 0
                SECTIONS[name](
                    results if warm else Results(),
                    Path(folder),
                    options.rounds if warm else 3_000_000,
                )
    print(results.table())


if __name__ == "__main__":
    main()
