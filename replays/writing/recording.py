"""Simulations that write every event to a log."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve

from twentyone.engine import BaseGame, Cell, Dealer, Player, Policy, Table
from twentyone.engine.play import (
    Job,
    Match,
    batch_rounds,
    check_start,
    choose_seed,
    kernels_for,
    naming_the_state,
)
from twentyone.engine.query import Bets, By, Count, IndexSets, Of, Where
from twentyone.engine.rules import current_rules
from twentyone.engine.run import Seats, backend_of, match_for, measured_table
from twentyone.engine.workers import ONE_THREAD, Progress, Workers, open_workers, round_range, spans

from ..disk.outputs import check_output
from ..disk.paths import PathLike, as_path
from ..format.header_match import encode_opening
from ..format.records import ZSTD, Sealed, chunk_rounds, fitting_parts, seal
from ..format.writer import Writer, new_log, rewriting
from ..reading.log_file import LogFile
from ..reading.scanning import Scanner
from .resuming import audited, check_mode, check_total, claimed_log, open_for_resume

logger = logging.getLogger("twentyone")


def make_chunks(
    write: Callable[[int, range], tuple[Any, Any]], seed: int, compress: bool, rounds: range
) -> tuple[Any, list[Sealed]]:
    """The rounds' counts and chunks: simulated, compressed and hashed by one worker."""
    counts, content = write(seed, rounds)
    parts = fitting_parts(content, len(rounds))
    return counts, [seal(part, count, compress=compress) for part, count in parts]


class Recorder:
    """Simulates the rounds of one match from one seed into a log."""

    def __init__(self, match: Match, seed: int, rounds: range, workers: Workers) -> None:
        self._match, self._seed, self._rounds = match, seed, rounds
        kernels = kernels_for(match, len(rounds), Job.PLAY)
        self._simulator = kernels.simulator()  # If this fails, no file has been touched yet.
        self._workers = kernels.sharing(workers)
        self._chunk_rounds = chunk_rounds(match.codec.longest_bytes)
        self._batch_rounds = batch_rounds(match, kernels, self._simulator)

    def _chunks(self, rounds: range, compress: bool) -> Iterator[tuple[Any, list[Sealed]]]:
        """Counts and chunks in order. Long rounds come in batches, and are cut into chunks here."""
        write, size, batch = self._simulator.write, self._chunk_rounds, self._batch_rounds
        if batch >= size:
            job = partial(make_chunks, write, self._seed, compress)
            yield from self._workers.map(job, spans(rounds, size))
            return
        written = self._workers.map(partial(write, self._seed), spans(rounds, batch))
        held, waiting = b"", 0
        for span, (counts, content) in zip(spans(rounds, batch), written, strict=True):
            parts = [*fitting_parts(b"".join([held, content]), waiting + len(span))]
            is_last = span.stop == rounds.stop or span[-1] % size == 0
            held, waiting = (b"", 0) if is_last else parts.pop()
            yield counts, [seal(part, count, compress=compress) for part, count in parts]

    def _fill(self, writer: Writer, stop: int, compress: bool, progress: Progress | None) -> Cell:
        """Writes the rounds from the writer's cursor up to `stop`, and counts them."""
        match, seed, path = self._match, self._seed, writer.path
        rounds, total = range(writer.cursor.round, stop), self._simulator.play(seed, range(0))
        logger.info("run", extra={"match": match, "seed": seed, "rounds": rounds, "log": path})
        try:
            with naming_the_state(match):
                for counts, chunks in self._chunks(rounds, compress):
                    total += counts
                    for chunk in chunks:
                        writer.append(chunk)
                        if progress:
                            progress(chunk.rounds)
        except KeyboardInterrupt as interrupt:
            if writer.rounds:
                interrupt.add_note(f"The finished rounds are in {path}; --resume carries on.")
            raise
        return match.cell(self._simulator.endings(total))

    def start(
        self, path: Path, compress: bool, progress: Progress | None, *, force: bool
    ) -> tuple[Cell, str]:
        """Writes a new log, and returns its counts and its digest."""
        opening = encode_opening(self._match, self._seed, self._rounds.start)
        with new_log(path, opening, self._rounds.start, force=force) as writer:
            return self._fill(writer, self._rounds.stop, compress, progress), writer.finish()

    def extend(self, log: LogFile, compress: bool, progress: Progress | None) -> tuple[Cell, str]:
        """Adds the rounds that a claimed and audited log lacks. Returns its counts and digest."""
        held, stop, size = log.numbers, self._rounds.stop, self._chunk_rounds
        compress |= any(frame.codec == ZSTD for _, frame in log.reader.frames(log.reader.start))
        # An unbroken run has no short chunk in its middle, so a short last one is made again. That
        # is done on a copy, since a crash while writing over it would lose its rounds.
        if held and held.stop < stop and (spare := (held.stop - 1) % size):
            with rewriting(log.path) as writer:
                writer.continue_from(log.reader, held.stop - spare)
                self._fill(writer, min(stop, held.stop - spare + size), compress, None)
            log = log.reopened()
        earlier = Scanner(log).fold(None, ONE_THREAD, progress)  # A cluster cannot read the file.
        with Writer(log.path) as writer:
            writer.continue_from(log.reader, log.numbers.stop)
            return self._fill(writer, stop, compress, progress) + earlier, writer.finish()


@current_rules()
def record(
    path: PathLike,
    game: BaseGame,
    rounds: int,
    *,
    player: Player | Policy | None = None,
    dealer: Dealer | Policy | None = None,
    seats: Seats = None,
    indices: IndexSets = None,
    seed: int | None = None,
    first_round: int | None = None,
    compress: bool = False,
    force: bool = False,
    resume: bool = False,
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
    """Simulates as `twentyone.engine.simulate` does, and logs every event.

    With `resume`, the log gives the seed and any omitted policy or indices, and `rounds` is its new
    total. `of`, `by`, `where`, `bets` and `bet_spread` shape the table alone.
    """
    check_mode(compress=compress, force=force, resume=resume)
    backend_of(game)  # refuses whatever is no game
    out, asked = as_path(path), (by, where, count, bets, bet_spread, of)
    numbers = round_range(rounds, 1 if first_round is None else first_round)
    if resume:
        with claimed_log(out), open_workers(workers, scheduler) as pool:
            given = out, game, seats, seed, first_round
            log = open_for_resume(
                *given, player=player, dealer=dealer, indices=indices, count=count
            )
            match, seed, question = log.match, log.seed, log.match.question(*asked)
            audited(log, workers)
            numbers = round_range(rounds, log.header.first_round)
            check_total(out, len(log.numbers), rounds)
            cell, digest = Recorder(match, seed, numbers, pool).extend(log, compress, progress)
    else:
        match = match_for(game, player, dealer, seats).with_indices(indices, count)
        seed, question = choose_seed(seed), match.question(*asked)
        check_start(match, numbers.start)
        check_output(out, force=force)
        with open_workers(workers, scheduler) as pool:
            recorder = Recorder(match, seed, numbers, pool)
            cell, digest = recorder.start(out, compress, progress, force=force)
    if question:
        scanner = Scanner(LogFile(out, type(game), match.policies), question=question)
        with open_workers(workers) as pool:
            cell = scanner.fold(None, pool, None)
    return evolve(measured_table([match], [cell], question), seed=seed, digest=digest)
