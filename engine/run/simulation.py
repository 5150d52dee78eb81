"""Computer against computer: one round on the plain path, or many through the kernel."""

import logging
from functools import partial
from typing import Any

from attrs import evolve

from ..arrays import U32
from ..limits import MAX_ROUND, whole
from ..play import (
    EncodedRounds,
    Job,
    Match,
    Round,
    batch_rounds,
    check_start,
    choose_seed,
    kernels_for,
    naming_the_state,
    rounds_from_seed,
)
from ..query import Bets, By, Count, IndexSets, Of, Question, Where
from ..rules import BaseGame, Dealer, Player, Policy, current_rules
from ..stats import Cell, Table
from ..workers import Progress, Workers, open_workers, round_range, spans
from .seating import Seats, check_count_has_use, match_for
from .tables import measured_table

SPAN = 2**20  # rounds to a task: a hundredth of a second
PLAIN_SPAN = 2**10  # or this many through the reducers
TALLY_SPAN = 2**16  # or this many, if their events have to be kept for a moment

log = logging.getLogger("twentyone")


def _count_rounds(
    match: Match, seed: int, rounds: range, workers: Workers, progress: Progress | None
) -> Cell:
    """The counts of these rounds, none of which is kept."""
    log.info("run", extra={"match": match, "seed": seed, "rounds": rounds})
    kernels = kernels_for(match, len(rounds), Job.PLAY)
    count, _, endings, _ = simulator = kernels.simulator(writes=False)
    size = SPAN if kernels.is_compiled else max(PLAIN_SPAN, match.codec.block_rounds)
    size = min(size, batch_rounds(match, kernels, simulator))
    total, parts = count(seed, range(0)), partial(spans, rounds, size)
    counted = kernels.sharing(workers).map(partial(count, seed), parts())
    with naming_the_state(match):
        for span, counts in zip(parts(), counted, strict=True):
            total += counts
            log.debug("chunk", extra={"rounds": len(span)})
            if progress:
                progress(len(span))
    return match.cell(endings(total))


def _tally_rounds(
    match: Match,
    question: Question,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
) -> Cell:
    """Writes the rounds' events to memory, and folds the question's fields over them."""
    from ..tally import Counts, Tallier

    kernels = kernels_for(match, len(rounds), Job.READ)
    simulator = kernels.simulator()
    scan, write = kernels.scan(), partial(simulator.write, seed)
    tallier = Tallier(match, question, scan)

    def trace(encoded: EncodedRounds) -> U32:
        event_ids = scan.trace(encoded)
        assert event_ids is not None
        return event_ids

    def tally(span: range, written: tuple[object, Any] | None = None) -> tuple[Counts, int]:
        encoded = EncodedRounds(bytes((written or write(span))[1]), span)
        return tallier.count(encoded, partial(trace, encoded)), len(span)

    size = min(TALLY_SPAN, batch_rounds(match, kernels, simulator))
    parts, workers = spans(rounds, size), kernels.sharing(workers)
    with naming_the_state(match):
        if workers.is_remote:  # Only this process has the tallier, so the events come back to it.
            written = workers.map(write, spans(rounds, size))
            return tallier.cell(map(tally, parts, written), progress)
        return tallier.cell(workers.map(tally, parts), progress)


def cell_of_rounds(
    match: Match,
    question: Question,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
) -> Cell:
    """Plays these rounds, and answers the question about them, if it asks anything."""
    if question:
        return _tally_rounds(match, question, seed, rounds, workers, progress)
    return _count_rounds(match, seed, rounds, workers, progress)


def play_round(
    game: BaseGame,
    number: int = 1,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    indices: IndexSets = None,
    count: Count = None,
    seed: int | None = None,
) -> Round:
    """One round between computers, exactly as a simulation with this seed plays it."""
    number = whole("the round", number, 1, MAX_ROUND)
    check_count_has_use(indices, count)
    match = match_for(game, player, dealer, seats).with_indices(indices, count)
    return next(rounds_from_seed(match, choose_seed(seed), range(number, number + 1)))


@current_rules()
def simulate(
    game: BaseGame,
    rounds: int,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    indices: IndexSets = None,
    seed: int | None = None,
    first_round: int = 1,
    of: Of = None,
    by: By = None,
    where: Where = None,
    count: Count = None,
    bets: Bets = None,
    bet_spread: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """The statistics of a run, as a table of one cell. `twentyone.replays.record` also logs it."""
    numbers, seed = round_range(rounds, first_round), choose_seed(seed)
    match = match_for(game, player, dealer, seats).with_indices(indices, count)
    check_start(match, numbers.start)
    question = match.question(by, where, count, bets, bet_spread, of)
    with open_workers(workers, scheduler) as pool:
        cell = cell_of_rounds(match, question, seed, numbers, pool, progress)
    return evolve(measured_table([match], [cell], question), seed=seed)
