"""Where a live game's chance can come from, beside a plain seed: a fair seed, or real dice."""

import re
from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import Any

from attrs import field, frozen

from twentyone.events import Seat

from ..errors import UsageError
from ..limits import MAX_NAME
from ..rules import SEAT_NAMES, Die, faces_of
from ..text import listing, plural

SECRET_BYTES = 32
DEFAULT_WORD = "luck"
"""The word that the web table uses when a browser sends none."""


def commitment_to(secret: bytes) -> str:
    """The secret's SHA-256, which the player is shown before they choose their word."""
    return sha256(secret).hexdigest()


@frozen
class FairSeed:
    """The seed that follows from the table's secret and the player's word.

    A new game needs a word. An empty one is allowed here only because old logs may have it.
    """

    secret: bytes = field(repr=False)
    word: str = ""

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.secret, bytes) or len(self.secret) != SECRET_BYTES:
            raise UsageError(f"a secret must be {SECRET_BYTES} bytes")
        is_text = isinstance(self.word, str) and not re.search(r"[\ud800-\udfff]", self.word)
        if not is_text or len(self.word) > MAX_NAME:
            raise UsageError(f"the word must be text of at most {MAX_NAME} characters")

    @property
    def commitment(self) -> str:
        return commitment_to(self.secret)

    @property
    def could_be_known(self) -> bool:
        """Whether one side could have known the seed before the game.

        With an empty word, the seed is the start of the commitment, which the player sees. The
        default word is known to the table when it chooses its secret.
        """
        return self.word in ("", DEFAULT_WORD)

    @property
    def seed(self) -> int:
        return int.from_bytes(sha256(self.secret + self.word.encode()).digest()[:8], "big")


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
