"""One suite for every game, built in or not: each path through the engine against another."""

import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from math import log, sqrt
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from twentyone.engine import BaseGame, GameError, LimitError, UsageError, simulate, sweep
from twentyone.engine.matches import Match, rounds_from_seed
from twentyone.engine.questions import NO_QUESTION
from twentyone.engine.seating import match_for

from .analysis.audits import audit
from .analysis.folding import stats
from .analysis.reviews import review
from .log import open_log
from .writing.live import play
from .writing.recording import record

ROUNDS = 20_000
SAMPLE_ROUNDS = 300
LONG_ROUNDS = 12_000_000  # enough to see a rate that is off by a tenth of a percent
FALSE_ALARMS = 1e-9
WIDTHS = 1.6  # of a 95% interval, which leave an edge about as few false alarms


def _agrees_with_solver(match: Match, seed: int) -> bool:
    exact = match.solver.odds(NO_QUESTION)
    assert exact
    long = simulate(match.solver.solved_game, LONG_ROUNDS, seed=seed).cell()
    low, high = long.edge_interval
    reach = sqrt(log(2 / FALSE_ALARMS) / (2 * LONG_ROUNDS))  # Hoeffding's bound holds for any rate
    rates = [(long.win, exact.win), (long.loss, exact.loss)]
    return abs(long.edge - exact.edge) < WIDTHS * (high - low) and all(
        abs(measured - known) < reach for measured, known in rates if known is not None
    )


def _checks(game: BaseGame, seed: int, folder: Path) -> Iterator[tuple[str, bool | UsageError]]:
    """Each claim, with whether it holds or else the reason why it cannot be checked."""
    match, numbers = match_for(game), range(1, SAMPLE_ROUNDS + 1)
    sample = list(rounds_from_seed(match, seed, numbers))
    own_checks = match.stepper.checks([each.moments[-1] for each in sample])
    yield next(own_checks)  # that of purity, without which no other check means anything
    run = record(folder / "run.t21", game, ROUNDS, seed=seed).cell()
    recorded = open_log(folder / "run.t21", type(game))
    yield "the kernel's events equal the reducers'", list(recorded.rounds(numbers)) == sample
    yield from own_checks
    for each in sample:
        for before, moment in pairwise(each.moments):
            match.view.remark(before, moment)  # raises if the game does
    yield "recording changes no count", simulate(game, ROUNDS, seed=seed).cell() == run
    yield "folding the log equals folding the run", stats(recorded).cell() == run
    yield "the log passes its audit", bool(audit(recorded))

    few: dict[str, Any] = {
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
        yield claim, _agrees_with_solver(match, seed)
    except LimitError as refusal:  # a deck can have too many positions to solve
        yield claim, refusal

    whim = Random(seed)
    with play(folder / "live.t21", game, seed=seed) as live:
        for _ in range(20):
            live.play_round(lambda _: whim.choice(live.legal_moves()))
    played = open_log(folder / "live.t21", type(game))
    yield "a live game passes its audit", bool(audit(played))
    try:
        sums = review(played)
        luck = sum(draw.luck for draw in sums.draws) if sums.draws else sums.luck
        yield "its review adds up", sums.result == sums.expected + luck - sums.cost
    except LimitError as refusal:
        yield "its review adds up", refusal


def check_game(
    game: BaseGame, seed: int = 21, *, on_skip: Callable[[str, str], object] | None = None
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
