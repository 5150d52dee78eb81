"""The benchmark behind `make bench`. It needs Linux, a C compiler, npm and 3 GB of RAM disk.

Each repeat measures every contender in turn, and ratios are taken within a repeat, so that drift in
the machine's speed hits both sides alike.
"""

import argparse
import shutil
import sys
from collections.abc import Iterable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from stopwatch import PROGRAM, Results, Run, check_rate, last_json, run, twentyone, warm

HERE = Path(__file__).parent
BUILD = HERE.parent / "build"
C_LOOPS = BASELINE, BLACKJACK_BASELINE, COUNTING_BASELINE, PIG_BASELINE = [
    BUILD / name for name in ("baseline", "blackjack_baseline", "counting_baseline", "pig_baseline")
]
PEERS = BUILD / "peers/bin/python"
PACKAGES = ("events", "engine", "replays", "cli")
SMALL = 1000  # a run this short is all start-up
HIT_OR_STAND_WINS = 0.41  # hitting below 17; the peers' decks differ by less than 0.01


class Case(NamedTuple):
    name: str
    flags: str
    in_c: tuple
    """The C loop and its arguments, with `None` for the rounds."""
    win: float
    targets: tuple
    slack: float = 0
    length: int = 1
    """Its rounds are about so many times as long as the others', so it plays fewer."""


DICE_TARGETS = (2.5, 0.8, 1.6, 1.0)
CASES = ONE_DIE, TWO_DICE, SOLITAIRE, BLACKJACK, _, PIG, _ = (
    Case(
        "One die",
        "dice --player 18 --dealer 17",
        (BASELINE, "dice", None, 1, 18, 17),
        0.5060331933,
        DICE_TARGETS,
    ),
    Case(
        "Two dice",
        "dice --dice 2 --player 16 --dealer 16",
        (BASELINE, "dice", None, 2, 16, 16),
        0.4245365178,
        DICE_TARGETS,
    ),
    Case(
        "Solitaire",
        "solitaire --lower-bound 17",
        (BASELINE, "solitaire", None, 17),
        0.7164145975,
        (2.0, 1.0, 1.5, 1.0),
    ),
    Case(
        "Blackjack",
        "blackjack",
        (BLACKJACK_BASELINE, None, 234),
        0.4334,
        (1.5, 0.9, 1.5, 1.0),
        0.0003,
    ),
    Case(
        "Counting",
        "blackjack --indices illustrious-18",
        (COUNTING_BASELINE, None, 234),
        0.4340,
        (1.2, 0.9, 1.1, 0.8),
        0.0003,
    ),
    Case("Pig", "pig", (PIG_BASELINE, None), 0.5346983262, (1.5, 0.9, 2.0, 0.7), length=10),
    Case(
        "One die, in turns",
        f"{HERE}/turns.py:Turns --player 18 --dealer 17",
        (BASELINE, "dice", None, 1, 18, 17),
        0.5060331933,
        (1.0,),
        0.04,
    ),
)
JOBS = {
    "`simulate`": "simulate {flags} --rounds {rounds} --seed 1",
    "`simulate --out`": "simulate {flags} --rounds {rounds} --seed 1 --out {log} --force",
    "`stats`": "stats {log}",
    "`audit`": "audit {log}",
}
RECORD = JOBS["`simulate --out`"]
QUESTIONS = {
    "`stats --by` two fields": ("stats {log} --by player_first,dealer_first", 1.0),
    "`stats --by` a reducer of 40 values": (f"stats {{log}} --by {HERE}/folding.py:pips", 1.0),
    "a rare `replay --where`": ("replay {log} --where player_draws>=13", 1.0),
    "`bankroll`": ("bankroll {log}", 1.0),
}
SMALL_JOBS = {
    "1,000 rounds of dice": "dice --rounds 1000",
    "1,000 rounds of solitaire": "solitaire --lower-bound 17 --rounds 1000",
    "100 rounds of Pig": "pig --rounds 100",
}
FLOOR = "import numba; numba.njit(lambda x: x + 1)(1)"


def c_loop(case: Case, rounds: int, copies: int = 1) -> float:
    ran = run(
        *(rounds if part is None else part for part in case.in_c), cores=copies, copies=copies
    )
    check_rate("the C loop", int(ran.output.split()[0]), rounds, case.win, case.slack)
    return ran.seconds


