"""The risk of ruin, from the order of a log's results."""

from functools import partial

from attrs import evolve

from twentyone.engine import BaseGame
from twentyone.engine.basics import MAX_ROUND, whole
from twentyone.engine.questions import Bets, Count
from twentyone.engine.seating import question_for
from twentyone.engine.statistics import Bankroll
from twentyone.engine.workers import Progress, open_workers

from ..log import LogSource, file_of
from ..reading.log_file import Rounds

DEFAULT_START, DEFAULT_STRETCH = 20, 500


def bankroll(
    log: LogSource,
    start: int = DEFAULT_START,
    stretch: int = DEFAULT_STRETCH,
    *,
    rounds: Rounds = None,
    count: Count = None,
    bets: Bets = None,
    game: type[BaseGame] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Bankroll:
    """Cuts the log into stretches of so many rounds, each begun with `start` stakes.

    A last, short stretch is dropped. An unfinished log gives its intact rounds.
    """
    start = whole("the start", start, 1, MAX_ROUND)
    stretch = whole("a stretch", stretch, 1, MAX_ROUND)
    opened = file_of(log, game)
    numbers = opened.select(rounds) or opened.numbers
    bet = question_for(opened.match.game, count=count, bets=bets).bet

    from twentyone.engine.native import BankrollSums, staked

    from ..reading.scanning import Scanner

    sums, scanner = BankrollSums(start, stretch, len(numbers)), Scanner(opened)
    read = partial(scanner.read, kernel=scanner.scan.results)
    with open_workers(workers) as pool:
        for encoded, (results, amounts) in scanner.map(read, rounds, pool):
            if bet and bet.of_rounds:
                results, amounts = staked(results, amounts, *bet.of_rounds(encoded))
            sums.add(results, amounts)
            if progress:
                progress(len(results))
    return evolve(sums.bankroll(), complete=opened.complete)
