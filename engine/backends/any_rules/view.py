"""What a person is shown of a `Rules` game: its board, its scores and its own moves."""

from typing import Any

from twentyone.events import Ended

from ...errors import USER_FAULTS
from ...play import View
from ...rules import AnyMove, Die, Moment, Pool, Rules, ToMove, seat_words, token_words, words_of
from ...text import sentence
from .referee import rules_referee_of


class BoardView(View):
    def __init__(self, game: Rules[Any]) -> None:
        self._game, self._referee = game, rules_referee_of(game)
        self.initial = self._referee.initial

    @property
    def all_moves(self) -> tuple[AnyMove, ...]:
        return tuple(self._referee.moves.sources)

    def board(self, state: Any) -> list[str]:
        def lines(state: Any) -> str:
            shown = self._game.show(state)
            return shown if isinstance(shown, str) else "\n".join(map(str, shown))

        return words_of(self._game, lines, state).splitlines()

    def scores(self, state: Any) -> list[float | None]:
        """By seat. A game without a scoreboard has `None` for each."""
        try:
            given = [self._game.score(state, seat) for seat in range(self._referee.moves.players)]
            return [
                each if each is None or isinstance(each, int) else float(each) for each in given
            ]
        except USER_FAULTS as error:
            raise self._referee.fault(state, error) from error

    def score_words(self, state: Any) -> str:
        """Such as "scores 12 to 40", or nothing in a game without a scoreboard."""
        scores = [f"{score:g}" for score in self.scores(state) if score is not None]
        return f"{'scores' if scores[1:] else 'score'} {' to '.join(scores)}" if scores else ""

    def move_words(self, move: Any) -> str:
        return words_of(self._game, self._game.show_move, move) or token_words(move)

    def rolls_dice(self, move: Any) -> bool:
        return isinstance(self._referee.moves.sources[move], Die | Pool)

    def situation(self, state: Any) -> str:
        turn = self._referee.turn(state)
        return f"{sentence(seat_words(turn.seat))} is to move." if isinstance(turn, ToMove) else ""

    def remark(self, before: Moment | None, moment: Moment) -> str:
        if isinstance(moment.event, Ended):
            return ""
        earlier = before.state if before else self.initial
        return words_of(self._game, self._game.remark, earlier, moment.state)
