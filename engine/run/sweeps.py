"""Every pair of stopping rules, or every bound, on the same draws."""

import logging
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain

from attrs import evolve

from ..play import Match, choose_seed
from ..query import Count, IndexSets
from ..rules import current_rules
from ..stats import Cell, Paired, Table
from ..workers import Progress, Workers, open_workers, round_range, spans
from .seating import Games, Policies, line_up
from .simulation import count_rounds
from .tables import measured_table

DEFAULT_ROUNDS = 1_000_000
SPAN = 2**16  # rounds to a task

log = logging.getLogger("twentyone")


def _compare(
    matches: Sequence[Match], seed: int, rounds: range, workers: Workers, progress: Progress | None
) -> tuple[list[Cell], list[Paired]]:
    comparison = matches[1:] and matches[0].kernels.comparison([matches], recorded=False)
    if not comparison:
        return [count_rounds(match, seed, rounds, workers, progress) for match in matches], []
    log.info("run", extra={"cells": len(matches), "seed": seed, "rounds": rounds})

    def advance(done: int) -> None:
        log.debug("chunk", extra={"rounds": done})
        if progress:
            progress(done * len(matches))

    sums = workers.map(partial(comparison.play, seed), spans(rounds, SPAN))
    return comparison.results(sums, advance)


def sweep_lineup(
    lineup: list[list[Match]], seed: int, rounds: range, workers: Workers, progress: Progress | None
) -> Table[Cell]:
    """The table of matches that `line_up` gave."""
    cells: list[Cell] = []
    pairs: list[Paired] = []
    for matches in lineup:
        more_cells, more_pairs = _compare(matches, seed, rounds, workers, progress)
        cells += more_cells
        pairs += more_pairs
    return evolve(measured_table([*chain(*lineup)], cells, pairs=pairs), seed=seed)


@current_rules()
def sweep(
    game: Games,
    rounds: int = DEFAULT_ROUNDS,
    *,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    indices: IndexSets = None,
    count: Count = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Table[Cell]:
    """A cell for each pair of policies, each equal to `simulate` with this seed, and a verdict.

    In blackjack, every player goes by any `indices`. `progress` counts rounds times cells.
    """
    numbers, seed = round_range(rounds), choose_seed(seed)
    lineup = line_up(game, player, dealer, seats, indices=indices, count=count)
    with open_workers(workers, scheduler) as pool:
        return sweep_lineup(lineup, seed, numbers, pool, progress)
