"""Every pair of stopping rules, or every bound, on the same draws."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from math import ceil
from time import monotonic
from types import MappingProxyType
from typing import Any, Final, Literal

from attrs import evolve

from ..errors import UsageError
from ..inputs import readable_again
from ..play import Comparison, Match, choose_seed
from ..query import NO_QUESTION, By, Count, IndexSets, Of, Question, Where
from ..rules import Scoring, current_rules
from ..stats import Cell, Paired, Table, merged, one_or_several
from ..workers import Progress, Workers, open_workers, round_range, spans
from .pairs import SeededComparison
from .seating import Games, Lineup, Policies, by_table, line_up
from .simulation import cell_of_rounds
from .tables import judged_table, measured_table

DEFAULT_ROUNDS = 1_000_000
SPAN = 2**16  # rounds to a task
MOST_PAIRED = 500  # cells of one game; comparing more by their seeds would cost more than playing
AUTO: Final = "auto"
FIRST_ROUNDS, AUTO_SECONDS = 1000, 60  # of a sweep that chooses its own number of rounds
Run = Callable[[int, range, Workers, Progress | None], tuple[list[Cell], list[Paired]]]

log = logging.getLogger("twentyone")


class Sweep:
    """The cells of one table, to which rounds can be added."""

    def __init__(self, lineup: Lineup, question: Question, rounds: int) -> None:
        """About so many rounds are expected."""
        self._matches, self._question = [*chain(*lineup)], question
        self._runs = [self._run_of(matches, rounds) for matches in lineup]
        self._played: tuple[list[Cell], list[Paired], int] = [], [], 0
        """The cells, how they differ, and how many times rounds have been added."""

    def _run_of(self, matches: Sequence[Match], rounds: int) -> Run:
        """The way to play these matches of one game: round by round together, if there is one."""
        if self._question or len(matches) == 1:
            return partial(_one_by_one, matches, self._question)
        if matches[0].backend.pairs_by_seed and len(matches) <= MOST_PAIRED:
            return SeededComparison(matches, rounds).run
        if comparison := matches[0].kernels.comparison([matches], recorded=False):
            return partial(_together, comparison, len(matches))
        return partial(_one_by_one, matches, self._question)

    def play(self, seed: int, rounds: range, workers: Workers, progress: Progress | None) -> None:
        """Adds these rounds to every cell, or else, if it is interrupted, to none."""
        log.info("run", extra={"cells": len(self._matches), "seed": seed, "rounds": rounds})
        found = [run(seed, rounds, workers, progress) for run in self._runs]
        (earlier, pairs, looks), cells = self._played, [*chain(*(each for each, _ in found))]
        if earlier:
            cells = [old + new for old, new in zip(earlier, cells, strict=True)]
        self._played = cells, merged(chain(pairs, *(more for _, more in found))), looks + 1

    @cached_property
    def _scorings(self) -> list[Scoring]:
        return [match.backend.scoring_of(match) for match in self._matches]

    @property
    def rounds(self) -> int:
        """How many each cell has had."""
        return sum(cell.rounds + cell.left_out for cell in self._played[0][:1])

    @property
    def is_settled(self) -> bool:
        """Whether no best rule has a rival that more rounds could tell from it."""
        cells, pairs, looks = self._played
        scored = [evolve(c, scoring=s) for c, s in zip(cells, self._scorings, strict=True)]
        table = judged_table(self._matches[0], scored, pairs=pairs, look=looks)
        return not any(lead.unsure_of for lead in table.answers)

    def table(self, seed: int, *, has_looked: bool = False) -> Table[Cell]:
        cells, pairs, looks = self._played
        table = measured_table(self._matches, cells, self._question, pairs, looks * has_looked)
        return evolve(table, seed=seed)


def _one_by_one(
    matches: Sequence[Match], question: Question, *run: Any
) -> tuple[list[Cell], list[Paired]]:
    return [cell_of_rounds(match, question, *run) for match in matches], []


def _together(
    comparison: Comparison,
    cells: int,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
) -> tuple[list[Cell], list[Paired]]:
    def advance(done: int) -> None:
        log.debug("chunk", extra={"rounds": done})
        if progress:
            progress(done * cells)

    sums = workers.map(partial(comparison.play, seed), spans(rounds, SPAN))
    return comparison.results(sums, advance)


def sweep_lineup(
    lineup: Lineup,
    seed: int,
    rounds: range,
    workers: Workers,
    progress: Progress | None,
    asked: Mapping[str, Any] = MappingProxyType({}),
) -> Any:
    """The `Table` or `Tables` of matches that `line_up` gave. `asked` holds a question's parts."""
    tables = []
    for part in by_table(lineup):
        each = Sweep(part, part[0][0].question(**asked), len(rounds))
        each.play(seed, rounds, workers, progress)
        tables.append(each.table(seed))
    return one_or_several(tables)


