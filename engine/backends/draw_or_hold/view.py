"""What a person is shown of a draw-or-hold `Game`."""

from typing import Any

from twentyone.events import Seat

from ...play import Match, View
from ...rules import PLAYER, AnyMove, Moment, Move, total_words, words_of
from .referee import referee_of


class GameView(View):
    def __init__(self, match: Match) -> None:
        self._referee = referee_of(match.game)
        self._game = self._referee.game

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(Move) if Seat.PLAYER in self._game.default_policies else ()

    def situation(self, state: Any) -> str:
        return f"You have {total_words(self._game, self._referee.total(state, PLAYER))}."

    def remark(self, before: Moment | None, moment: Moment) -> str:
        earlier = before.state if before else self._referee.initial
        return words_of(self._game, self._game.remark, earlier, moment.state)
