"""What a log's rounds would have come to under other stopping rules."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from twentyone.engine import Cell, Moment, Round, UsageError
from twentyone.engine.play import Match, Need, each_round, unfold
from twentyone.engine.rules import HUMAN, RoundEnd
from twentyone.engine.run import PairedSums, SeededComparison, paired_cells, sums_of, varied_seats
from twentyone.engine.stats import Paired
from twentyone.engine.workers import Progress, Workers

from ..reading.log_file import LogFile, Rounds
from ..reading.scanning import Scanner
from ..reading.seed_check import checked_chunks, require_same_rules

LIVE_BATCH = 1000  # rounds


def _played_again(log: LogFile, match: Match, recorded: Round) -> RoundEnd:
    """The round's ending under that match. A person moves as recorded, as long as all else does."""
    stepper, events, moments = match.stepper, recorded.events, list[Moment]()
    draws = stepper.seed_draws(log.seed, recorded.number, None)
    step = stepper.first_step()
    while True:
        *_, last = steps = [*unfold(stepper, step, draws)]
        moments += [moment for each in steps for moment in each.moments]
        if last.need is Need.NOTHING:
            return stepper.ending(moments[-1])
        if tuple(moment.event for moment in moments) != events[: len(moments)]:
            raise UsageError(
                f"under another rule, a person would have to move again in round"
                f" {recorded.number:,} of {log.path}, so there is no what-if"
            )
        step = stepper.next_step(last, stepper.move_shown_by(last.state, events[len(moments)]))


def _from_seed(
    log: LogFile, matches: Sequence[Match], rounds: Rounds, workers: Workers, progress: Progress
) -> tuple[list[Cell], list[Paired]]:
    """Each round is the recorded one up to the first move that changes, and goes on by its seed."""
    require_same_rules(log, rounds)
    numbers = log.select(rounds) or log.numbers
    if HUMAN not in log.match.policies:
        recorded = Scanner(log).fold(rounds, workers, None)
        comparison = SeededComparison(matches, len(numbers))
        found = comparison.run(log.seed, numbers, workers, lambda n: progress(n // len(matches)))
        if recorded.payoffs != next(c.payoffs for c in found[0] if c.key == recorded.key):
            deque(checked_chunks(log, log.select(rounds), workers), 0)  # this names the fault
        return found

    def sums() -> Iterator[PairedSums]:
        recorded = (each for chunk in log.chunks(rounds) for each in log.plain_rounds(chunk))
        while batch := [*islice(recorded, LIVE_BATCH)]:
            results = [each_round(_played_again(log, m, each) for each in batch) for m in matches]
            yield sums_of(results, varied_seats(matches))
            progress(len(batch))

    return paired_cells(matches, sums())


def what_if_cells(
    log: LogFile,
    lineup: list[list[Match]],
    rounds: Rounds,
    workers: Workers,
    progress: Progress | None,
) -> tuple[list[Cell], list[Paired]]:
    """A cell for each of these matches, and how they differ round by round."""
    if log.match.backend.pairs_by_seed:
        return _from_seed(log, lineup[0], rounds, workers, progress or (lambda _: None))
    return Scanner(log, log.match.kernels).rejudge(lineup, rounds, workers, progress)
