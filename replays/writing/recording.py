"""Simulations that write every event to a log."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve

from twentyone.engine import BaseGame, Cell, Dealer, Player, Policy, Table
from twentyone.engine.matches import Match, Simulator, check_start
from twentyone.engine.questions import Bets, By, Count, Where
from twentyone.engine.rounds import choose_seed
from twentyone.engine.runs import with_exact_values
from twentyone.engine.seating import engine_of, match_for, question_for
from twentyone.engine.statistics import table_for
from twentyone.engine.workers import Progress, Workers, open_workers, round_range, spans

from ..disk.outputs import check_output
from ..disk.paths import PathLike, as_path
from ..format.header_match import encode_header
from ..format.records import ZSTD, Sealed, chunk_rounds, seal
from ..format.writer import Writer
from ..reading.log_file import LogFile
from .new_logs import new_log
from .resuming import (
    audited,
    check_mode,
    check_total,
    claimed_for_resume,
    open_for_resume,
    rewriting,
)

logger = logging.getLogger("twentyone")


def make_chunk(
    write: Callable[[int, range], tuple[Any, Any]], seed: int, compress: bool, rounds: range
) -> tuple[Any, Sealed]:
    """One chunk and its counts, simulated, compressed and hashed by whichever worker gets it."""
    counts, content = write(seed, rounds)
    return counts, seal(content, len(rounds), compress=compress)


def _fill(
    writer: Writer,
    match: Match,
    simulator: Simulator,
    seed: int,
    stop: int,
    compress: bool,
    workers: Workers,
    progress: Progress | None,
) -> Cell:
    """Writes the rounds from the writer's cursor up to `stop`, and counts them."""
    count, write, endings = simulator
    rounds = range(writer.cursor.round, stop)
    logger.info("run", extra={"match": match, "seed": seed, "rounds": rounds, "log": writer.path})
    total = count(seed, range(0))
    job, workers = partial(make_chunk, write, seed, compress), match.kernels.sharing(workers)
    try:
        for counts, chunk in workers.map(
            job, spans(rounds, chunk_rounds(match.codec.longest_bytes))
        ):
            writer.append(chunk)
            total += counts
            if progress:
                progress(chunk.rounds)
    except KeyboardInterrupt as interrupt:
        if writer.rounds:
            interrupt.add_note(f"The finished rounds are in {writer.path}; --resume carries on.")
        raise
    return match.cell(endings(total))


def record_match(
    path: Path,
    match: Match,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
    *,
    compress: bool,
    force: bool,
) -> tuple[Cell, str]:
    """Writes a new log. Returns its counts and its digest."""
    header = encode_header(match, seed, rounds.start)
    simulator = match.kernels.simulator()  # if it fails, that must be before a file is touched
    with new_log(path, header, rounds.start, force=force) as writer:
        cell = _fill(writer, match, simulator, seed, rounds.stop, compress, workers, progress)
        return cell, writer.finish()


def extend(
    log: LogFile, total: int, workers: Workers, progress: Progress | None, *, compress: bool
) -> tuple[Cell, str]:
    """Brings a claimed and audited log up to `total` rounds. Returns counts and digest."""
    from ..reading.scanning import Scanner

    match, seed, held = log.match, log.seed, log.numbers
    stop, size = round_range(total, held.start).stop, chunk_rounds(match.codec.longest_bytes)
    check_total(log.path, len(held), total)
    simulator = match.kernels.simulator()
    compress |= any(frame.codec == ZSTD for _, frame in log.reader.frames(log.reader.start))
    # An unbroken run has no short chunk in its middle, so a short last one is made again. That is
    # done on a copy, since a crash while writing over it would lose its rounds.
    if held and held.stop < stop and (spare := (held.stop - 1) % size):
        with rewriting(log) as writer:
            writer.continue_from(log.reader, held.stop - spare)
            _fill(
                writer,
                match,
                simulator,
                seed,
                min(stop, held.stop - spare + size),
                compress,
                workers,
                None,
            )
        log = LogFile(log.path, log.given_game)
    earlier = Scanner(log).fold(None, Workers(None, 1), progress)  # a log's path is never remote
    with Writer(log.path) as writer:
        writer.continue_from(log.reader, log.numbers.stop)
        cell = _fill(writer, match, simulator, seed, stop, compress, workers, progress)
        return cell + earlier, writer.finish()


def record(
    path: PathLike,
    game: BaseGame,
    rounds: int,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seed: int | None = None,
    first_round: int | None = None,
    compress: bool = False,
    force: bool = False,
    resume: bool = False,
    by: By = None,
    where: Where = None,
    count: Count = None,
    bets: Bets = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """Simulates as `twentyone.engine.simulate` does, and logs every event.

    With `resume`, the log gives the seed and any omitted policy, and `rounds` is its new total.
    `by`, `where`, `count` and `bets` shape the table alone: every round is recorded.
    """
    check_mode(compress=compress, force=force, resume=resume)
    engine_of(game)
    out, question = as_path(path), question_for(game, by, where, count, bets)
    numbers = round_range(rounds, 1 if first_round is None else first_round)
    if resume:
        with claimed_for_resume(out), open_workers(workers, scheduler) as pool:
            log = audited(open_for_resume(out, game, player, dealer, seed, first_round), workers)
            match, seed = log.match, log.seed
            cell, digest = extend(log, rounds, pool, progress, compress=compress)
    else:
        match, seed = match_for(game, player, dealer), choose_seed(seed)
        check_start(match, numbers.start)
        check_output(out, force=force)
        with open_workers(workers, scheduler) as pool:
            cell, digest = record_match(
                out, match, seed, numbers, pool, progress, compress=compress, force=force
            )
    if question:
        from ..reading.scanning import Asker

        with open_workers(workers) as pool:
            cell = Asker(LogFile(out, type(game)), question).answer(None, pool, None)
    table = table_for(question, game, with_exact_values([cell], [match], question))
    return evolve(table, seed=seed, digest=digest)
