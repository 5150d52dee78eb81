"""Sweeps and what-ifs: each round is walked once, for a whole grid of policies.

The grid has a row for each player policy and a column for each dealer policy. A rectangle of it is
played as one for as long as its policies agree, and is split where they differ: on a total of 17,
the players who hold on 17 or less part from the others. At an ending, only the rectangle's four
corners are marked. Running sums over the grid then fill in every cell.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy import uint32, uint64

from twentyone.events import Dealt, Outcome, Rolled, Seat

from ....arrays import I32, I64, U16, U32, U64
from ....errors import UsageError
from ....jit import DrawSpec, Word, fill_draws, inlined, kernel, kernel_part
from ....limits import MAX_ROUND_EVENTS
from ....numbering import Numbering
from ....play import Comparison, Match, Scan
from ....rules import HUMAN, PLAYER, SEAT_NAMES, Payoffs, Result, outcome_of, slots_of, stream_of
from ....stats import Cell, Paired, sorted_totals
from ....workers import Progress
from ..policies import EITHER, HOLD, Moves, open_moves
from ..solver.best_play import moves_of
from ..state_graph import StateGraph, graph_of

AS_RECORDED = 0


class Grid(NamedTuple):
    """Player policies by dealer policies, as arrays. A target is a node, or `~ending`."""

    players: int
    dealers: int
    seat: I32
    stream: I32
    after_hold: I32
    after_draw: I32
    """The target of each draw, by node and outcome."""
    runs: I32
    """By node and policy: the first later policy that moves differently there. It is positive if
    this one holds, and negative if it draws: where policies 2 to 4 draw, each has -5. It is
    `AS_RECORDED` for a player who draws for as long as the log has draws."""
    endings: I32
    """By ending: its outcome, and the column that counts each seat's result."""
    columns: int
    places: I64
    """By cell: its player policy and its dealer policy."""


def _runs(policies: Sequence[Moves]) -> I32:
    moves = np.array([np.frombuffer(policy, np.uint8) for policy in policies])
    ends = np.full(moves.shape, len(moves), np.int32)
    for policy in range(len(moves) - 2, -1, -1):
        ends[policy] = np.where(moves[policy] == moves[policy + 1], ends[policy + 1], policy + 1)
    return np.where(moves == EITHER, AS_RECORDED, np.where(moves == HOLD, ends, -ends)).T


def build_grid(
    graph: StateGraph, cells: Sequence[tuple[Moves, Moves]], *, recorded: bool
) -> tuple[Grid, list[tuple[Seat, Result]]]:
    """The grid for each cell's two policies, and the result that each counting column stands for.

    Recorded draws are kept by seat, even where fresh ones would come from one shared deck.
    """
    source, nodes = graph.referee.source, graph.nodes
    axes = [Numbering(*dict.fromkeys(side)) for side in zip(*cells, strict=True)]
    seat = np.array([node.seat for node in nodes], np.int32)
    runs = np.zeros((len(nodes), max(map(len, axes))), np.int32)
    for side, axis in enumerate(axes):
        runs[seat == side, : len(axis)] = _runs(list(axis))[seat == side]

    # A seat that the game lacks is counted too, as one that never plays.
    results = [[*zip(Seat, (*end.results, None), strict=False)] for end in graph.endings]
    column = Numbering[tuple[Seat, Result]]()
    endings = [
        ([*Outcome].index(outcome_of(end.payoffs[0])), column[player], column[dealer])
        for end, (player, dealer) in zip(graph.endings, results, strict=True)
    ]
    never = [0] * len(source.outcomes)
    grid = Grid(
        players=len(axes[0]),
        dealers=len(axes[1]),
        seat=seat,
        stream=seat if recorded else np.array([stream_of(source, n.seat) for n in nodes], np.int32),
        after_hold=np.array([node.hold.target if node.hold else 0 for node in nodes], np.int32),
        after_draw=np.array([[s.target for s in node.draws] or never for node in nodes], np.int32),
        runs=runs,
        endings=np.array(endings, np.int32),
        columns=len(column),
        places=np.array([(axes[0][player], axes[1][dealer]) for player, dealer in cells], np.int64),
    )
    return grid, list(column)


