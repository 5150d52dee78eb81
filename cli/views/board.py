"""A round in progress on a terminal. It is drawn again in place, so that nothing scrolls away."""

from collections.abc import Sequence

from twentyone.engine import Moment
from twentyone.engine.games.game import AnyGame
from twentyone.engine.games.referee import referee_of
from twentyone.events import Busted, Dealt, Held, Outcome, Rolled, Seat, Settled

from ..terminal import paint, width
from .pictures import TILE_WIDTH, hand_lines

MARGIN = 10
ENDINGS = {
    Outcome.WIN: ("You win.", "green"),
    Outcome.TIE: ("It is a tie.", "yellow"),
    Outcome.LOSS: ("You lose.", "red"),
}


class Board:
    """Takes a round's moments as they arrive, and shows each seat's hand beside its total."""

    def __init__(self, game: AnyGame, number: int) -> None:
        self._referee, self._number = referee_of(game), number
        self._moments: list[Moment] = []
        self._remark = ""
        self._height = 0

    def tell(self, moment: Moment) -> None:
        before = self._moments[-1].state if self._moments else self._referee.initial
        self._remark = self._referee.remark(before, moment.state) or self._remark
        self._moments.append(moment)

    def _hand(self, seat: Seat) -> list[str]:
        own = [
            m for m in self._moments if not isinstance(m.event, Settled) and m.event.seat == seat
        ]
        draws = [moment.event for moment in own if isinstance(moment.event, Rolled | Dealt)]
        if not draws:
            return []
        status = {Held: "holds", Busted: "bust"}.get(type(own[-1].event), "")
        pictures, hidden = hand_lines(draws, max(1, (width() - MARGIN) // TILE_WIDTH))
        labels = ["", "You" if seat == Seat.PLAYER else "Dealer", str(own[-1].total), status]
        labels.append(f"+{hidden} more" if hidden else "")
        return [
            f"  {label:<{MARGIN - 2}}{line}" for label, line in zip(labels, pictures, strict=True)
        ]

    def _redraw(self, lines: list[str]) -> None:
        erase = f"\x1b[{self._height}F\x1b[J" if self._height else ""
        print(erase + "\n".join(lines))
        self._height = len(lines)

    def _lines(self) -> list[str]:
        remark = paint(f" ({self._remark})"[: width() - 30]) if self._remark else ""
        hands = [line for seat in Seat for line in self._hand(seat)]
        return [paint(f"Round {self._number:,}", bold=True) + remark, *hands]

    def before_prompt(self, extra: Sequence[str]) -> None:
        """Shows the hands and some lines of help. The prompt's line is erased along with them."""
        self._redraw([*self._lines(), *(paint(line[: width() - 1], "cyan") for line in extra)])
        self._height += 1

    def finish(self, outcome: Outcome, score: str) -> None:
        words, colour = ENDINGS[outcome]
        self._redraw([*self._lines(), f"  {paint(words, colour, bold=True)} {score}", ""])
