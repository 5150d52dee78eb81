"""The contract of any game of chance and choice."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, Generic, NamedTuple

from twentyone.events import Moved
from twentyone.events.vocabulary import Token

from ..errors import USER_FAULTS, GameError, UsageError
from .base_game import BaseGame, part_words, parts_of
from .chance import Source
from .draw_or_hold import State
from .moves import Move, ToMove
from .pieces import Piece, Row

Weights = Mapping[Any, int]
"""Outcomes, each with a whole weight."""


class Over(NamedTuple):
    """The round has ended, with a payoff for each seat: an `int` or a `Fraction`."""

    payoffs: Sequence[int | Fraction]


class Rules(BaseGame, Generic[State]):
    """A game where one to six seats move in turn, with nothing hidden. Its methods are pure.

    A game may also define `gain(self, state, event)`: what each seat earns by that event, in the
    state before it, or `None` for nothing. A round pays what `Over` says plus all its gains.
    """

    seats = ()
    players: Any = 1
    moves: Any
    """Every move, with what it draws from: a `Die`, a `Pool`, `Weights` or `None`."""
    default_policy: Any = "random"
    """What computers play."""
    seat_names: Any = None
    """What screens call the seats, such as ("player", "dealer"). By default they have numbers."""
    payoffs_are: Any = None
    """What the payoffs mean: "shares", "stakes" or "scores". By default they tell themselves."""

    @abstractmethod
    def initial(self) -> State:
        """The state before a round's first move."""

    @abstractmethod
    def turn(self, state: State) -> ToMove | Over:
        """Who moves and what is legal, or else the payoffs."""

    @abstractmethod
    def evolve(self, state: State, event: Moved) -> State:
        """The state after a move."""

    def chance(self, state: State, move: Any) -> Weights | None:
        """The weights of the move's outcomes in this state, or `None` for the declared ones."""
        return None

    def threshold(self, state: State, total: int) -> Token:
        """The move of a seat that holds on this total."""
        raise NotImplementedError

    @property
    def thresholds(self) -> Any:
        """The totals that a sweep compares."""
        return ()

    @property
    def source(self) -> Source:
        raise UsageError(f"{self.name} has no single die or deck: each move draws from its own")

    def show(self, state: State) -> str | Row | Iterable[str | Row]:
        """The board, as lines of text and rows of pieces."""
        parts = (f"{name} {part_words(part)}" for name, part in parts_of(state).items())
        return ", ".join(parts) or part_words(state)

    def score(self, state: State, seat: int) -> float | Fraction | None:
        """A seat's number for the scoreboard."""
        return None

    def show_move(self, move: Any) -> str | Row:
        """A move's words, or a `Row` of words and the pieces that the move is made of."""
        return token_words(move)

    def show_draw(self, move: Any, drawn: Any) -> Iterable[Piece] | None:
        """The pieces for what a move drew. By default those are its dice, its card or a tile."""
        return None

    def remark(self, before: State, after: State) -> str | None:
        """What a screen should point out about one move, if anything."""
        return None


def token_words(token: object) -> str:
    """A move or an outcome in words. The parts of a tuple have spaces between them."""
    return " ".join(map(token_words, token)) if isinstance(token, tuple) else str(token)


def move_row(game: BaseGame, move: Any) -> Row:
    """A move of any game, as screens show it. As text, the row gives the move's words."""
    if not hasattr(game, "show_move"):
        return Row(game.source.verb if move == Move.DRAW else str(move))
    try:
        shown = game.show_move(move)
        return shown if isinstance(shown, Row) else Row(str(shown or token_words(move)))
    except USER_FAULTS as error:
        cause = f"{type(error).__name__}: {error}"
        raise GameError(f"{game.name} fails to show the move {move!r}: {cause}") from error
