"""Times whole commands, and turns repeated timings into rows of a table."""

import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

PROGRAM = Path(sys.executable).with_name("twentyone")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def run(*command: object, cores: int = 1, copies: int = 1, typed: str = "") -> Run:
    """Runs copies of a command at once, on so many cores. Any failure ends the benchmark."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    start = time.perf_counter()
    processes = [
        subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            preexec_fn=lambda: os.sched_setaffinity(0, allowed),
        )
        for _ in range(copies)
    ]
    for process in processes:
        process.stdin.write(typed)
        process.stdin.close()
        output = process.stdout.read()
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"{command} failed:\n{output}")
    return Run(time.perf_counter() - start, usage.ru_maxrss / 1024, output)


def twentyone(line: str, cores: int = 1, typed: str = "") -> Run:
    return run(PROGRAM, *line.split(), cores=cores, typed=typed)


def warm(pairs: list[tuple[str, str]], cores: int = 1) -> list[Run]:
    """The second command of each pair, timed in one process just after the first."""
    lines = [line for pair in pairs for line in pair]
    output = run(sys.executable, Path(__file__).with_name("warm.py"), *lines, cores=cores).output
    return [Run(*json.loads(line)) for line in output.splitlines() if line.startswith("[")]


def last_json(ran: Run) -> dict[str, Any]:
    return json.loads(ran.output.splitlines()[-1])


def check_rate(who: str, wins: int, rounds: int, expected: float, slack: float = 0.0) -> None:
    """Ends the benchmark if a contender was timed doing the wrong thing."""
    if abs(wins / rounds - expected) > slack + 5 * (0.25 / rounds) ** 0.5:
        sys.exit(f"{who} won {wins / rounds:.5f} of its rounds, not {expected:.5f}")


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


class Results:
    """Samples, by what was measured, its unit and its target."""

    def __init__(self) -> None:
        self.samples = defaultdict(list)

    def add(self, what: str, value: float, unit: str, target: object = "") -> None:
        self.samples[what, unit, target].append(value)

    def grid(self, games: list[str], jobs: list[str]) -> str:
        """The medians of the rows that are called "GAME: JOB", each with its target."""
        cells = {
            what: f"{median(values):.2f} ({target})"
            for (what, _, target), values in self.samples.items()
        }
        lines = [["Times C (target)", *jobs], ["---", *["--:"] * len(jobs)]]
        lines += [[game, *(cells.get(f"{game}: {job}", "") for job in jobs)] for game in games]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def table(self, keeps: Callable[[str], bool]) -> str:
        lines = [
            "| Measure | Median | Lowest to highest | Unit | Target |",
            "|---|--:|--:|---|---|",
        ]
        for (what, unit, target), values in self.samples.items():
            if not keeps(what):
                continue
            spread = f"{_figure(min(values))} to {_figure(max(values))}"
            lines.append(f"| {what} | {_figure(median(values))} | {spread} | {unit} | {target} |")
        return "\n".join(lines)
