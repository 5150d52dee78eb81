"""What pairing, `gain` and `--of` cost, each as a ratio to the plain job beside it, on one core."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from attrs import frozen

from twentyone.engine import Die, Over, Pig, Rules, ToMove, simulate, sweep
from twentyone.replays import record, stats

REPEATS = 5
RUN = {"seed": 21, "workers": 1}


class Banked(NamedTuple):
    score: int = 0
    pot: int = 0


@frozen
class PigForOne(Rules):
    name = "pig-for-one"
    moves = {"roll": Die(6), "hold": None}  # noqa: RUF012
    default_policy = 20

    def initial(self):
        return Banked()

    def turn(self, state):
        if sum(state) >= 100:
            return Over([0])
        return ToMove(0, ["roll", "hold"] if state.pot else ["roll"])

    def evolve(self, state, event):
        if event.move == "hold":
            return Banked(sum(state))
        return Banked(state.score, 0 if event.drawn == (1,) else state.pot + event.drawn[0])

    def threshold(self, state, total):
        return "hold" if state.pot >= total else "roll"


@frozen
class CostlyTurns(PigForOne):
    def gain(self, state, event):
        return None if state.pot else [-1]


def compare(claim: str, job: Callable[[], object], plain: Callable[[], object]) -> None:
    """The two jobs take turns, and the best processor time of each counts."""
    times: tuple[list[float], list[float]] = [], []
    for _ in range(REPEATS):
        for each, seconds in zip((job, plain), times, strict=True):
            start = time.process_time()
            each()
            seconds.append(time.process_time() - start)
    ours, theirs = map(min, times)
    print(f"| {claim} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.2f} |", flush=True)


def main(folder: Path) -> None:
    game, rounds, log = Pig(), 1_000_000, folder / "pig.t21"

    def cells(seat: int) -> None:
        for total in game.thresholds:
            simulate(game, rounds, seats=[total, 20] if seat == 0 else [20, total], **RUN)

    record(log, game, rounds, seats=[20, 20], **RUN)
    print("| Job, and the plain one | Seconds | Plain | Ratio |\n|---|--:|--:|--:|")
    compare(
        "A paired sweep of Pig; its cells", lambda: sweep(game, rounds, **RUN), lambda: cells(0)
    )
    compare("A what-if; its cells", lambda: stats(log, what_if=True, workers=1), lambda: cells(1))
    compare(
        "Pig for one with a cost for each turn; without",
        lambda: simulate(CostlyTurns(), 20_000_000, **RUN),
        lambda: simulate(PigForOne(), 20_000_000, **RUN),
    )
    compare(
        "`--of moves`; `--by moves`",
        lambda: stats(log, of="moves", workers=1),
        lambda: stats(log, by="moves", workers=1),
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
