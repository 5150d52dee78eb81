"""The risk of ruin, from the order of a log's results."""

from numbers import Real
from typing import Any

from attrs import evolve

from twentyone.engine import BaseGame, UsageError
from twentyone.engine.limits import MAX_ROUND, whole
from twentyone.engine.play import EncodedRounds
from twentyone.engine.query import Bets, Count
from twentyone.engine.stats import Bankroll
from twentyone.engine.workers import Progress, open_workers

from ..format.reader import Chunk
from ..log import LogSource, open_log
from ..reading.log_file import Rounds
from ..reading.scanning import Scanner

DEFAULT_START, DEFAULT_STRETCH = 20, 500


def bankroll(
    log: LogSource,
    start: int = DEFAULT_START,
    stretch: int = DEFAULT_STRETCH,
    *,
    rounds: Rounds = None,
    count: Count = None,
    bets: Bets = None,
    bet_spread: int | None = None,
    risk: float | None = None,
    game: type[BaseGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Bankroll:
    """Cuts the log into stretches of so many rounds, each begun with `start` stakes.

    A last, short stretch is dropped. An unfinished log gives its intact rounds. `risk` asks for the
    `bankroll_needed` to keep the chance of ever being ruined to that, such as 0.05.
    """
    start = whole("the start", start, 1, MAX_ROUND)
    stretch = whole("a stretch", stretch, 1, MAX_ROUND)
    if risk is not None and not (isinstance(risk, Real) and 0 < risk < 1):
        raise UsageError(f"a risk is a chance above 0 and below 1, such as 0.05, not {risk!r:.60}")
    opened = open_log(log, game).file
    numbers = opened.select(rounds) or opened.numbers
    question = opened.match.question(count=count, bets=bets, spread=bet_spread)
    from twentyone.engine.tally import BankrollSums, staked

    sums, scanner = BankrollSums(start, stretch, len(numbers)), Scanner(opened, question=question)
    wager, payoffs = question.wager, scanner.scan.payoffs

    def read(chunk: Chunk) -> tuple[EncodedRounds, tuple[Any, Any, int]]:
        encoded = opened.encoded(chunk)
        return encoded, scanner.checked(chunk, encoded, payoffs)

    with open_workers(workers) as pool:
        fitted = scanner.fold(rounds, pool, None).betting if wager and wager.is_fitted else None
        for encoded, (results, amounts, scale) in scanner.map(read, rounds, pool, progress):
            if wager:
                results, amounts = staked(results, amounts, *wager.stakes(encoded, fitted))
            sums.add(results, amounts, scale)
    return evolve(sums.bankroll(), complete=opened.complete, risk=risk and float(risk))
