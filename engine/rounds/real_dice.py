"""Draws that come from real dice, and not from a seed."""

from collections.abc import Callable, Iterable
from typing import Any

from twentyone.events import Seat

from ..basics import UsageError, listing, plural
from ..rules import SEAT_NAMES, Die, faces_of

Rolls = Callable[[Seat], int | Iterable[int]]
"""Gives the face, or the faces, that a seat has just rolled."""


def checked_roll(die: Die, given: int | Iterable[int]) -> tuple[int, ...]:
    """The faces, if the dice can show them."""
    faces = tuple(given) if isinstance(given, Iterable) else (given,)
    if len(faces) != die.count:
        raise UsageError(f"a roll has {plural(die.count, 'face')}, not {len(faces)}")
    if lacking := [face for face in faces if face not in faces_of(die)]:
        raise UsageError(
            f"the die has no {lacking[0]!r:.20}; its faces are {listing(sorted({*faces_of(die)}))}"
        )
    return faces


class RealDice:
    def __init__(self, die: Die, rolls: Rolls) -> None:
        self._die, self._rolls = die, rolls

    def draw(self, seat: int, source: Any = None) -> int:
        return self._die.outcomes.index(checked_roll(self._die, self._rolls(SEAT_NAMES[seat])))
