"""The kernel that follows a run of results in order, for bankrolls and streaks."""

from ..basics import I64, U32
from .jit import kernel

# The places in the array that carries the sums from one chunk to the next.
PLAYED, RUNNING, LOWEST, RUINED, WINS, LOSSES, MOST_WINS, MOST_LOSSES, TOTAL, SQUARES = range(10)


@kernel
def follow(numbers: U32, amounts: I64, start: int, stretch: int, sums: I64, finals: I64) -> int:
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
