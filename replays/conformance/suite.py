"""The checks that every game must pass, in order."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from twentyone.engine import (
    BaseGame,
    Cell,
    GameError,
    LimitError,
    Round,
    UsageError,
    simulate,
    sweep,
)
from twentyone.engine.play import Match, rounds_from_seed
from twentyone.engine.rules import current_rules
from twentyone.engine.run import match_for

from ..analysis.audits import audit
from ..analysis.folding import stats
from ..analysis.reviews import review
from ..log import Log, open_log
from ..writing.live import play
from ..writing.recording import record
from .fast_paths import SAMPLE_ROUNDS, Found, kernels_agree, solver_agrees

ROUNDS = 20_000
LONG_ROUNDS = 12_000_000  # enough to see a rate that is off by a tenth of a percent
OTHER_ROUNDS = 2_000_000  # for a policy that is not the default
JOB_EVENTS = 500_000  # a graph is explored for as long as it would be for a run of this size
TOO_BIG = "it has too many states for a quick check"


def _other_matches(match: Match, seed: int) -> list[Match]:
    """First a player who makes every kind of move, and then the lowest and highest thresholds."""
    game, backend = match.game, match.backend
    matches = (
        [match_for(game, backend.random_policy(Random(seed)))] if backend.has_decisions else []
    )
    for threshold in [*game.thresholds][:1] + [*game.thresholds][-1:] if not game.swept else ():
        matches.append(match_for(game, seats=[each and threshold for each in match.policies]))
    return matches


def _show(match: Match, played: Round) -> None:
    """Makes every scene of a round, which raises an error if the game's words or pieces fail."""
    moments = match.view.as_seen(played.moments)
    for told in range(len(moments)):
        match.view.scene(moments[: told + 1], told, {})


def _passes_audit(recorded: Log) -> Found:
    found = audit(recorded)
    return bool(found) or str(found.problem)


def _stopping_rule_checks(recorded: Log, run: Cell, seed: int) -> Iterator[tuple[str, Found]]:
    game = recorded.game
    ends = [*game.thresholds][:1] + [*game.thresholds][-1:]
    few = [
        {policy, *ends} if policy is not None else None for policy in recorded.match.policies[:2]
    ]
    swept = sweep(game, run.rounds, seats=few, seed=seed)
    yield "a sweep's cell equals the run", swept.cell(seats=run.policies) == run
    claim = "a what-if's recorded rule equals the run"
    try:
        yield claim, run in stats(recorded, what_if=True).cells
    except UsageError as refusal:
        # Where no recorded round can ever be judged anew, no check has been left out.
        if recorded.match.kernels.comparison([[recorded.match]], recorded=True):
            yield claim, refusal


def _solver_check(matches: list[Match], seed: int) -> Found:
    try:
        agrees = solver_agrees(matches[0], seed, LONG_ROUNDS)
    except LimitError as refusal:  # too many positions, or rules that the solver cannot take
        return refusal
    if agrees is True and len(matches) > 1:
        with suppress(LimitError):  # a policy that draws more can have more positions
            return solver_agrees(matches[1], seed, OTHER_ROUNDS)
    return agrees


def _review_adds_up(played: Log) -> Found:
    try:
        sums = review(played)
    except LimitError as refusal:
        return refusal
    luck = sum(draw.luck for draw in sums.draws) if sums.draws else sums.luck
    return sums.result == sums.expected + luck - sums.cost


def _checks(game: BaseGame, seed: int, folder: Path) -> Iterator[tuple[str, Found]]:
    match = match_for(game)
    sample = list(rounds_from_seed(match, seed, range(1, SAMPLE_ROUNDS + 1)))
    own_checks = match.stepper.checks([each.moments[-1] for each in sample])
    claim, is_pure = next(own_checks)  # without this, no other check means anything
    advice = "see that its methods depend on nothing but their arguments and settings"
    yield claim, is_pure or advice

    job = JOB_EVENTS * len(sample) // sum(len(each.moments) for each in sample)
    is_compiled = match.kernels.for_job(job).is_compiled
    matches = [match, *_other_matches(match, seed)] if is_compiled else []
    compiled = [(m, kernels) for m in matches if (kernels := m.kernels.for_job(job)).is_compiled]
    is_too_big = match.kernels.for_job(job).is_too_big
    no_kernels = UsageError(
        TOO_BIG if is_too_big else "these rules have no kernels, and run through the reducers"
    )
    claim = "the kernel's events equal the reducers'"
    yield claim, kernels_agree(compiled, seed) if is_compiled else no_kernels
    yield from own_checks
    for each in sample:
        _show(match, each)

    rounds = ROUNDS if is_compiled else SAMPLE_ROUNDS
    run = record(folder / "run.t21", game, rounds, seed=seed).cell()
    recorded = open_log(folder / "run.t21", type(game))
    yield "recording changes no count", simulate(game, rounds, seed=seed).cell() == run
    yield "folding the log equals folding the run", stats(recorded).cell() == run
    yield "the log passes its audit", _passes_audit(recorded)
    if is_compiled and game.thresholds:
        yield from _stopping_rule_checks(recorded, run, seed)
    claim = "the simulation agrees with the solver"
    yield (
        claim,
        no_kernels if is_too_big else _solver_check([m for m, _ in compiled] or [match], seed),
    )

    whim = Random(seed)
    with play(folder / "live.t21", game, seed=seed) as live:
        for _ in range(20):
            live.play_round(lambda _: whim.choice(live.legal_moves()))
    played = open_log(folder / "live.t21", type(game))
    yield "a live game passes its audit", _passes_audit(played)
    # A review follows a first seat that may make any move, as the random player does.
    is_too_big |= any(m.kernels.for_job(job).is_too_big for m in matches[1:2])
    yield "its review adds up", UsageError(TOO_BIG) if is_too_big else _review_adds_up(played)


@current_rules()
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
