"""What a person is shown of a draw-or-hold `Game`."""

from collections.abc import Sequence
from typing import Any

from ...play import DuelView, Match
from ...rules import PLAYER, AnyMove, Moment, Move, total_words, words_of
from .referee import referee_of


class GameView(DuelView):
    def __init__(self, match: Match) -> None:
        super().__init__(match)
        self._referee = referee_of(match.game)

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(Move) if self._match.backend.has_decisions else ()

    def _replies(self, move: AnyMove, legal: Sequence[AnyMove]) -> tuple[str, ...]:
        if move == Move.HOLD:
            return "h", "hold", "s", "stand", "stay"
        verb = self._game.source.verb
        return verb[0], verb, "r", "roll", "d", "draw", "hit"

    def _prompt(self, state: Any) -> str:
        return f"You have {total_words(self._game, self._referee.total(state, PLAYER))}."

    def _remark(self, before: Moment | None, moment: Moment) -> str:
        earlier = before.state if before else self._referee.initial
        return words_of(self._game, self._game.remark, earlier, moment.state)
