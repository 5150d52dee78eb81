"""What the stepper and the explorer ask of a game. Each contract has a referee that answers it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any

from ...errors import USER_FAULTS, GameError, LimitError
from ...inputs import is_hashable
from ...rules import BaseGame, Moment, RoundEnd, ToMove, cached_by_game, parts_of

NOT_PURE = (
    "its reducers are not pure, since the same move has two results. They must depend on their"
    " arguments alone, and leave all chance to the engine"
)


class BaseReferee(ABC):
    """The one place that calls a game's reducers. Whatever goes wrong there is a `GameError`."""

    game: BaseGame
    initial: Hashable

    def fault(self, state: object, cause: object) -> GameError:
        """The error for something that the game did wrong in this state."""
        if isinstance(cause, BaseException):
            cause = f"{type(cause).__name__}: {cause}"
        return GameError(f"{self.game.name} fails in the state {state!r}: {cause}")

    @abstractmethod
    def turn(self, state: Hashable) -> ToMove | RoundEnd:
        """Who moves, or else how the round has ended."""

    @abstractmethod
    def source_of(self, state: Hashable, seat: Any, move: Any) -> Any:
        """What a legal move draws from, or `None` if it draws nothing."""

    @abstractmethod
    def play(
        self, state: Hashable, seat: Any, move: Any, source: Any, draw: int
    ) -> tuple[list[Moment], Hashable]:
        """The moments of a move with the draw of that index, and the state that it leads to."""

    @abstractmethod
    def follow(self, state: Hashable, seat: Any, move: Any) -> tuple[Hashable, list[Hashable]]:
        """A label that describes all that can come of a move, and the state after each outcome."""

    def closing(self, state: Hashable, ending: RoundEnd) -> list[Moment]:
        """The moments that the engine adds when a round ends."""
        return []


@cached_by_game
def _cached(game: BaseGame, kind: Callable[[Any], Any]) -> Any:
    return kind(game)


def checked_referee(kind: Callable[[Any], Any], game: BaseGame) -> Any:
    """The game's referee of that class."""
    try:
        return _cached(game, kind)
    except (LimitError, GameError):
        raise
    except USER_FAULTS as error:
        for name, value in parts_of(game).items():
            if not is_hashable(value):
                raise GameError(
                    f"the annotation on {name} makes it a setting of {game.name}, and a setting"
                    f" cannot be a {type(value).__name__}; write {name} = ... with no annotation"
                ) from None
        raise GameError(f"{game!r} is not a usable game: {error}") from error
