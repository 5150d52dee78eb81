"""Holds a match's kernels to its reducers, and its solver to a long run."""

from collections.abc import Iterator, Sequence
from math import inf, log, sqrt
from typing import Any

from twentyone.engine import Cell, Odds, UsageError, simulate
from twentyone.engine.play import EncodedRounds, Kernels, Match, describe, rounds_from_seed
from twentyone.engine.query import NO_QUESTION
from twentyone.events.codebook import split_rounds

SAMPLE_ROUNDS = 300
FALSE_ALARMS = 1e-9
WIDTHS = 1.6  # of a 95% interval, which leave a mean about as few false alarms

Found = bool | str | UsageError
"""Whether a claim holds, or the words for how it fails, or the reason why it cannot be checked."""


def _seats(match: Match) -> str:
    named = zip(match.backend.seat_names, match.labels, strict=True)
    return " and ".join(f"{seat} {label}" for seat, label in named if label) or "its one policy"


def kernels_agree(compiled: Sequence[tuple[Match, Kernels]], seed: int) -> Found:
    numbers = range(1, SAMPLE_ROUNDS + 1)
    for match, kernels in compiled:
        content, scan = bytes(kernels.simulator().write(seed, numbers)[1]), kernels.scan()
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


def _figures(long: Cell, exact: Odds) -> Iterator[tuple[str, float, Any, float]]:
    """Each figure's name, its measured and exact values, and how far apart those may be."""
    for seat, (measured, known) in enumerate(zip(long.seats, exact.seats, strict=True)):
        low, high = measured.payoff_interval or (-inf, inf)
        name = f"payoff of {long.scoring.who(seat)}"
        yield name, measured.payoff, known.payoff, WIDTHS * (high - low) + FALSE_ALARMS
    reach = sqrt(log(2 / FALSE_ALARMS) / (2 * long.rounds))  # Hoeffding's bound for a rate
    yield "wins", long.win, exact.win, reach
    yield "losses", long.loss, exact.loss, reach


def solver_agrees(match: Match, seed: int, rounds: int) -> Found:
    exact = match.solver.odds(NO_QUESTION)
    assert exact
    long = simulate(match.solver.solved_game, rounds, seats=match.policies, seed=seed).cell()
    for name, measured, known, margin in _figures(long, exact):
        if known is not None and abs(measured - known) >= margin:
            return (
                f"with {_seats(match)}, {rounds:,} rounds give {measured:.3%} for the {name}, and"
                f" the solver {float(known):.3%}"
            )
    return True
