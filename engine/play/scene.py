"""A round so far, laid out so that a terminal or a page can draw it without knowing the game."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import frozen

from twentyone.events import Outcome

from ..rules import AnyMove, Piece, Row

Names = Mapping[int, str]
"""What people are called, by seat. The other seats keep the names that their game gives them."""
YOU = "You"


class OpenChoice(NamedTuple):
    """A choice that a person faces, with what they may know of the state."""

    seat: int
    state: Any
    legal: tuple[AnyMove, ...]


@frozen
class Option:
    """A legal move, and how a person makes it."""

    move: AnyMove
    name: str
    """The move's name in a form, and in the web table's saved games."""
    row: Row
    """The move's words, and any pieces that it is made of."""
    replies: tuple[str, ...] = ()
    """What may be typed for it: its key, its word in a menu, and then any synonyms.

    Moves without replies are picked from a numbered list.
    """

    @property
    def key(self) -> str:
        """The key that makes the move. Of numbered moves, only the first nine have one."""
        key = self.replies[0] if self.replies else self.name
        return key if len(key) == 1 else ""


@frozen
class ShownHand:
    """What lies in front of a seat. A seat that has split a pair has several hands."""

    name: str
    pieces: tuple[Piece, ...] = ()
    beats: tuple[int | None, ...] = ()
    """For each piece that has just come, how many draws land before it."""
    total: str = ""
    status: str = ""
    """How the hand has finished, such as "holds" or "bust"."""
    bet: str = ""
    """What was done with the hand's stake, such as "doubled"."""
    paid: float | None = None
    about: str = ""
    """A few words on a computer's seat, such as "holds on 20"."""
    is_active: bool = False


@frozen
class ShownMove:
    """A move that has just been made. It has no words if it repeats the move before it."""

    words: str
    drawn: tuple[Piece, ...]
    remark: str
    beat: int


class ShownTurn(NamedTuple):
    """The moves that one seat has just made in a row."""

    name: str
    moves: tuple[ShownMove, ...]


class Pause(NamedTuple):
    """A point in a round at which a page waits, so that a person can take in what happened."""

    moments: int
    """How many of the round's moments come before it."""
    next_person: int | None
    """The seat that the screen is handed to there, if it changes hands."""


@frozen(kw_only=True)
class Scene:
    """All that a person sees at one point of a round, from the far side of the table inwards."""

    far: tuple[ShownHand, ...] = ()
    turns: tuple[ShownTurn, ...] = ()
    """The latest moves, in a game whose hands do not show them."""
    board: tuple[Row, ...] = ()
    near: tuple[ShownHand, ...] = ()
    side_bets: tuple[ShownHand, ...] = ()
    notice: str = ""
    """Something to point out about the whole round, such as a new shoe."""
    beats: int = 0
    """How many draws have just come. Totals and the verdict wait until they have landed."""
    news: tuple[str, ...] = ()
    """What has just happened, with a line for each event."""
    prompt: str = ""
    options: tuple[Option, ...] = ()
    verdict: str = ""
    """How the round has ended, in words. It is empty until then."""
    outcome: Outcome | None = None
    """The best outcome that a person at the table has had. A lone score has none."""
