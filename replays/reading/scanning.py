"""Reads a log's chunks through the fold kernels. Importing this loads numba."""

from collections import Counter
from typing import NoReturn

import numpy as np

from twentyone.engine import Cell
from twentyone.engine.compiler.arrays import I64, U32
from twentyone.engine.compiler.parser import build_parser
from twentyone.engine.kernels.fold import count_events, list_events
from twentyone.engine.runs.workers import Progress, Workers
from twentyone.events import Dealt, Rolled, Seat
from twentyone.events.codebook import split_rounds

from ..format.reader import BATCH, Chunk
from .log_file import LogFile, Rounds


class Scanner:
    """Turns chunks into event ids, each of which stands for an event and the total after it."""

    def __init__(self, log: LogFile) -> None:
        self.log = log
        self._parser, self.parsed_events = build_parser(log.match.graph, log.match.moves)
        self.id_count = self._parser.id_count
        self.ends = np.zeros(self.id_count, np.bool_)
        self.ends[
            [event_id for event_id, parsed in self.parsed_events.items() if parsed.ending]
        ] = True

    def _explain(self, chunk: Chunk, content: bytes) -> NoReturn:
        """Lets the reducers name the fault in a chunk that the kernel refused."""
        for number, data in zip(chunk.wanted, split_rounds(content), strict=False):
            if count_events(self._parser, data) is None:
                self.log.round_from_bytes(number, data)
        raise chunk.fault(f"the events do not make up the {len(chunk.wanted):,} rounds declared")

    def count(self, chunk: Chunk) -> I64:
        """How often each event id comes up."""
        counts = count_events(self._parser, content := chunk.read())
        if counts is None or counts[self.ends].sum() != len(chunk.wanted):
            self._explain(chunk, content)
        return counts

    def trace(self, chunk: Chunk) -> U32:
        """Each event's id."""
        event_ids = list_events(self._parser, content := chunk.read())
        if event_ids is None:
            self._explain(chunk, content)
        chunk.check_count(content, len(chunk.wanted))
        return event_ids

    def fold(self, rounds: Rounds, workers: Workers, progress: Progress | None) -> Cell:
        """The log's counts, draws included."""
        total = np.zeros(self.id_count, np.int64)
        for counts in workers.map(self.count, self.log.chunks(rounds), BATCH):
            total += counts
            if progress:
                progress(int(counts[self.ends].sum()))
        match = self.log.match
        counted = [
            (parsed, int(total[event_id])) for event_id, parsed in self.parsed_events.items()
        ]
        draws: Counter[Seat] = Counter()
        for parsed, count in counted:
            if isinstance(parsed.event, Rolled | Dealt):
                draws[parsed.event.seat] += count
        endings = [(parsed.ending, count) for parsed, count in counted if parsed.ending]
        by_seat = {seat: draws[seat] for seat in match.game.seats}
        return Cell.count(match.matchup, endings, match.game.seats, by_seat)
