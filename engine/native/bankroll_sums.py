"""Follows a player's money through chunks of results, in order. Importing this loads numba."""

from collections import Counter
from math import sqrt

import numpy as np

from twentyone.events import Outcome
from twentyone.events.money import TENTHS, in_stakes

from ..basics import I64, U32
from ..statistics import Bankroll, Checkpoint
from .jit import kernel

PATHS, PATH_POINTS = 12, 250
CHECKPOINTS, FIRST_CHECKPOINT = 150, 10
# The places in the array that carries the sums from one chunk to the next.
PLAYED, RUNNING, LOWEST, RUINED, WINS, LOSSES, MOST_WINS, MOST_LOSSES, TOTAL, SQUARES = range(10)


@kernel
def _follow(numbers: U32, amounts: I64, start: int, stretch: int, sums: I64, finals: I64) -> int:
    """Adds rounds that gain `amounts[number]`. Returns how many stretches ended, in `finals`."""
    played, running, lowest, ruined, wins, losses, most_wins, most_losses, total, squares = sums
    ended = 0
    for index in range(len(numbers)):
        amount = amounts[numbers[index]]
        running, total, squares = running + amount, total + amount, squares + amount * amount
        wins, losses = (wins + 1) * (amount > 0), (losses + 1) * (amount < 0)
        most_wins, most_losses = max(most_wins, wins), max(most_losses, losses)
        lowest, played = min(lowest, running), played + 1
        if played == stretch:
            finals[ended] = running
            ended, ruined = ended + 1, ruined + (lowest <= -start)
            played = running = lowest = 0
    after = played, running, lowest, ruined, wins, losses, most_wins, most_losses, total, squares
    for place, value in enumerate(after):
        sums[place] = value
    return ended


def staked(numbers: U32, amounts: I64, bet_numbers: U32, bets: list[int]) -> tuple[U32, I64]:
    """The same results, each multiplied by its round's bet."""
    return numbers + bet_numbers * np.uint32(len(amounts)), np.outer(bets, amounts).ravel()


class BankrollSums:
    """The running sums of so many rounds. Its memory does not grow with them."""

    def __init__(self, start: int, stretch: int, rounds: int) -> None:
        self._start, self._stretch = start, stretch
        self._sums, self._rounds = np.zeros(SQUARES + 1, np.int64), 0
        self._finals: Counter[int] = Counter()
        steps = np.linspace(0, stretch, PATH_POINTS + 1, dtype=int)
        self._steps: list[int] = np.unique(steps).tolist()
        self._paths = range(0, min(PATHS, rounds // stretch) * stretch, stretch)
        self._checkpoints: list[int] = []
        if rounds:
            spaced = np.geomspace(min(FIRST_CHECKPOINT, rounds), rounds, CHECKPOINTS)
            self._checkpoints = sorted({round(each) for each in spaced})
        on_paths = [first + step for first in self._paths for step in self._steps]
        self._wanted = np.unique(np.array([*self._checkpoints, *on_paths], np.int64))
        self._noted = {0: (0, 0)}
        """After each wanted number of rounds, the sum of the results and of their squares."""

    def _note(self, numbers: U32, amounts: I64) -> None:
        places = self._wanted - self._rounds - 1
        if len(places := places[(places >= 0) & (places < len(numbers))]):
            results = amounts[numbers]
            totals = self._sums[TOTAL] + results.cumsum()[places]
            squares = self._sums[SQUARES] + (results**2).cumsum()[places]
            sums = zip(totals.tolist(), squares.tolist(), strict=True)
            self._noted.update(zip((self._rounds + 1 + places).tolist(), sums, strict=True))

    def add(self, numbers: U32, amounts: I64) -> None:
        """Adds the next rounds, each of which gains `amounts[number]` tenths of a stake."""
        self._note(numbers, amounts)
        finals = np.empty(len(numbers) // self._stretch + 1, np.int64)
        ended = _follow(numbers, amounts, TENTHS * self._start, self._stretch, self._sums, finals)
        self._finals.update(finals[:ended].tolist())
        self._rounds += len(numbers)

    def _checkpoint(self, rounds: int) -> Checkpoint:
        total, squares = self._noted[rounds]
        mean, mean_square = total / (TENTHS * rounds), squares / (TENTHS**2 * rounds)
        return Checkpoint(rounds, mean, sqrt(max(0, mean_square - mean**2) / rounds))

    def _path(self, first: int) -> tuple[tuple[int, float], ...]:
        """The running result in the stretch that starts after so many rounds."""
        before = self._noted[first][0]
        return tuple((n, in_stakes(self._noted[first + n][0] - before)) for n in self._steps)

    def bankroll(self) -> Bankroll:
        sums = self._sums.tolist()
        return Bankroll(
            start=self._start,
            stretch=self._stretch,
            rounds=self._rounds,
            ruined=sums[RUINED],
            finals={in_stakes(final): count for final, count in sorted(self._finals.items())},
            longest_streaks={Outcome.WIN: sums[MOST_WINS], Outcome.LOSS: sums[MOST_LOSSES]},
            paths=tuple(map(self._path, self._paths)),
            checkpoints=tuple(map(self._checkpoint, self._checkpoints)),
        )
