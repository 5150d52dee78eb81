"""The exact values of a match, from which hints, advice and reviews are made."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..basics import UsageError
from ..questions import Question
from ..rounds import CarryOver
from ..rules import AnyMove, BaseGame, Moment
from ..statistics import Advice, BestMoves, Chances, Odds
from .review import ReviewSums


class Hint(NamedTuple):
    """What a move is worth in stakes, with best play after it, and any chances that are known."""

    move: AnyMove
    value: float
    is_best: bool
    chances: Chances | None = None
    is_exact: bool = True
    note: str = ""
    """Why it is marked best, if that does not go by the values."""


class Solver(ABC):
    @abstractmethod
    def odds(self, question: Question, *, quickly: bool = False) -> Odds | None:
        """The odds within the rounds that meet the conditions, or `None` if no round can."""

    @property
    @abstractmethod
    def effort(self) -> float:
        """The share of the work that is allowed for the exact values beside one measured table."""

    @property
    @abstractmethod
    def solved_game(self) -> BaseGame:
        """The game whose long run the odds describe."""

    def best_moves(self) -> BestMoves | None:
        """The player's best move at each total, in a game where a total says enough."""
        return None

    @property
    def is_ready(self) -> bool:
        """Whether it can give its odds without compiling."""
        return True

    @abstractmethod
    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        """The best move in every state, or else in the one that the arguments of `advise` name."""

    def advice_in(self, state: Any) -> Advice:
        """The best move in one state."""
        raise UsageError("state= is for a game that is written as Rules; leave it out")

    @abstractmethod
    def hints(self, moments: Sequence[Moment], state: Any, carried: CarryOver) -> list[Hint]:
        """Each legal move at the choice that these moments have led to."""

    @abstractmethod
    def review_sums(self) -> ReviewSums:
        """An empty review of the player's moves."""


def refuse_cards(game: BaseGame, *cards: object) -> None:
    """For the advice of any game but blackjack."""
    if any(each is not None for each in cards):
        raise UsageError(
            f"a hand and an up card are for blackjack; the advice for {game.name} covers"
            " every state"
        )
