"""One suite for every game, built in or not: each path through the engine against another."""

import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import log, sqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from twentyone.engine import (
    Cell,
    GameError,
    LimitError,
    Move,
    UsageError,
    play_round,
    simulate,
    solve,
    sweep,
)
from twentyone.engine.compiler.graph import graph_of
from twentyone.engine.games.game import AnyGame
from twentyone.events import Seat, Settled

from .analysis.audits import audit
from .analysis.folding import stats
from .analysis.reviews import review
from .log import open_log
from .writing.live import play
from .writing.recording import record

ROUNDS = 20_000
PLAIN_ROUNDS = 300
LONG_ROUNDS = 12_000_000  # enough to see a rate that is off by a tenth of a percent
FALSE_ALARMS = 1e-9


def _is_pure(game: AnyGame) -> bool:
    """Whether each move, played again, leads where the tables say."""
    graph = graph_of(game)
    for state, node in zip(graph.numbers, graph.nodes, strict=True):
        edges = [*enumerate(node.draws), *([(None, node.hold)] if node.hold else [])]
        for outcome, edge in edges:
            last = graph.referee.move(state, node.seat, outcome)[-1]
            if isinstance(last.event, Settled):
                ending = graph.referee.ending(last.event.outcome, last.state)
                if edge.target >= 0 or ending != graph.endings[~edge.target]:
                    return False
            elif graph.numbers.get(last.state) != edge.target:
                return False
    return True


def _agrees_with_solver(game: AnyGame, run: Cell, seed: int) -> bool:
    exact = solve(game, player=run.player, dealer=run.dealer).cell()
    long = simulate(game, LONG_ROUNDS, seed=seed).cell()
    reach = sqrt(log(2 / FALSE_ALARMS) / (2 * LONG_ROUNDS))  # Hoeffding's bound holds for any rate
    return abs(long.win - exact.win) < reach and abs(long.loss - exact.loss) < reach


def _checks(game: AnyGame, seed: int, folder: Path) -> Iterator[tuple[str, bool | UsageError]]:
    """Each claim, with whether it holds or else the reason why it cannot be checked."""
    yield "the reducers are pure", _is_pure(game)
    run = record(folder / "run.t21", game, ROUNDS, seed=seed).cell()
    recorded = open_log(folder / "run.t21", type(game))
    numbers = range(1, PLAIN_ROUNDS + 1)
    yield (
        "the kernel's events equal the reducers'",
        list(recorded.rounds(numbers)) == [play_round(game, n, seed=seed) for n in numbers],
    )
    yield (
        "a settled state has no turn",
        not any(game.turn(each.moments[-1].state) for each in recorded.rounds(numbers)),
    )
    for each in recorded.rounds(numbers):
        for before, after in pairwise(moment.state for moment in each.moments):
            graph_of(game).referee.remark(before, after)  # raises if the game does
    yield "recording changes no count", simulate(game, ROUNDS, seed=seed).cell() == run
    yield "folding the log equals folding the run", stats(recorded).cell() == run
    yield "the log passes its audit", bool(audit(recorded))

    few = {
        seat.value: {policy, game.thresholds[0], game.thresholds[-1]}
        for seat, policy in game.default_policies.items()
    }
    swept = sweep(game, ROUNDS, player=few.get("player"), dealer=few.get("dealer"), seed=seed)
    yield "a sweep's cell equals the run", swept.cell(run.player, run.dealer) == run

    claim = "a what-if's recorded rule equals the run"
    try:
        yield claim, stats(recorded, what_if=True).cells[-1] == run
    except UsageError as refusal:  # not every game has a what-if
        yield claim, refusal

    claim = "the simulation agrees with the solver"
    try:
        yield claim, _agrees_with_solver(game, run, seed)
    except LimitError as refusal:  # a deck can have too many positions to solve
        yield claim, refusal

    with play(folder / "live.t21", game, seed=seed) as live:
        for _ in range(20):
            live.play_round(lambda s: Move.HOLD if game.total(s, Seat.PLAYER) % 3 else Move.DRAW)
    played = open_log(folder / "live.t21", type(game))
    yield "a live game passes its audit", bool(audit(played))
    try:
        sums = review(played)  # of a live game, so it adds up the luck of each draw
        yield "its review adds up", sums.result == sums.expected + sums.luck - sums.cost
    except LimitError as refusal:
        yield "its review adds up", refusal


def check_game(
    game: AnyGame, seed: int = 21, *, on_skip: Callable[[str, str], object] | None = None
) -> list[str]:
    """The checks that the game passed. The first one that it fails raises `GameError`.

    `on_skip` hears of each check that cannot be made, and why. Without it, each is a warning.
    """
    passed = []
    with TemporaryDirectory() as folder:
        for claim, found in _checks(game, seed, Path(folder)):
            if isinstance(found, UsageError) and on_skip:
                on_skip(claim, str(found))
            elif isinstance(found, UsageError):
                warnings.warn(f"not checked: that {claim}, since {found}", stacklevel=2)
            elif found:
                passed.append(claim)
            else:
                raise GameError(
                    f"{game.name} fails the check that {claim}; see that its methods depend on"
                    " nothing but their arguments and the settings"
                )
    return passed