def given_parts(**parts: Any) -> dict[str, Any]:
    """Those parts of a question that are given, ready to be put to several games."""
    return {name: readable_again(part) for name, part in parts.items() if part is not None}


def _until_sure(lineup: Lineup, seed: int, workers: Workers, progress: Progress | None) -> Any:
    """Doubles the rounds of each table that is not settled, until time is up or Ctrl-C comes."""
    block, deadline = lineup[0][0].codec.block_rounds, monotonic() + AUTO_SECONDS
    first = ceil(FIRST_ROUNDS / block) * block
    sweeps = [Sweep(part, NO_QUESTION, DEFAULT_ROUNDS) for part in by_table(lineup)]
    unsettled, done, more, reason = sweeps, 0, first, "after a minute"
    try:
        while unsettled and more:
            start = monotonic()
            for each in unsettled:
                each.play(seed, round_range(more, done + 1), workers, progress)
            unsettled = [each for each in unsettled if not each.is_settled]
            # The first rounds also pay for compiling, so their time says little about later ones.
            fitting = (deadline - monotonic()) / (monotonic() - start + 1e-9) * more
            fitting = fitting if done else max(fitting, first * (monotonic() < deadline))
            done += more
            more = min(done, max(0, int(fitting)) // first * first)
            more *= more >= done / 8
    except KeyboardInterrupt as interrupt:
        if type(interrupt) is not KeyboardInterrupt or not all(each.rounds for each in sweeps):
            raise
        reason = "by Ctrl-C"
    tables = []
    for each in sweeps:
        table = each.table(seed, has_looked=True)
        remark = f"That took {each.rounds:,} rounds for each rule."
        if any(lead.unsure_of for lead in table.answers):
            remark = f"The sweep was stopped {reason}, at {each.rounds:,} rounds for each rule."
        tables.append(evolve(table, remarks=(*table.remarks, remark)))
    return one_or_several(tables)


@current_rules()
def sweep(
    game: Games,
    rounds: int | Literal["auto"] = DEFAULT_ROUNDS,
    *,
    player: Policies = None,
    dealer: Policies = None,
    seats: Iterable[Policies] | None = None,
    indices: IndexSets = None,
    count: Count = None,
    of: Of = None,
    by: By = None,
    where: Where = None,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Any:
    """A `Table` with a cell for each line-up, each equal to `simulate` with this seed.

    Games with different settings give `Tables`. With "auto", the rounds are doubled until the best
    rule has no rival left, or for a minute. In blackjack, every player goes by any `indices`.
    `progress` counts rounds times cells.
    """
    numbers, seed = None if rounds == AUTO else round_range(rounds), choose_seed(seed)
    asked = given_parts(of=of, by=by, where=where)
    if asked and numbers is None:
        raise UsageError(
            "auto looks for the best rule; give --of, --by or --where a number of rounds"
        )
    lineup = line_up(game, player, dealer, seats, indices=indices, count=count)
    with open_workers(workers, scheduler) as pool:
        if numbers is None:
            return _until_sure(lineup, seed, pool, progress)
        return sweep_lineup(lineup, seed, numbers, pool, progress, asked)
