"""Plays each round under several line-ups, and sums up how their payoffs differ round by round."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from ..play import EachRound, Job, Match, batch_rounds, kernels_for, naming_the_state
from ..rules import RoundEnd
from ..stats import Cell, Paired
from ..workers import Progress, Workers, spans

KEPT_EDGES = 12_000_000  # the graphs that stay in memory have at most so many, in all
HELD_RESULTS = 2**26  # rounds times cells, of the cells whose graphs do not stay
TASK_RESULTS, FEWEST_ROUNDS, MOST_ROUNDS = 2**22, 2**12, 2**18  # of one task
MATRIX_RESULTS = 2**16  # so many floats stay in the processor's cache
ROUNDING = 1e-12  # of a sum of squares, as a share of the terms that it is the difference of

Player = Callable[[int, range], EachRound]


class PairedSums(NamedTuple):
    endings: list[Counter[RoundEnd]]
    """By cell."""
    products: Any
    """By varied seat and two cells: the sum of products of their leads over the first cell."""


def sums_of(results: Sequence[EachRound], seats: Sequence[int]) -> PairedSums:
    """The sums of the same rounds in every cell."""
    import numpy as np

    counts = [Counter[RoundEnd]() for _ in results]
    for counter, (numbers, endings) in zip(counts, results, strict=True):
        for ending, count in zip(endings, np.bincount(numbers).tolist(), strict=False):
            counter[ending] += count
    products = np.zeros((len(seats), len(results), len(results)))
    size, step = len(results[0].numbers), max(256, MATRIX_RESULTS // len(results))
    for seat, total in zip(seats, products, strict=True):
        amounts = [np.array([float(e.payoffs[seat]) for e in each.endings]) for each in results]
        for start in range(0, size, step):
            parts = (each.numbers[start : start + step] for each in results)
            leads = np.array([*map(np.take, amounts, parts)])
            leads -= leads[0].copy()
            total += leads @ leads.T
    return PairedSums(counts, products)


def varied_seats(matches: Sequence[Match]) -> list[int]:
    by_seat = zip(*(match.labels for match in matches), strict=True)
    return [seat for seat, labels in enumerate(by_seat) if len({*labels}) > 1]


def paired_cells(
    matches: Sequence[Match], parts: Iterable[PairedSums]
) -> tuple[list[Cell], list[Paired]]:
    """The cells that these sums come to, and how they differ for each varied seat."""
    import numpy as np

    seats, counts = varied_seats(matches), [Counter[RoundEnd]() for _ in matches]
    products = np.zeros((len(seats), len(matches), len(matches)))
    for part in parts:
        products += part.products
        for total, more in zip(counts, part.endings, strict=True):
            total.update(more)
    cells, pairs = [match.cell(n.items()) for match, n in zip(matches, counts, strict=True)], []
    for seat, own in zip(seats, products, strict=True):
        terms = np.add.outer(own.diagonal(), own.diagonal())
        squares = np.where(terms - 2 * own > ROUNDING * terms, terms - 2 * own, 0).tolist()
        pairs.append(Paired(tuple(cell.key for cell in cells), cells[0].rounds, squares, seat))
    return cells, pairs


def _compact(player: Player, seed: int, rounds: range) -> EachRound:
    import numpy as np

    numbers, endings = player(seed, rounds)
    return EachRound(numbers.astype(np.min_scalar_type(len(endings))), endings)


def _task(
    players: Sequence[Player], seats: Sequence[int], seed: int, work: tuple[range, list[EachRound]]
) -> PairedSums:
    rounds, others = work
    return sums_of([*(_compact(player, seed, rounds) for player in players), *others], seats)


class SeededComparison:
    """Compares matches of one game on the rounds of a seed.

    The first matches stay ready to play, as far as memory allows. Each of the others is set up
    anew for a long block of rounds, whose results are held until all matches have played it.
    """

    def __init__(self, matches: Sequence[Match], rounds: int) -> None:
        """So many rounds are expected, which decides whether a graph is worth exploring."""
        self._matches, self._rounds = matches, rounds
        self._sharing: Callable[[Workers], Workers] = lambda workers: workers
        self._span = min(max(TASK_RESULTS // len(matches), FEWEST_ROUNDS), MOST_ROUNDS)
        self._kept: list[Player] = []
        edges = 0
        while len(self._kept) < len(matches) and edges < KEPT_EDGES:
            player, size, most_rounds = self._player(matches[len(self._kept)])
            self._kept.append(player)
            self._span, edges = min(self._span, most_rounds), edges + size

    def _player(self, match: Match) -> tuple[Player, int, int]:
        """What plays the match, the size of its graph, and the most rounds for one task."""
        kernels = kernels_for(match, self._rounds, Job.PLAY)
        simulator = kernels.simulator(writes=False)
        if not kernels.is_compiled:  # threads cannot share its Python
            self._sharing = kernels.sharing
        assert simulator.each_round
        return simulator.each_round, kernels.size, batch_rounds(match, kernels, simulator)

    def _parts(
        self, seed: int, rounds: range, workers: Workers, progress: Progress
    ) -> Iterable[PairedSums]:
        others = self._matches[len(self._kept) :]
        job = partial(_task, self._kept, varied_seats(self._matches), seed)
        size = self._span * max(1, HELD_RESULTS // len(others) // self._span) if others else 2**62
        for block in spans(rounds, size):
            held, parts = [], partial(spans, block, self._span)
            for match in others:
                play = partial(_compact, self._player(match)[0], seed)
                held.append([*self._sharing(workers).map(play, parts())])
                progress(len(block))
            work = ((span, [each[n] for each in held]) for n, span in enumerate(parts()))
            found = self._sharing(workers).map(job, work)
            for span, sums in zip(parts(), found, strict=True):
                progress(len(span) * len(self._kept))
                yield sums

    def run(
        self, seed: int, rounds: range, workers: Workers, progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        """`progress` counts rounds times cells."""
        with naming_the_state(*self._matches):
            return paired_cells(
                self._matches, self._parts(seed, rounds, workers, progress or (lambda _: None))
            )