def jobs(lines: list[str], case: Case, rounds: int, folder: Path, cores: int = 1) -> list[Run]:
    """Runs the commands in order on one log of so many rounds, and checks what they find."""

    def filled(line: str, count: int) -> str:
        workers = f" --workers {cores}" * (not line.startswith(("replay", "export")))
        text = line.format(
            flags=case.flags, rounds=count, log=folder / f"{count}.t21", folder=folder
        )
        return f"{text} --json{workers}"

    runs = warm([(filled(line, 100 * SMALL), filled(line, rounds)) for line in lines], cores)
    for line, ran in zip(lines, runs, strict=True):
        found = {} if line.startswith(("replay", "export")) else last_json(ran)
        if found.get("cells", [found])[0].get("rounds", rounds) != rounds:
            sys.exit(f"{line} did not cover {rounds} rounds")
        for cell in found.get("cells", ()):
            check_rate(line, cell["wins"], rounds, case.win, case.slack)
    return runs


def log_bytes(folder: Path, rounds: int) -> float:
    return (folder / f"{rounds}.t21").stat().st_size / rounds


def speed(results: Results, folder: Path, short_rounds: int, cases: Iterable[Case] = CASES) -> None:
    for case in cases:
        rounds = short_rounds // case.length
        names, in_c = [*JOBS][: len(case.targets)], c_loop(case, rounds)
        runs = jobs([JOBS[name] for name in names], case, rounds, folder)
        in_c = (in_c + c_loop(case, rounds)) / 2
        for name, ran, target in zip(names, runs, case.targets, strict=True):
            results.add(f"{case.name}: {name}", in_c / ran.seconds, "times C", target)
        if names[1:]:
            most = {ONE_DIE: "at most 14", BLACKJACK: "at most 10"}.get(case, "")
            results.add(f"{case.name}: the C loop", rounds / in_c / 1e6, "million rounds/s")
            results.add(f"{case.name}: its log", log_bytes(folder, rounds), "bytes/round", most)
        if case == BLACKJACK:
            results.add("Blackjack: memory", runs[-1].megabytes, "MB", "under 400")
            seconds = last_json(
                run(sys.executable, HERE / "peers.py", "twentyone_blackjack", folder)
            )["seconds"]
            results.add(
                "Blackjack: `solve` as a warm call",
                seconds * rounds / in_c / 1e6,
                "million rounds of C",
                "at most 12",
            )


