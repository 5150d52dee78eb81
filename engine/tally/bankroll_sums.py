"""Follows a player's money through chunks of results, in order. Importing this loads numba."""

from collections import Counter
from fractions import Fraction
from math import sqrt

import numpy as np

from twentyone.events import Outcome

from ..arrays import F64, I64, U32
from ..jit import kernel
from ..rules import as_number, common_scale
from ..stats import Bankroll, Checkpoint

PATHS, PATH_POINTS = 12, 250
CHECKPOINTS, FIRST_CHECKPOINT = 150, 10
# These are the places in the two arrays that carry the sums from one chunk to the next.
PLAYED, RUINED, WINS, LOSSES, MOST_WINS, MOST_LOSSES = range(6)
RUNNING, LOWEST, TOTAL = range(3)


@kernel
def _follow(
    numbers: U32,
    amounts: F64,
    start: float,
    stretch: int,
    counters: I64,
    money: F64,
    times: I64,
    finals: F64,
) -> int:
    """Adds rounds that gain `amounts[number]`, and counts each number in `times`.

    It returns how many stretches ended, and puts their results in `finals`.
    """
    played, ruined, wins, losses, most_wins, most_losses = counters
    running, lowest, total = money
    ended = 0
    for index in range(len(numbers)):
        amount = amounts[numbers[index]]
        times[numbers[index]] += 1
        running, total = running + amount, total + amount
        wins, losses = (wins + 1) * (amount > 0), (losses + 1) * (amount < 0)
        most_wins, most_losses = max(most_wins, wins), max(most_losses, losses)
        lowest, played = min(lowest, running), played + 1
        if played == stretch:
            finals[ended] = running
            ended, ruined = ended + 1, ruined + (lowest <= -start)
            played, running, lowest = 0, 0.0, 0.0
    for place, value in enumerate((played, ruined, wins, losses, most_wins, most_losses)):
        counters[place] = value
    money[RUNNING], money[LOWEST], money[TOTAL] = running, lowest, total
    return ended


def staked(numbers: U32, amounts: F64, bet_numbers: U32, bets: list[int]) -> tuple[U32, F64]:
    """The rounds' results, each multiplied by that round's bet."""
    return numbers + bet_numbers * np.uint32(len(amounts)), np.outer(bets, amounts).ravel()


class BankrollSums:
    """The running sums of a log's rounds. Its memory does not grow with their number.

    Money is counted in floats that hold whole multiples of `1 / _scale` stakes, so that it adds up
    exactly. The scale grows when a chunk brings a payoff with a new denominator.
    """

    def __init__(self, start: int, stretch: int, rounds: int) -> None:
        self._start, self._stretch = start, stretch
        self._counters, self._money = np.zeros(MOST_LOSSES + 1, np.int64), np.zeros(TOTAL + 1)
        self._rounds, self._scale, self._squares = 0, 1, 0.0
        self._results: Counter[float] = Counter()
        self._finals: Counter[float] = Counter()
        steps = np.linspace(0, stretch, PATH_POINTS + 1, dtype=int)
        self._steps: list[int] = np.unique(steps).tolist()
        self._paths = range(0, min(PATHS, rounds // stretch) * stretch, stretch)
        self._checkpoints: list[int] = []
        if rounds:
            spaced = np.geomspace(min(FIRST_CHECKPOINT, rounds), rounds, CHECKPOINTS)
            self._checkpoints = sorted({round(each) for each in spaced})
        on_paths = [first + step for first in self._paths for step in self._steps]
        self._wanted = np.unique(np.array([*self._checkpoints, *on_paths], np.int64))
        self._noted = {0: (Fraction(0), 0.0)}
        """After each wanted number of rounds, the sum of the results and of their squares."""

    def _in_stakes(self, amount: float) -> Fraction:
        return Fraction(amount) / self._scale

    def _note(self, numbers: U32, amounts: F64) -> None:
        """Keeps the sums at those of the wanted numbers of rounds that fall in this chunk."""
        places = self._wanted - self._rounds - 1
        if len(places := places[(places >= 0) & (places < len(numbers))]):
            results = amounts[numbers]
            totals = self._money[TOTAL] + results.cumsum()[places]
            squares = self._squares + (results**2).cumsum()[places] / self._scale**2
            sums = zip(map(self._in_stakes, totals.tolist()), squares.tolist(), strict=True)
            self._noted.update(zip((self._rounds + 1 + places).tolist(), sums, strict=True))

    def add(self, numbers: U32, amounts: F64, own_scale: int) -> None:
        """Adds the next rounds, each of which gains `amounts[number] / own_scale` stakes."""
        scale = common_scale(self._scale, own_scale)
        amounts = amounts * (scale / own_scale)
        self._money *= scale / self._scale
        self._scale = scale
        self._note(numbers, amounts)

        start, stretch = float(self._start * scale), self._stretch
        times, finals = np.zeros(len(amounts), np.int64), np.empty(len(numbers) // stretch + 1)
        ended = _follow(
            numbers, amounts, start, stretch, self._counters, self._money, times, finals
        )
        self._finals.update((finals[:ended] / scale).tolist())
        for number in np.flatnonzero(times).tolist():
            result, rounds = amounts.item(number) / scale, times.item(number)
            self._results[result] += rounds
            self._squares += rounds * result**2
        self._rounds += len(numbers)

    def _checkpoint(self, rounds: int) -> Checkpoint:
        total, squares = self._noted[rounds]
        mean = float(total / rounds)
        return Checkpoint(rounds, mean, sqrt(max(0, squares / rounds - mean**2) / rounds))

    def _path(self, first: int) -> tuple[tuple[int, float], ...]:
        """The running result in the stretch that starts after `first` rounds."""
        before = self._noted[first][0]
        return tuple((n, as_number(self._noted[first + n][0] - before)) for n in self._steps)

    def bankroll(self) -> Bankroll:
        counters = self._counters.tolist()
        return Bankroll(
            start=self._start,
            stretch=self._stretch,
            rounds=self._rounds,
            ruined=counters[RUINED],
            results=dict(sorted(self._results.items())),
            finals={as_number(Fraction(final)): n for final, n in sorted(self._finals.items())},
            longest_streaks={Outcome.WIN: counters[MOST_WINS], Outcome.LOSS: counters[MOST_LOSSES]},
            paths=tuple(map(self._path, self._paths)),
            checkpoints=tuple(map(self._checkpoint, self._checkpoints)),
        )
