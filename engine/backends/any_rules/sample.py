"""A short sample of random play, which shows how a game's rules behave."""

import json
from collections.abc import Hashable
from functools import lru_cache
from hashlib import sha256
from typing import NamedTuple

from twentyone.events.move_codebook import payoffs_text

from ...rules import RoundEnd
from ..graph import NOT_PURE
from .chance import GAME_STREAM, Stream, stream_words
from .referee import RulesReferee

MOST_ROUNDS, MOST_STEPS = 20, 1500


class Sample(NamedTuple):
    fingerprint: str
    """A hash of every turn, weight and payoff that it met. Logs hold it, so it never changes."""
    round_length: float
    """About how many events a round has."""
    states: list[Hashable]


def _play(referee: RulesReferee) -> list[tuple[Hashable, str]]:
    """Each state that comes up, with what the rules say of it."""
    chance, state, rounds = Stream(stream_words(0, 0, GAME_STREAM)), referee.initial, 0
    seen: list[tuple[Hashable, str]] = []
    while rounds < MOST_ROUNDS and len(seen) < MOST_STEPS:
        if isinstance(turn := referee.turn(state), RoundEnd):
            seen.append((state, f"over {payoffs_text(turn.payoffs)}"))
            state, rounds = referee.initial, rounds + 1
            continue
        move = turn.moves[chance.pick(range(1, len(turn.moves) + 1))]
        branches = referee.branches(state, turn.seat, move)
        event = branches.events[chance.pick(branches.bounds)]
        facts: list[object] = [turn.seat, turn.moves, branches.numbers, branches.weights]
        facts += [payoffs_text(referee.gain(state, event))] if referee.has_gain else []
        seen.append((state, json.dumps(facts)))
        state = referee.after(state, event)
    return seen


@lru_cache(maxsize=64)
def sample_of(referee: RulesReferee) -> Sample:
    """It is played twice, and refuses a game that then goes another way."""
    seen, earlier = _play(referee), referee.initial
    for (state, facts), again in zip(seen, _play(referee), strict=False):
        try:
            hash(state)
        except TypeError as error:
            raise referee.fault(
                state, f"it cannot be hashed ({error}); use frozen classes and tuples"
            ) from error
        if state != again[0] and type(state).__eq__ is object.__eq__:
            raise referee.fault(state, "it equals no copy of itself; use frozen classes and tuples")
        if (state, facts) != again:
            raise referee.fault(state if state == again[0] else earlier, NOT_PURE)
        earlier = state
    lines = [facts for _, facts in seen]
    rounds = sum(line.startswith("over") for line in lines)
    fingerprint = sha256("\n".join(lines).encode()).hexdigest()
    return Sample(fingerprint, len(lines) / max(1, rounds), [state for state, _ in seen])
