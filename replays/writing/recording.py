"""Simulations that write every event to a log."""

import logging
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from twentyone.engine import Cell, Dealer, Player, Table
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.policies import Policy
from twentyone.engine.plain.draws import choose_seed
from twentyone.engine.runs.match import Match
from twentyone.engine.runs.solving import with_exact_values
from twentyone.engine.runs.workers import Progress, Workers, open_workers, round_range, spans

from ..disk.outputs import PathLike, as_path, check_output
from ..format import records
from ..format.header import encode_header
from ..format.records import MAX_CHUNK_BYTES, ZSTD, Sealed, seal
from ..format.writer import Writer
from ..reading.log_file import LogFile
from .resuming import audited, check_mode, check_total, open_for_resume

if TYPE_CHECKING:
    from twentyone.engine.compiler.arrays import I64
    from twentyone.engine.compiler.play_arrays import PlayArrays

logger = logging.getLogger("twentyone")


def chunk_rounds(match: Match) -> int:
    """Chunks end on the multiples of this. It depends on the rules alone, as digests must."""
    rounds = records.CHUNK_ROUNDS
    while rounds * match.graph.longest_bytes > MAX_CHUNK_BYTES:
        rounds //= 2
    return rounds


def make_chunk(
    arrays: "PlayArrays", seed: int, compress: bool, rounds: range
) -> tuple["I64", Sealed]:
    """One chunk and its counts, simulated, compressed and hashed by whichever worker gets it."""
    from twentyone.engine.kernels.play import write_events

    counts, content = write_events(arrays, seed, rounds)
    return counts, seal(content, len(rounds), compress=compress)


def _fill(
    writer: Writer,
    match: Match,
    seed: int,
    stop: int,
    compress: bool,
    workers: Workers,
    progress: Progress | None,
) -> Cell:
    """Writes the rounds from the writer's cursor up to `stop`, and counts them."""
    import numpy as np

    from twentyone.engine.compiler.play_arrays import build_play_arrays

    arrays, endings = build_play_arrays(match.graph, match.moves)
    rounds = range(writer.cursor.round, stop)
    logger.info("run", extra={"match": match, "seed": seed, "rounds": rounds, "log": writer.path})
    total = np.zeros(len(endings), np.int64)
    job = partial(make_chunk, arrays, seed, compress)
    for counts, chunk in workers.map(job, spans(rounds, chunk_rounds(match))):
        writer.append(chunk)
        total += counts
        if progress:
            progress(chunk.rounds)
    return Cell.count(match.matchup, zip(endings, total.tolist(), strict=True), match.game.seats)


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
    match.moves  # noqa: B018 - a policy that cannot be compiled must fail before a file is touched
    with Writer.create(path, header, rounds.start, force=force) as writer:
        return _fill(writer, match, seed, rounds.stop, compress, workers, progress), writer.finish()


def extend(
    writer: Writer,
    log: LogFile,
    total: int,
    workers: Workers,
    progress: Progress | None,
    *,
    compress: bool,
) -> tuple[Cell, str]:
    """Brings an audited log up to `total` rounds. Returns all their counts, and its digest."""
    from ..reading.scanning import Scanner

    match, header, reader = log.match, log.header, log.reader
    stop = round_range(total, header.first_round).stop
    check_total(log.path, len(log.numbers), total)
    # An unbroken run has no short chunk in its middle, so a short last one is made again.
    keep = log.numbers.stop
    writer.continue_from(reader, keep if keep == stop else keep - (keep - 1) % chunk_rounds(match))
    kept = range(header.first_round, writer.cursor.round)
    earlier = Scanner(log).fold(kept, Workers(None, 1), progress) if kept else None  # never remote
    compress |= any(frame.codec == ZSTD for _, frame in reader.frames(reader.start))
    cell = _fill(writer, match, header.seed, stop, compress, workers, progress)
    return cell + earlier if earlier else cell, writer.finish()


def record(
    path: PathLike,
    game: AnyGame,
    rounds: int,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seed: int | None = None,
    first_round: int | None = None,
    compress: bool = False,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """Simulates as `twentyone.engine.simulate` does, and logs every event.

    With `resume`, the log gives the seed and any omitted policy, and `rounds` is its new total.
    """
    check_mode(force=force, resume=resume)
    out = as_path(path)
    numbers = round_range(rounds, 1 if first_round is None else first_round)
    if resume:
        with Writer.reopen(out) as writer, open_workers(workers, scheduler) as pool:
            log = audited(open_for_resume(out, game, player, dealer, seed, first_round), workers)
            match, seed = log.match, log.header.seed
            cell, digest = extend(writer, log, rounds, pool, progress, compress=compress)
    else:
        match, seed = Match.of(game, player, dealer), choose_seed(seed)
        check_output(out, force=force)
        with open_workers(workers, scheduler) as pool:
            cell, digest = record_match(
                out, match, seed, numbers, pool, progress, compress=compress, force=force
            )
    return evolve(Table.of(game, with_exact_values([cell], [match])), seed=seed, digest=digest)
