"""Simulations that write every event to a log."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from twentyone.engine import BaseGame, Cell, Dealer, Player, Policy, Table
from twentyone.engine.play import (
    Job,
    Kernels,
    Match,
    Simulator,
    batch_rounds,
    check_start,
    choose_seed,
    kernels_for,
    naming_the_state,
)
from twentyone.engine.query import Bets, By, Count, IndexSets, Where
from twentyone.engine.rules import current_rules
from twentyone.engine.run import Seats, backend_of, match_for, measured_table
from twentyone.engine.workers import Progress, Workers, open_workers, round_range, spans

from ..disk.outputs import check_output
from ..disk.paths import PathLike, as_path
from ..format.header_match import encode_opening
from ..format.records import ZSTD, Sealed, chunk_rounds, fitting_parts, seal
from ..format.writer import Writer
from ..reading.log_file import LogFile
from ..reading.scanning import Scanner
from .new_logs import new_log
from .resuming import audited, check_mode, check_total, claimed_log, open_for_resume, rewriting

logger = logging.getLogger("twentyone")


def make_chunks(
    write: Callable[[int, range], tuple[Any, Any]], seed: int, compress: bool, rounds: range
) -> tuple[Any, list[Sealed]]:
    """The rounds' counts and chunks: simulated, compressed and hashed by one worker."""
    counts, content = write(seed, rounds)
    parts = fitting_parts(content, len(rounds))
    return counts, [seal(part, count, compress=compress) for part, count in parts]


@frozen
class Recorder:
    """Simulates rounds into logs. Its public methods return a log's counts and its digest."""

    workers: Workers
    progress: Progress | None
    compress: bool

    def _chunks(
        self, match: Match, kernels: Kernels, kernel: Simulator, seed: int, rounds: range
    ) -> Iterator[tuple[Any, list[Sealed]]]:
        """Counts and chunks in order. Long rounds come in batches, and are cut into chunks here."""
        workers, size = kernels.sharing(self.workers), chunk_rounds(match.codec.longest_bytes)
        if (batch := batch_rounds(match, kernels, kernel)) >= size:
            job = partial(make_chunks, kernel.write, seed, self.compress)
            yield from workers.map(job, spans(rounds, size))
            return
        written = workers.map(partial(kernel.write, seed), spans(rounds, batch))
        held, waiting = b"", 0
        for span, (counts, content) in zip(spans(rounds, batch), written, strict=True):
            parts = [*fitting_parts(b"".join([held, content]), waiting + len(span))]
            is_last = span.stop == rounds.stop or span[-1] % size == 0
            held, waiting = (b"", 0) if is_last else parts.pop()
            yield counts, [seal(part, count, compress=self.compress) for part, count in parts]

    def _fill(
        self,
        writer: Writer,
        match: Match,
        kernels: Kernels,
        kernel: Simulator,
        seed: int,
        stop: int,
    ) -> Cell:
        """Writes the rounds from the writer's cursor up to `stop`, and counts them."""
        rounds, path = range(writer.cursor.round, stop), writer.path
        logger.info("run", extra={"match": match, "seed": seed, "rounds": rounds, "log": path})
        total = kernel.play(seed, range(0))
        try:
            with naming_the_state(match):
                for counts, chunks in self._chunks(match, kernels, kernel, seed, rounds):
                    total += counts
                    for chunk in chunks:
                        writer.append(chunk)
                        if self.progress:
                            self.progress(chunk.rounds)
        except KeyboardInterrupt as interrupt:
            if writer.rounds:
                interrupt.add_note(f"The finished rounds are in {path}; --resume carries on.")
            raise
        return match.cell(kernel.endings(total))

    def start(
        self, path: Path, match: Match, seed: int, rounds: range, *, force: bool
    ) -> tuple[Cell, str]:
        """Writes a new log."""
        opening = encode_opening(match, seed, rounds.start)
        kernels = kernels_for(match, len(rounds), Job.PLAY)
        kernel = kernels.simulator()  # if it fails, that must be before a file is touched
        with new_log(path, opening, rounds.start, force=force) as writer:
            return self._fill(writer, match, kernels, kernel, seed, rounds.stop), writer.finish()

    def extend(self, log: LogFile, total: int) -> tuple[Cell, str]:
        """Brings a claimed and audited log up to `total` rounds."""
        match, seed, held = log.match, log.seed, log.numbers
        stop, size = round_range(total, held.start).stop, chunk_rounds(match.codec.longest_bytes)
        check_total(log.path, len(held), total)
        kernels = kernels_for(match, total, Job.PLAY)
        kernel = kernels.simulator()
        is_compressed = any(frame.codec == ZSTD for _, frame in log.reader.frames(log.reader.start))
        recorder = evolve(self, compress=self.compress or is_compressed)
        # An unbroken run has no short chunk in its middle, so a short last one is made again. That
        # is done on a copy, since a crash while writing over it would lose its rounds.
        if held and held.stop < stop and (spare := (held.stop - 1) % size):
            with rewriting(log) as writer:
                writer.continue_from(log.reader, held.stop - spare)
                chunk_stop = min(stop, held.stop - spare + size)
                evolve(recorder, progress=None)._fill(
                    writer, match, kernels, kernel, seed, chunk_stop
                )
            log = log.reopened()
        earlier = Scanner(log).fold(None, Workers(None, 1), self.progress)  # a log is never remote
        with Writer(log.path) as writer:
            writer.continue_from(log.reader, log.numbers.stop)
            return recorder._fill(
                writer, match, kernels, kernel, seed, stop
            ) + earlier, writer.finish()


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
    total. `by`, `where`, `bets` and `bet_spread` shape the table alone.
    """
    check_mode(compress=compress, force=force, resume=resume)
    backend_of(game)  # refuses whatever is no game
    out, asked = as_path(path), (by, where, count, bets, bet_spread)
    numbers = round_range(rounds, 1 if first_round is None else first_round)
    if resume:
        with claimed_log(out), open_workers(workers, scheduler) as pool:
            given = player, dealer, seats, seed, first_round
            log = open_for_resume(out, game, *given, indices=indices, count=count)
            match, seed, question = log.match, log.seed, log.match.question(*asked)
            audited(log, workers)
            cell, digest = Recorder(pool, progress, compress).extend(log, rounds)
    else:
        match = match_for(game, player, dealer, seats).with_indices(indices, count)
        seed, question = choose_seed(seed), match.question(*asked)
        check_start(match, numbers.start)
        check_output(out, force=force)
        with open_workers(workers, scheduler) as pool:
            recorder = Recorder(pool, progress, compress)
            cell, digest = recorder.start(out, match, seed, numbers, force=force)
    if question:
        from ..reading.asking import Asker

        with open_workers(workers) as pool:
            cell = Asker(LogFile(out, type(game), match.policies), question).answer(
                None, pool, None
            )
    table = measured_table([match], [cell], question)
    return evolve(table, seed=seed, digest=digest)