ROUNDS_A_WORD = 64
WIN, LOSS = 0, 2  # places in Outcome


@kernel_part
def _walk_round(
    grid: Grid, draws: U16, drawn: U16, lane: int, stack: I32, corners: I64, flips: U64
) -> bool:
    """Walks one round. Returns false if some policy needs a draw that is not there."""
    bit = uint64(1) << uint64(lane % ROUNDS_A_WORD)
    across = grid.dealers + 1
    node, top, bottom, left, right = 0, 0, grid.players, 0, grid.dealers
    first_k: Word = 0
    second_k: Word = 0
    waiting = 0
    while True:
        while node >= 0:
            here = uint32(node)
            is_dealer, stream = grid.seat[here], uint32(grid.stream[here])
            k = second_k if stream else first_k
            run = grid.runs[here, uint32(left if is_dealer else top)]
            if run == AS_RECORDED:
                run = -bottom if k < drawn[stream, lane] else bottom
            if abs(run) < (right if is_dealer else bottom):  # the rest of the rectangle waits
                rest = stack[uint32(waiting)]
                rest[0], rest[5], rest[6] = node, first_k, second_k
                rest[1], rest[2] = (top if is_dealer else abs(run)), bottom
                rest[3], rest[4] = (abs(run) if is_dealer else left), right
                bottom, right = (bottom, abs(run)) if is_dealer else (abs(run), right)
                waiting += 1
            if run > 0:
                node = grid.after_hold[here]
                continue
            if k >= drawn[stream, lane]:
                return False
            node = grid.after_draw[here, draws[stream, uint32(k), lane]]
            first_k, second_k = first_k + 1 - stream, second_k + stream
        ending = uint32(~node)
        outcome = uint32(grid.endings[ending, 0])
        player, dealer = uint32(grid.endings[ending, 1]), uint32(grid.endings[ending, 2])
        for corner, sign in (
            (uint32(top * across + left), 1),
            (uint32(top * across + right), -1),
            (uint32(bottom * across + left), -1),
            (uint32(bottom * across + right), 1),
        ):
            flips[outcome, corner] ^= bit
            corners[player, corner] += sign
            corners[dealer, corner] += sign
        if not waiting:
            return True
        waiting -= 1
        rest = stack[uint32(waiting)]
        node, top, bottom, left, right = rest[0], rest[1], rest[2], rest[3], rest[4]
        first_k, second_k = rest[5], rest[6]


@kernel_part
def _fill_rectangles(flips: U64, players: int, dealers: int) -> None:
    """Running XORs across and down turn flipped corners into filled rectangles."""
    across = dealers + 1
    for player in range(players):
        running = uint64(0)
        for corner in range(player * across, player * across + dealers):
            running ^= flips[corner]
            flips[corner] = running ^ flips[corner - across] if player else running


@kernel
def walk(grid: Grid, draws: U16, drawn: U16, corners: I64, wins: U64, losses: U64) -> bool:
    """Adds results to `corners`, and sets a bit a round in each cell's `wins` and `losses`.

    `draws[stream, k, lane]` are outcomes, and `drawn[stream, lane]` says how many there are.
    """
    lanes = drawn.shape[1]
    stack = np.empty((MAX_ROUND_EVENTS + 1, 8), np.int32)
    flips = np.empty((3, corners.shape[1]), np.uint64)
    for word in range(wins.shape[1]):
        flips[:] = 0
        for lane in range(word * ROUNDS_A_WORD, min(lanes, (word + 1) * ROUNDS_A_WORD)):
            if not _walk_round(grid, draws, drawn, lane, stack, corners, flips):
                return False
        _fill_rectangles(flips[WIN], grid.players, grid.dealers)
        _fill_rectangles(flips[LOSS], grid.players, grid.dealers)
        for cell in range(len(grid.places)):
            corner = grid.places[cell, 0] * (grid.dealers + 1) + grid.places[cell, 1]
            wins[cell, word], losses[cell, word] = flips[WIN, corner], flips[LOSS, corner]
    return True


