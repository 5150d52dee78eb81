"""Re-judges recorded draws under every earlier stop. Importing this loads numba."""

from collections.abc import Sequence

import numpy as np

from twentyone.engine import Cell, Paired
from twentyone.engine.graph import GraphMatch
from twentyone.engine.graph.kernels.comparison import Comparison
from twentyone.engine.graph.kernels.walk import gather_draws
from twentyone.engine.graph.kernels.walker import Sums
from twentyone.engine.workers import Progress, Workers
from twentyone.events import Dealt, Rolled, Seat

from ..format.reader import Chunk
from ..reading.log_file import LogFile, Rounds
from ..reading.scanning import Scanner


def rejudge(
    log: LogFile,
    lineup: Sequence[Sequence[GraphMatch]],
    rounds: Rounds,
    workers: Workers,
    progress: Progress | None,
) -> tuple[list[Cell], list[Paired]]:
    """The cells of these matches, played on the log's draws with the player's recorded moves."""
    scanner = Scanner(log)
    graph = lineup[-1][-1].graph  # the recorded match, whose rounds are the longest
    comparisons = [Comparison(matches, recorded=True) for matches in lineup]
    actions = np.full((scanner.scan.id_count, 2), -1, np.int32)
    for event_id, (event, _, ending, _) in scanner.scan.parsed_events.items():
        if isinstance(event, Rolled | Dealt):
            actions[event_id] = event.seat == Seat.DEALER, graph.referee.draw_of[event]
        else:
            actions[event_id, 1] = ending is not None

    def walk(chunk: Chunk) -> list[Sums]:
        event_ids = scanner.trace(chunk)
        draws = np.empty((len(Seat), graph.most_draws, len(chunk.wanted)), np.uint16)
        drawn = np.zeros((len(Seat), len(chunk.wanted)), np.uint16)
        gather_draws(event_ids, actions, draws, drawn)
        parts = [comparison.walker.zeros() for comparison in comparisons]
        for comparison, sums in zip(comparisons, parts, strict=True):
            comparison.walker.add(sums, draws, drawn)
        return parts

    totals = [comparison.walker.zeros() for comparison in comparisons]
    for parts in workers.map(walk, log.chunks(rounds)):
        for total, sums in zip(totals, parts, strict=True):
            total.add(sums)
        if progress:
            progress(int(parts[0].rounds[0]))
    results = [c.results(total) for c, total in zip(comparisons, totals, strict=True)]
    return [c for cells, _ in results for c in cells], [p for _, pairs in results for p in pairs]