def pig(results: Results, folder: Path, rounds: int) -> None:
    """The plain path and the solver, beside bare Python loops over the same reducers."""

    def measure(name: str, python: object = sys.executable) -> tuple[dict[str, Any], Run]:
        ran = run("env", f"XDG_CACHE_HOME={folder}", python, HERE / "pig.py", name, folder)
        return last_json(ran), ran

    (bare, _), (ours, _) = measure("bare_loop"), measure("plain_recording")
    for found in (bare, ours):
        check_rate("Pig in Python", found["wins"], found["rounds"], PIG.win)
    ratio = bare["seconds"] / ours["seconds"]
    results.add("Pig: recording through the reducers", ratio, "times a bare loop", 0.33)
    (search, _), (first, ran), (again, _) = map(measure, ("bare_search", "solving", "solving"))
    if abs(first["value"] - 0.5305927253) > 1e-9 or again["value"] != first["value"]:
        sys.exit(f"Pig was solved wrongly: {first} and {again}")
    results.add("Pig: a bare search", search["seconds"], "s")
    ratio = first["seconds"] / search["seconds"]
    results.add("Pig: the first `solve`", ratio, "bare searches", "at most 2")
    results.add("Pig: the first `solve`, memory", ran.megabytes, "MB", "at most 1,500")
    ratio = again["seconds"] / first["seconds"]
    results.add("Pig: the same `solve` again", ratio, "of the first", "at most 0.1")
    theirs = measure("open_spiel_playing", PEERS)[0]
    check_rate("OpenSpiel's Pig", theirs["wins"], theirs["rounds"], PIG.win)
    results.add("OpenSpiel, Pig", theirs["rounds"] / theirs["seconds"], "rounds/s")
    (theirs, _), (ours, _) = measure("open_spiel_solving", PEERS), measure("solving_a_small_goal")
    if abs(theirs["value"] - ours["value"]) > 1e-5:
        sys.exit(f"the values of Pig differ: {theirs} and {ours}")
    results.add("Pig to 20: `solve`", theirs["seconds"] / ours["seconds"], "times OpenSpiel")
    for count in (rounds // 100, rounds // 10):
        runs = jobs([*JOBS.values()][1:], PIG, count, folder)
        what = f"{count:,} rounds of Pig recorded, folded and audited: memory"
        results.add(what, runs[-1].megabytes, "MB", "flat")


def farkle(results: Results, folder: Path, _: int) -> None:
    """A game that is too big for a graph."""

    def measure(name: str, cores: int = 1) -> dict[str, Any]:
        return last_json(run(sys.executable, HERE / "farkle.py", name, folder, cores=cores))

    bare, one = measure("bare_loop"), measure("one_core")
    check_rate("the bare loop", bare["wins"], bare["rounds"], one["wins"] / one["rounds"], 0.01)
    results.add("Farkle: the bare loop", bare["rounds"] / bare["seconds"], "rounds/s")
    results.add("Farkle: `simulate`", bare["seconds"] / one["seconds"], "times a bare loop", 0.6)
    for what, name in (("a second worker", "two_cores"), ("two Dask workers", "two_dask_workers")):
        if (two := measure(name, cores=2))["wins"] != one["wins"]:
            sys.exit(f"{what} played other rounds")
        results.add(f"Farkle: {what}", one["seconds"] / two["seconds"], "times one", 1.7)
    found = measure("counting")
    for how in ("without the game", "with the game"):
        results.add(
            f"Farkle: `stats` {how}", found["pig"] / found[how], "times Pig's, by byte", 0.5
        )


def workers(results: Results, folder: Path, rounds: int) -> None:
    gain = 2 * c_loop(ONE_DIE, rounds) / c_loop(ONE_DIE, rounds, copies=2)
    one, two = (jobs([*JOBS.values()], ONE_DIE, rounds, folder, cores) for cores in (1, 2))
    for name, alone, shared, target in zip(JOBS, one, two, (85, 70, 70, 70), strict=True):
        share = 100 * alone.seconds / shared.seconds / gain
        results.add(f"One die: {name}, second worker", share, "% of C's speed-up", target)
    (packed,) = jobs([f"{RECORD} --compress"], ONE_DIE, rounds, folder)
    results.add(
        "One die: `--compress`", one[1].seconds / packed.seconds, "times plain recording", 0.5
    )
    results.add(
        "One die: its compressed log", log_bytes(folder, rounds), "bytes/round", "at most 7"
    )


def sweeps(results: Results, _: Path, rounds: int) -> None:
    """The C loop plays a seventh of the pairs, and is scaled to match."""
    pairs, each, swept = list(product(range(1, 22), repeat=2))[3::7], rounds // 100, rounds // 20
    for case, dice in ((ONE_DIE, 1), (TWO_DICE, 2)):
        in_c = [run(BASELINE, "dice", each, dice, *pair) for pair in pairs]
        idle = sum(run(BASELINE, "dice", 1, dice, *pair).seconds for pair in pairs)
        line = f"sweep dice --dice {dice} --workers 1 --json --rounds"
        (ours,) = warm([(f"{line} {SMALL}", f"{line} {swept}")])
        for ran, cell in zip(in_c, last_json(ours)["cells"][3::7], strict=True):
            check_rate("the sweep", int(ran.output.split()[0]), each, cell["wins"] / swept, 0.002)
        ratio = 7 * swept / each * (sum(ran.seconds for ran in in_c) - idle) / ours.seconds
        results.add(f"{case.name}: `sweep` of 441 pairs", ratio, "times C", 10)


def start_up(results: Results, folder: Path, rounds: int) -> None:
    for count in (SMALL, rounds):
        twentyone(f"simulate {ONE_DIE.flags} --rounds {count} --out {folder}/{count}.t21 --force")
    lines = {
        "`--help`": ("--help", "under 1"),
        "`play`, one round": (f"play dice --rounds 1 --out {folder}/live.t21 --force", "under 1"),
        "`play blackjack`, one round": (
            "play blackjack --rounds 1 --seed 3 --no-record",
            "under 1",
        ),
        f"`replay` of round {SMALL:,}": (f"replay {folder}/{SMALL}.t21 --round {SMALL}", "under 1"),
        f"`replay` of round {rounds:,}": (
            f"replay {folder}/{rounds}.t21 --round {rounds}",
            "the same",
        ),
        f"`simulate` of {SMALL:,} rounds": (f"simulate dice --rounds {SMALL}", "under 3"),
    }
    numba = min(run(sys.executable, "-c", "import numba").seconds for _ in range(2))
    results.add("Start-up: `import numba`", 1000 * numba, "ms")
    for name, (line, target) in lines.items():
        seconds = min(twentyone(line, typed="s\n").seconds for _ in range(2))
        results.add(f"Start-up: {name}", seconds / numba, "times that", target)


def first_runs(results: Results, folder: Path, _: int) -> None:
    """Each command starts with empty caches. The floor is a Python that compiles one line."""
    floor = min(run(sys.executable, "-c", FLOOR).seconds for _ in range(3))
    results.add("First run: the floor", 1000 * floor, "ms")

    def first(what: str, target: int, *lines: str) -> None:
        slowest = 0.0
        for line in lines:
            with TemporaryDirectory(dir=folder) as empty:
                caches = f"NUMBA_CACHE_DIR={empty}", f"XDG_CACHE_HOME={empty}"
                ran = run("env", *caches, PROGRAM, *line.split(), typed="s\n" * 5)
            slowest = max(slowest, ran.seconds)
        results.add(f"First run: {what}", slowest / floor, "floors", f"at most {target}")

    log = folder / "first.t21"
    out = f"--seed 1 --out {log} --force"
    for what, flags in SMALL_JOBS.items():
        first(what, 3, f"simulate {flags}", f"simulate {flags} {out}", f"audit {log}")
    first("recording 1,000 rounds of blackjack", 12, f"simulate blackjack --rounds 1000 {out}")
    first("`stats` and `audit` of those", 4, f"stats {log}", f"audit {log}")
    hints = f"play blackjack --hints --rounds 2 {out}"
    first("blackjack's advice, hint or review", 10, "advise blackjack", hints, f"review {log}")
    first("`sweep dice`", 8, "sweep dice")


def scale(results: Results, folder: Path, rounds: int) -> None:
    for count in (rounds // 5, 4 * rounds):
        runs = jobs([*JOBS.values()][1:], ONE_DIE, count, folder)
        what = f"{count:,} rounds recorded, folded and audited"
        results.add(what, 1e9 * sum(ran.seconds for ran in runs) / count, "ns/round", "flat")
        results.add(f"{what}: memory", runs[-1].megabytes, "MB", "flat, under 400")
        (folder / f"{count}.t21").unlink()


def questions(results: Results, folder: Path, rounds: int) -> None:
    in_c, lines = c_loop(ONE_DIE, rounds), [line for line, _ in QUESTIONS.values()]
    _, *runs = jobs([RECORD, *lines], ONE_DIE, rounds, folder)
    for (name, (_, target)), ran in zip(QUESTIONS.items(), runs, strict=True):
        results.add(f"One die: {name}", in_c / ran.seconds, "times C", target)
    results.add("One die: memory for those questions", runs[-1].megabytes, "MB", "flat")
    found = last_json(run(sys.executable, HERE / "folding.py", folder))
    results.add("`log.fold`", found["ready"] / found["fold"], "times `reduce` over a list", 0.5)
    results.add("Iterating a log", found["rounds"] / found["iterate"] / 1e6, "million rounds/s")


def parquet(results: Results, folder: Path, rounds: int) -> None:
    rounds, targets = rounds // 20, {"round": 1, "event": ""}
    lines = [f"export {{log}} --per {per} --out {{folder}}/rows.parquet --force" for per in targets]
    _, *runs = jobs([RECORD, *lines], ONE_DIE, rounds, folder)
    for (per, target), ran, rows in zip(targets.items(), runs, (1, 13), strict=True):
        if round(last_json(ran)["rows"] / rounds) != rows:
            sys.exit("the export lost rows")
        results.add(
            f"`export --per {per}` to Parquet",
            rounds / ran.seconds / 1e6,
            "million rounds/s",
            target,
        )


def crowd(results: Results, *_: object) -> None:
    """Each round is synced, so these logs go to a real disk."""
    with TemporaryDirectory(dir=BUILD) as folder:
        found = last_json(run(sys.executable, HERE / "crowd.py", folder, cores=2))
    results.add(
        "60 players: 95% of moves are answered within", 1000 * found["spread"], "ms", "at most 100"
    )
    results.add("60 players: the board is behind by", found["board_behind"], "s", "at most 3")
    results.add("60 players: the same, all moving in one instant", 1000 * found["at_once"], "ms")


def peers(results: Results, folder: Path, _: int) -> None:
    def peer(name: str, python: object = PEERS) -> dict[str, Any]:
        return last_json(run(python, HERE / "peers.py", name, folder))

    for name, key in (("OpenSpiel", "open_spiel"), ("EnvPool", "env_pool")):
        found = peer(key)
        check_rate(name, found["wins"], found["rounds"], HIT_OR_STAND_WINS, 0.01)
        results.add(f"{name}, hit or stand", found["rounds"] / found["seconds"], "rounds/s")
    speeds = {}
    for key in ("gymnasium_hit_or_stand", "twentyone_hit_or_stand", "twentyone_blackjack_episodes"):
        found = peer(key, sys.executable)
        check_rate(key, found["wins"], found["rounds"], HIT_OR_STAND_WINS, 0.01)
        speeds[key] = found["rounds"] / found["seconds"]
    theirs, ours, from_a_shoe = speeds.values()
    results.add("Gymnasium's `Blackjack-v1`", theirs, "rounds/s")
    results.add("Hit or stand, as an environment", ours / theirs, "times `Blackjack-v1`", 5)
    results.add("Blackjack, as an environment", from_a_shoe / theirs, "times `Blackjack-v1`", 5)
    found = last_json(run("node", HERE / "mhluska.js", BUILD / "peers"))
    check_rate("mhluska's simulator", found["wins"], found["rounds"], BLACKJACK.win, 0.015)
    results.add("mhluska's simulator, blackjack", found["rounds"] / found["seconds"], "rounds/s")
    for name, key in (("JSON Lines", "json_lines"), ("eventsourcing on SQLite", "event_sourcing")):
        found = peer(key)
        check_rate(name, found["wins"], found["rounds"], ONE_DIE.win)
        results.add(f"{name}, writing", found["rounds"] / found["seconds"], "rounds/s")
        results.add(f"{name}, folding", found["rounds"] / found["fold"], "rounds/s")
        results.add(f"{name}, size", found["bytes"] / found["rounds"], "bytes/round")
    for name, key, case in (
        ("441 one-die pairs", "dice", ONE_DIE),
        ("7 solitaire bounds", "solitaire", SOLITAIRE),
    ):
        theirs, ours = peer(f"icepool_{key}"), peer(f"twentyone_{key}", sys.executable)
        if not (theirs["win"] == ours["win"] and abs(ours["win"] - case.win) < 1e-9):
            sys.exit(f"the exact answers differ: {theirs} and {ours}")
        results.add(f"icepool, {name}", 1000 * theirs["seconds"], "ms")
        results.add(f"`solve`, {name}", theirs["seconds"] / ours["seconds"], "times icepool", 1)


SECTIONS = {
    f.__name__: f
    for f in (
        speed,
        pig,
        farkle,
        workers,
        sweeps,
        start_up,
        first_runs,
        scale,
        questions,
        parquet,
        crowd,
        peers,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument("--games", nargs="+", choices=[c.name for c in CASES], help="for speed")
    parser.add_argument("--rounds", type=int, default=50_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--folder", default="/dev/shm", help="a RAM disk")
    options = parser.parse_args()
    need = 15 * options.rounds * (4 if "scale" in options.only else 1)
    if shutil.disk_usage(options.folder).free < need:
        sys.exit(f"{options.folder} needs {need / 1e9:.0f} GB free; lower --rounds, or use --only")
    sources = [HERE.parent / package for package in PACKAGES]
    run(sys.executable, "-m", "compileall", "-q", *sources)  # as pip does
    BUILD.mkdir(exist_ok=True)
    for loop in C_LOOPS:
        run("cc", "-O3", "-march=native", HERE / f"{loop.name}.c", "-o", loop)
    results = Results()
    if options.games:
        SECTIONS["speed"] = partial(speed, cases=[c for c in CASES if c.name in options.games])
    for name, repeat in product(options.only, range(options.repeats)):
        print(f"{name}: {repeat + 1} of {options.repeats}", file=sys.stderr)
        with TemporaryDirectory(dir=options.folder) as folder:
            SECTIONS[name](results, Path(folder), options.rounds)
    games = options.games or [case.name for case in CASES]
    in_grid = {f"{game}: {job}" for game in games for job in JOBS}
    if "speed" in options.only:
        print(results.grid(games, [*JOBS]), end="\n\n")
    print(results.table(lambda what: what not in in_grid))


if __name__ == "__main__":
    main()
