"""The exact values of a match, from which hints, advice and reviews are made."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import evolve

from ..errors import GameError, LimitError, UsageError
from ..query import Count, Question
from ..rules import AnyMove, BaseGame, Moment
from ..stats import Advice, BestMoves, Chances, Odds, described
from .draws import CarryOver
from .review import ReviewSums


class Hint(NamedTuple):
    """What a move is worth in stakes, with best play after it, and any chances that are known."""

    move: AnyMove
    value: float
    is_best: bool
    chances: Chances | None = None
    is_exact: bool = True
    note: str = ""
    """The reason why the move is marked best, if that is not its value."""


class Solver(ABC):
    why_not_exact = ""
    """A sentence for the reader, if this match has no exact value though its game has."""

    @abstractmethod
    def odds(self, question: Question, *, quickly: bool = False) -> Odds | None:
        """The odds within the rounds that meet the conditions, or `None` if no round can."""

    def described(self, odds: Odds, question: Question, *, quickly: bool = False) -> Odds:
        """The odds, with the exact distribution of the question's `of`."""
        assert question.of
        try:
            grouped = self.odds(
                Question(tuple(dict.fromkeys(question.keys)), question.where), quickly=quickly
            )
        except (LimitError, GameError):
            raise
        except UsageError as error:
            raise UsageError(
                f"the solver of {self.solved_game.name} cannot give {question.of.name} exactly; use"
                " simulate or sweep with --of"
            ) from error
        weights = (
            (tuple(group.key[field.name] for field in question.keys), group.share)
            for group in (grouped.groups if grouped else ())
        )
        return described(odds, question.of.name, weights)

    def answer(self, question: Question, *, quickly: bool = False) -> Odds | None:
        """What `odds` gives, with any field that the question asks to have described."""
        odds = self.odds(evolve(question, of=None), quickly=quickly)
        return self.described(odds, question, quickly=quickly) if odds and question.of else odds

    @property
    @abstractmethod
    def effort(self) -> float:
        """The cost of solving this match. A run gets exact values if its costs sum to at most 1."""

    @property
    @abstractmethod
    def solved_game(self) -> BaseGame:
        """The game whose long run the odds describe."""

    def best_moves(self) -> BestMoves | None:
        """The player's best move at each total, in a game where a total says enough."""
        return None

    def table_losses(self) -> dict[int, float]:
        """The mean payoff that each recorded `optimal` table gives away against best play.

        The keys are seats, from 0. A loss within the solver's accuracy is 0.0, and a `UsageError`
        says why a loss cannot be worked out. Only the log of a `Rules` game holds such tables.
        """
        return {}

    @property
    def is_ready(self) -> bool:
        """Whether the solver can give its odds without compiling."""
        return True

    @abstractmethod
    def advice(self, hand: object = None, up: object = None, seen: object = None) -> Advice:
        """The best move in every state, or else in the one that the arguments of `advise` name."""

    def count_value(self, count: Count) -> Any:
        """How well a way to count cards follows the game. Only one with a shoe is ever asked."""
        raise NotImplementedError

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
    """Refuses the arguments of `advise` that only blackjack takes."""
    if any(each is not None for each in cards):
        raise UsageError(
            f"a hand and an up card are for blackjack; the advice for {game.name} covers"
            " every state"
        )
