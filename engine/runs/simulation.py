"""Computer against computer: one round on the plain path, or many through the kernel."""

import logging
from functools import partial
from typing import Any

from attrs import evolve

from ..basics.limits import MAX_ROUND, whole
from ..games.game import AnyGame
from ..games.policies import Dealer, Player, Policy
from ..plain.draws import choose_seed
from ..plain.rounds import Round
from ..questions.question import By, Question, Where, question_for
from ..statistics.cells import Cell
from ..statistics.table import Table, table_for
from .exact_values import with_exact_values
from .match import Match
from .workers import Progress, Workers, open_workers, round_range, spans

SPAN = 2**20  # rounds to a task: a hundredth of a second
TALLY_SPAN = 2**16  # or this many, if their events have to be kept for a moment
PLAIN_ROUNDS = 100  # up to here the reducers finish long before numba would have loaded

log = logging.getLogger("twentyone")


def _count_plainly(match: Match, seed: int, rounds: range, progress: Progress | None) -> Cell:
    played = (match.round_from_seed(seed, number) for number in rounds)
    endings = [(match.referee.ending(each.outcome, each.moments[-1].state), 1) for each in played]
    if progress:
        progress(len(rounds))
    return Cell.count(match.matchup, endings, match.game.seats)


def count_rounds(
    match: Match, seed: int, rounds: range, workers: Workers, progress: Progress | None
) -> Cell:
    """The counts of these rounds, none of which is kept."""
    log.info("run", extra={"match": match, "seed": seed, "rounds": rounds})
    if len(rounds) <= PLAIN_ROUNDS:
        return _count_plainly(match, seed, rounds, progress)
    from ..compiler.play_arrays import build_play_arrays
    from ..kernels.play import count_endings

    arrays, endings = build_play_arrays(match.graph, match.moves, writes=False)
    total = count_endings(arrays, seed, range(0))
    for counts in workers.map(partial(count_endings, arrays, seed), spans(rounds, SPAN)):
        total += counts
        log.debug("chunk", extra={"rounds": (done := int(counts.sum()))})
        if progress:
            progress(done)
    return Cell.count(match.matchup, zip(endings, total.tolist(), strict=True), match.game.seats)


def _tally_rounds(
    match: Match,
    question: Question,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
) -> Cell:
    """Writes the rounds' events to memory, and folds the question's fields over them."""
    from ..compiler.parser import build_parser
    from ..compiler.play_arrays import build_play_arrays
    from ..kernels.fold import list_events
    from ..kernels.play import write_events
    from .tallying import Tallier

    parser, parsed = build_parser(match.graph, match.moves)
    tallier = Tallier(match, question, parsed)
    write = partial(write_events, build_play_arrays(match.graph, match.moves)[0], seed)

    def traced(content: bytes) -> Any:
        return list_events(parser, content)

    if workers.is_remote:  # a cluster gets no user's code, so the events come back to be folded
        written = zip(
            workers.map(write, spans(rounds, TALLY_SPAN)), spans(rounds, TALLY_SPAN), strict=True
        )
        parts = ((tallier.count(traced(events), span), len(span)) for (_, events), span in written)
        return tallier.cell(parts, progress)

    def job(span: range) -> tuple[Any, int]:
        return tallier.count(traced(write(span)[1]), span), len(span)

    return tallier.cell(workers.map(job, spans(rounds, TALLY_SPAN)), progress)


def play_round(
    game: AnyGame,
    number: int = 1,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seed: int | None = None,
) -> Round:
    """One round between computers, exactly as a simulation with this seed plays it."""
    number = whole("the round", number, 1, MAX_ROUND)
    return Match.of(game, player, dealer).round_from_seed(choose_seed(seed), number)


def simulate(
    game: AnyGame,
    rounds: int,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seed: int | None = None,
    first_round: int = 1,
    by: By = None,
    where: Where = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """The statistics of a run, as a table of one cell. `twentyone.replays.record` also logs it."""
    numbers, seed = round_range(rounds, first_round), choose_seed(seed)
    match = Match.of(game, player, dealer)
    question = question_for(game, by, where)
    with open_workers(workers, scheduler) as pool:
        if question:
            cell = _tally_rounds(match, question, seed, numbers, pool, progress)
        else:
            cell = count_rounds(match, seed, numbers, pool, progress)
    return evolve(
        table_for(question, game, with_exact_values([cell], [match], question)), seed=seed
    )