@inlined
def _ones(word: Word) -> Word:
    """The number of set bits. LLVM knows this pattern, and uses the processor's own count."""
    word -= word >> uint64(1) & uint64(0x5555555555555555)
    word = (word & uint64(0x3333333333333333)) + (word >> uint64(2) & uint64(0x3333333333333333))
    word = word + (word >> uint64(4)) & uint64(0x0F0F0F0F0F0F0F0F)
    return word * uint64(0x0101010101010101) >> uint64(56)


@kernel
def add_squares(wins: U64, losses: U64, cells: I64, squares: I64) -> None:
    """Adds each pair's squared differences above the diagonal, 64 rounds to an operation."""
    for i, first in enumerate(cells):
        for j in range(i + 1, len(cells)):
            second, total = cells[j], uint64(0)
            for word in range(wins.shape[1]):
                won = wins[first, word] ^ wins[second, word]
                lost = losses[first, word] ^ losses[second, word]
                total += _ones(won | lost) + uint64(3) * _ones(won & lost)  # a win to a loss is 4
            squares[i, j] += np.int64(total)


@kernel
def gather_draws(event_ids: U32, actions: I32, draws: U16, drawn: U16) -> None:
    """Lays out the draws of traced rounds for the walk.

    `actions[event_id]` is a draw's seat and outcome, or -1 and whether the event ends a round.
    """
    lane = 0
    for event_id in event_ids:
        seat, value = actions[event_id, 0], actions[event_id, 1]
        if seat < 0:
            lane += value
        else:
            draws[seat, drawn[seat, lane], lane] = value
            drawn[seat, lane] += 1


BLOCK = 63 * ROUNDS_A_WORD  # not a power of two, so that a round's draws spread over the cache


class Sums(NamedTuple):
    """The sums that a walk adds up. Their size depends on the grid, and not on the rounds."""

    rounds: I64
    outcomes: I64
    corners: I64
    squares: list[I64]

    def add(self, other: "Sums") -> None:
        arrays = zip([*self[:3], *self.squares], [*other[:3], *other.squares], strict=True)
        for mine, theirs in arrays:
            mine += theirs


