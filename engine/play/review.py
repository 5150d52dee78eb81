"""The running sums of a review: `result = expected + luck - cost`."""

from abc import ABC, abstractmethod
from fractions import Fraction
from typing import TYPE_CHECKING, Self

from attrs import evolve, frozen

from twentyone.events import Card, Dealt, Rolled

from ..arrays import U32
from ..rules import AnyMove
from .draws import CarryOver
from .rounds import Round

if TYPE_CHECKING:
    from .scan import Scan

MAX_MISTAKES = 1000
DETAILED_ROUNDS = 200


@frozen
class Decision:
    """A mistake: the move made at a total, and how much less it was worth than the best one."""

    round: int
    total: int
    move: AnyMove
    best: AnyMove
    cost: Fraction
    situation: str = ""
    """The hand in words, in a game where its total says too little."""
    cards: tuple[Card, ...] = ()
    """In blackjack, the cards of that hand."""
    event: int = 0
    """Which of the round's events shows the move, counting from 1."""
    value: float = 0.0
    """In a `Rules` game, the mean payoff after the move that was made."""


@frozen
class WrongCell:
    """A cell of the basic chart in which the player made another move, to their cost."""

    hand: str
    up: str
    move: AnyMove
    best: AnyMove
    times: int
    cost: Fraction
    """Of all those times together."""
    first_round: int
    first_cards: tuple[Card, ...] = ()
    """The hand in that round."""


@frozen
class Luck:
    """How much one draw, by either seat, changed what the round was worth to the player."""

    round: int
    event: Rolled | Dealt
    total: int
    luck: Fraction


class Habits(ABC):
    """How often a player has made each move in each state, in a game whose states come back.

    Such moves can be valued as a policy, which takes the luck of the draw out of a comparison.
    """

    @abstractmethod
    def __add__(self, other: Self) -> Self: ...

    @property
    @abstractmethod
    def cost(self) -> Fraction:
        """What these moves lose a round, if mixed by their shares, with best play elsewhere."""

    @property
    @abstractmethod
    def stopping_total(self) -> int | None:
        """The threshold that explains the most moves, or `None` if no move was made."""

    @abstractmethod
    def worth_of_stopping(self, total: int) -> Fraction:
        """The exact mean payoff of always holding on that total or more."""


class ReviewSums(ABC):
    """The sums of one seat's review, in the game's payoffs.

    Luck is whatever the expected result and the mistakes leave over.
    """

    needs_reducers = False
    """Whether event ids say too little, so that every round has to come through `add_round`."""

    habits: Habits | None = None
    """The moves that `add_round` has seen, in a game whose states come back often."""

    def __init__(self, expected: Fraction) -> None:
        self.expected = expected
        """The result of one round, with best play."""
        self.carried: CarryOver = None
        """What earlier rounds leave to the next one. Set it if a review starts in mid-game."""
        self.choices = 0
        self.result = self.cost = Fraction(0)
        self.draws: list[Luck] = []
        self._mistakes: list[Decision] = []

    def for_seat(self, seat: int) -> "ReviewSums":
        """Empty sums for one of the people. Only a `Rules` game can have more than one."""
        return self

    @property
    def scale(self) -> float:
        """The amount that a grade measures costs against. By default it is one stake."""
        return 1.0

    @property
    def wrong_cells(self) -> list[WrongCell]:
        """The chart's cells that the player gets wrong, with the costliest first."""
        return []

    @property
    def mistakes(self) -> list[Decision]:
        """The mistakes that are kept, with the costliest first."""
        self._mistakes.sort(key=lambda mistake: mistake.cost, reverse=True)
        del self._mistakes[MAX_MISTAKES:]
        return self._mistakes

    @property
    def least_cost_kept(self) -> Fraction:
        """A mistake that costs no more than this will not be among the costliest."""
        return self.mistakes[-1].cost if len(self._mistakes) >= MAX_MISTAKES else Fraction(0)

    def keep(self, mistake: Decision) -> None:
        self._mistakes.append(mistake)
        if len(self._mistakes) > 2 * MAX_MISTAKES:
            self._mistakes = self.mistakes

    def add_first_moves(self, played: Round, moves: int, events: int, *, detailed: bool) -> None:
        """Judges a game's last round up to its first `moves`, which led to its first `events`."""
        self.add_round(evolve(played, moments=played.moments[:events]), detailed=detailed)

    @abstractmethod
    def add_round(self, played: Round, *, detailed: bool) -> None:
        """Adds a round, and if `detailed`, the luck of each of its draws.

        A round may be cut off at a choice. Its moves so far are then judged, and it has no result.
        """

    @abstractmethod
    def add_traced(self, scan: "Scan", event_ids: U32, rounds: range) -> None:
        """Adds rounds that a kernel has checked."""
