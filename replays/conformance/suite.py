"""One suite for every game, built in or not: each path through the engine against another."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from itertools import pairwise
from math import log, sqrt
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from twentyone.engine import (
    Action,
    BaseGame,
    GameError,
    LimitError,
    Move,
    UsageError,
    simulate,
    sweep,
)
from twentyone.engine.matches import EncodedRounds, Match, rounds_from_seed
from twentyone.engine.questions import NO_QUESTION
from twentyone.engine.rounds import describe
from twentyone.engine.seating import has_shoe, match_for
from twentyone.events import Seat
from twentyone.events.codebook import split_rounds

from .analysis.audits import audit
from .analysis.folding import stats
from .analysis.reviews import review
from .log import Log, open_log
from .writing.live import play
from .writing.recording import record

ROUNDS = 20_000
SAMPLE_ROUNDS = 300
LONG_ROUNDS = 12_000_000  # enough to see a rate that is off by a tenth of a percent
OTHER_ROUNDS = 2_000_000  # for a policy that is not the default
FALSE_ALARMS = 1e-9
WIDTHS = 1.6  # of a 95% interval, which leave an edge about as few false alarms

Found = bool | str | UsageError
"""Whether a claim holds, or the words for how it fails, or the reason why it cannot be checked."""


def _other_matches(game: BaseGame, seed: int) -> list[Match]:
    """First a player who makes every kind of move, and then the lowest and highest thresholds."""
    whim, actions = Random(seed), [*Action]

    @cache
    def at_random(*_: object) -> object:
        if has_shoe(type(game)):
            return whim.sample(actions, len(actions))
        return whim.choice([Move.DRAW, Move.DRAW, Move.HOLD])

    matches = [match_for(game, at_random)] if Seat.PLAYER in game.default_policies else []
    for threshold in (game.thresholds[0], game.thresholds[-1]) if game.default_policies else ():
        policies: dict[str, Any] = {seat.value: threshold for seat in game.default_policies}
        matches.append(match_for(game, **policies))
    return matches


def _seats(match: Match) -> str:
    named = zip(Seat, match.matchup.key, strict=False)
    return " and ".join(f"{seat} {label}" for seat, label in named if label) or "its one policy"


def _kernels_agree(matches: list[Match], seed: int) -> Found:
    numbers = range(1, SAMPLE_ROUNDS + 1)
    for match in matches:
        if not match.kernels.is_compiled:
            return UsageError("these rules have no kernels, and run through the reducers")
        content, scan = (
            bytes(match.kernels.simulator().write(seed, numbers)[1]),
            match.kernels.scan(),
        )
        rounds = list(rounds_from_seed(match, seed, numbers))
        for played, data in zip(rounds, split_rounds(content), strict=True):
            if (written := match.codec.decode(data)) != played.events:
                return (
                    f"with {_seats(match)}, in round {played.number} of seed {seed}, the reducers"
                    f" give '{describe(played.events)}', and the kernel '{describe(written)}'"
                )
        ids = scan.trace(EncodedRounds(content, numbers))
        read = [] if ids is None else [scan.parsed_events[each][:2] for each in ids.tolist()]
        if read != [(m.event, m.total) for played in rounds for m in played.moments]:
            return f"with {_seats(match)}, the kernel reads other totals than the reducers give"
    return True


def _solver_agrees(match: Match, seed: int, rounds: int) -> Found:
    exact = match.solver.odds(NO_QUESTION)
    assert exact
    if not match.kernels.is_compiled:
        return UsageError("a run that is long enough needs kernels, and these rules have none")
    game = match.solver.solved_game
    long = simulate(game, rounds, player=match.player, dealer=match.dealer, seed=seed).cell()
    low, high = long.edge_interval
    reach = sqrt(log(2 / FALSE_ALARMS) / (2 * rounds))  # Hoeffding's bound holds for any rate
    figures: list[tuple[str, float, Any, float]]
    figures = [("edge", long.edge, exact.edge, WIDTHS * (high - low))]
    figures += [("wins", long.win, exact.win, reach), ("losses", long.loss, exact.loss, reach)]
    for name, measured, known, margin in figures:
        if known is not None and abs(measured - known) >= margin:
            return (
                f"with {_seats(match)}, {rounds:,} rounds give {measured:.3%} for the {name}, and"
                f" the solver {float(known):.3%}"
            )
    return True


def _passes_audit(recorded: Log) -> Found:
    found = audit(recorded)
    return bool(found) or str(found.problem)


def _checks(game: BaseGame, seed: int, folder: Path) -> Iterator[tuple[str, Found]]:
    match = match_for(game)
    sample = list(rounds_from_seed(match, seed, range(1, SAMPLE_ROUNDS + 1)))
    own_checks = match.stepper.checks([each.moments[-1] for each in sample])
    claim, is_pure = next(own_checks)  # without this, no other check means anything
    yield (
        claim,
        is_pure or "see that its methods depend on nothing but their arguments and settings",
    )
    others = _other_matches(game, seed)
    yield "the kernel's events equal the reducers'", _kernels_agree([match, *others], seed)
    yield from own_checks
    for each in sample:
        for before, moment in pairwise(each.moments):
            match.view.remark(before, moment)  # raises if the game does
    rounds = ROUNDS if match.kernels.is_compiled else SAMPLE_ROUNDS
    run = record(folder / "run.t21", game, rounds, seed=seed).cell()
    recorded = open_log(folder / "run.t21", type(game))
    yield "recording changes no count", simulate(game, rounds, seed=seed).cell() == run
    yield "folding the log equals folding the run", stats(recorded).cell() == run
    yield "the log passes its audit", _passes_audit(recorded)

    few: dict[str, Any] = {
        seat.value: {policy, game.thresholds[0], game.thresholds[-1]}
        for seat, policy in game.default_policies.items()
    }
    swept = sweep(game, rounds, player=few.get("player"), dealer=few.get("dealer"), seed=seed)
    yield "a sweep's cell equals the run", swept.cell(run.player, run.dealer) == run

    claim = "a what-if's recorded rule equals the run"
    try:
        yield claim, stats(recorded, what_if=True).cells[-1] == run
    except UsageError as refusal:  # not every game has a what-if
        yield claim, refusal

    claim = "the simulation agrees with the solver"
    try:
        agrees = _solver_agrees(match, seed, LONG_ROUNDS)
    except LimitError as refusal:  # too many positions, or rules that the solver cannot take
        agrees = refusal
    if agrees is True and others:
        with suppress(LimitError):  # a policy that draws more can have more positions
            agrees = _solver_agrees(others[0], seed, OTHER_ROUNDS)
    yield claim, agrees

    whim = Random(seed)
    with play(folder / "live.t21", game, seed=seed) as live:
        for _ in range(20):
            live.play_round(lambda _: whim.choice(live.legal_moves()))
    played = open_log(folder / "live.t21", type(game))
    yield "a live game passes its audit", _passes_audit(played)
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
            elif isinstance(found, str) or not found:
                cause = f": {found}" if found else ""
                raise GameError(f"{game.name} fails the check that {claim}{cause}")
            else:
                passed.append(claim)
    return passed
