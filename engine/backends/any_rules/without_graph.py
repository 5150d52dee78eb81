"""Plays long runs of a game that is too big for a graph, in one plain loop over its reducers.

The stepper is its twin. That keeps every step, since a person may have to be asked at any of them.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from twentyone.events import Ended, Event

from ...limits import MAX_MOVES
from ...play import Match, PlainKernels
from ...rules import RoundEnd
from ..graph import TOO_LONG
from .chance import RoundChance, stream_words, word_pair
from .gains import ending_with
from .referee import RulesReferee, rules_referee_of
from .stepper import RulesStepper

BATCH_ROUNDS, BATCH_BLOCKS = 128, 32


def _batched_words(seed: int, rounds: range) -> Callable[[int, int], Iterator[int]]:
    """A stream's words by round. The first blocks of all these rounds are worked out at once."""
    import numpy as np

    @cache
    def first_words(stream: int) -> Any:
        numbers = np.arange(rounds.start, rounds.stop, dtype=np.uint64)[:, None]
        pairs = word_pair(seed, numbers, np.arange(BATCH_BLOCKS, dtype=np.uint64), stream)
        return np.stack(pairs, axis=2).reshape(len(rounds), -1).tolist()

    def words(number: int, stream: int) -> Iterator[int]:
        yield from first_words(stream)[number - rounds.start]
        yield from stream_words(seed, number, stream, BATCH_BLOCKS)

    return words


def _play_round(
    referee: RulesReferee, stepper: RulesStepper, chance: RoundChance
) -> tuple[list[Event], RoundEnd]:
    state, pick, gains = referee.initial, chance.game.pick, list[Any]()
    events: list[Event] = []
    for _ in range(MAX_MOVES):
        if isinstance(turn := referee.turn(state), RoundEnd):
            ending = ending_with(referee.game.name, turn.payoffs, gains) if gains else turn
            return [*events, Ended(ending.payoffs)], ending
        seat: Any = turn.seat
        legal = turn.moves
        move = stepper.move_in(state, seat, legal, chance) if len(legal) > 1 else legal[0]
        branches = referee.branches(state, seat, move)
        events.append(event := branches.events[pick(branches.bounds)])
        if referee.has_gain:
            gains.append(referee.gain(state, event))
        state = referee.after(state, event)
    raise referee.fault(state, TOO_LONG)


def _play_rounds(match: Match, seed: int, rounds: range) -> Iterator[tuple[list[Event], RoundEnd]]:
    referee, stepper = rules_referee_of(match.game), match.stepper
    assert isinstance(stepper, RulesStepper)
    for start in range(0, len(rounds), BATCH_ROUNDS):
        words = _batched_words(seed, batch := rounds[start : start + BATCH_ROUNDS])
        for number in batch:
            chance = RoundChance(partial(words, number), len(match.policies))
            yield _play_round(referee, stepper, chance)


class WithoutGraph(PlainKernels):
    is_too_big = True
    play_rounds = _play_rounds