class Walker(NamedTuple):
    """The arrays that a worker needs. `groups` lists the cells of each row and each column."""

    grid: Grid
    groups: list[I64]
    spec: DrawSpec
    depth: int
    outcomes: U16
    """The outcome of each slot of the source."""

    def zeros(self) -> Sums:
        grid = self.grid
        return Sums(
            np.zeros(1, np.int64),
            np.zeros((2, len(grid.places)), np.int64),
            np.zeros((grid.columns, (grid.players + 1) * (grid.dealers + 1)), np.int64),
            [np.zeros((len(group), len(group)), np.int64) for group in self.groups],
        )

    def add(self, sums: Sums, draws: U16, drawn: U16) -> None:
        """Walks the rounds that have these draws, and adds what it finds to `sums`."""
        rounds = drawn.shape[1]
        bits = np.empty((2, len(self.grid.places), -(-rounds // ROUNDS_A_WORD)), np.uint64)
        if not walk(self.grid, draws, drawn, sums.corners, bits[0], bits[1]):
            raise UsageError(
                "in this game an earlier stop can call for draws that the log does not hold,"
                " so there is no what-if; use sweep instead"
            )
        sums.rounds[0] += rounds
        sums.outcomes[:] += np.bitwise_count(bits).sum(axis=2, dtype=np.int64)
        for group, squares in zip(self.groups, sums.squares, strict=True):
            add_squares(bits[0], bits[1], group, squares)

    def fresh(self, seed: int, rounds: range) -> Sums:
        """The sums of these rounds, drawn from the seed."""
        sums = self.zeros()
        has_copies = self.spec.slots > self.grid.after_draw.shape[1]
        for first in rounds[::BLOCK]:
            lanes = min(BLOCK, rounds.stop - first)
            draws = np.empty((1 if self.spec.depletes else 2, self.depth, lanes), np.uint16)
            fill_draws(self.spec, np.uint64(seed), first, draws)
            draws = self.outcomes.take(draws) if has_copies else draws
            self.add(sums, draws, np.full((2, lanes), self.depth, np.uint16))
        return sums


class _OneGame:
    """The matches that share one game, and so one grid."""

    def __init__(self, matches: Sequence[Match], *, recorded: bool) -> None:
        """With `recorded`, the player's moves are those in the log."""
        self.matches = matches
        graph = graph_of(matches[0].game)
        replayed = open_moves(graph, PLAYER, HUMAN)
        moves = map(moves_of, matches)
        policies = [(replayed if recorded else player, dealer) for player, dealer in moves]
        grid, self._columns = build_grid(graph, policies, recorded=recorded)
        lines = defaultdict(list)
        for cell, match in enumerate(matches):
            for line in enumerate(match.policies):
                lines[line].append(cell)
        groups = [np.array(cells) for cells in lines.values() if len(cells) > 1]
        source = graph.referee.source
        outcomes = np.array(slots_of(source), np.uint16)
        self.walker = Walker(grid, groups, DrawSpec.of(source), graph.most_draws, outcomes)

    def results(self, sums: Sums) -> tuple[list[Cell], list[Paired]]:
        grid, rounds = self.walker.grid, int(sums.rounds[0])
        filled = sums.corners.reshape(-1, grid.players + 1, grid.dealers + 1).cumsum(1).cumsum(2)
        cells = []
        each_cell = zip(self.matches, grid.places, sums.outcomes.T.tolist(), strict=True)
        for match, (player, dealer), (wins, losses) in each_cell:
            counts = list(zip(self._columns, filled[:, player, dealer].tolist(), strict=True))
            totals = {
                seat: sorted_totals({total: n for (s, total), n in counts if s == seat})
                for seat in match.game.seats
            }
            seats, outcomes = len(totals), (losses, rounds - wins - losses, wins)
            payoffs: dict[Payoffs, int] = {
                (n, -n)[:seats]: count for n, count in enumerate(outcomes, -1) if count
            }
            cells.append(Cell(**match.matchup.fields(), payoffs=payoffs, totals=totals))
        pairs = [
            Paired(tuple(cells[cell].key for cell in group), rounds, (upper + upper.T).tolist())
            for group, upper in zip(self.walker.groups, sums.squares, strict=True)
        ]
        return cells, pairs


def _play(walkers: list[Walker], seed: int, rounds: range) -> list[Sums]:
    return [walker.fresh(seed, rounds) for walker in walkers]


@lru_cache(maxsize=2)
def _draws_by_id(scan: Scan, graph: StateGraph) -> I32:
    """For each event id, its row in the `actions` that `gather_draws` takes."""
    found = np.full((scan.id_count, 2), -1, np.int32)
    for event_id, (event, _, ending, _) in scan.parsed_events.items():
        if isinstance(event, Rolled | Dealt):
            found[event_id] = SEAT_NAMES.index(event.seat), graph.referee.draw_of[event]
        else:
            found[event_id, 1] = ending is not None
    return found


class GameComparison(Comparison):
    def __init__(self, lineup: Sequence[Sequence[Match]], *, recorded: bool) -> None:
        self._games = [_OneGame(matches, recorded=recorded) for matches in lineup]
        self._walkers = [game.walker for game in self._games]
        self._graph = graph_of(lineup[-1][-1].game)  # a log's own, whose rounds are the longest
        self.play = partial(_play, self._walkers)

    def rejudge(self, scan: Scan, event_ids: U32, rounds: int) -> list[Sums]:
        draws = np.empty((2, self._graph.most_draws, rounds), np.uint16)
        drawn = np.zeros((2, rounds), np.uint16)
        gather_draws(event_ids, _draws_by_id(scan, self._graph), draws, drawn)
        parts = [walker.zeros() for walker in self._walkers]
        for walker, sums in zip(self._walkers, parts, strict=True):
            walker.add(sums, draws, drawn)
        return parts

    def results(
        self, sums: Iterable[list[Sums]], progress: Progress | None
    ) -> tuple[list[Cell], list[Paired]]:
        totals = [walker.zeros() for walker in self._walkers]
        for parts in sums:
            for total, part in zip(totals, parts, strict=True):
                total.add(part)
            if progress:
                progress(int(parts[0].rounds[0]))
        found = [game.results(total) for game, total in zip(self._games, totals, strict=True)]
        return [c for cells, _ in found for c in cells], [p for _, pairs in found for p in pairs]
