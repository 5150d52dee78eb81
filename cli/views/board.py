"""A round in progress on a terminal. It is drawn again in place, so that nothing scrolls away."""

from collections.abc import Sequence

from twentyone.engine import Moment
from twentyone.engine.play import Match
from twentyone.events import Outcome, Shuffled

from ..terminal import paint, width
from .pictures import table_lines

ENDINGS = {
    Outcome.WIN: ("You win.", "green"),
    Outcome.TIE: ("It is a tie.", "yellow"),
    Outcome.LOSS: ("You lose.", "red"),
}


class Board:
    """Takes a round's moments as they arrive, and shows each seat's hand beside its total."""

    def __init__(self, match: Match, number: int) -> None:
        self._match, self._number = match, number
        self._moments: list[Moment] = []
        self._remark = ""
        self._height = 0

    def tell(self, moment: Moment) -> None:
        before = self._moments[-1] if self._moments else None
        self._remark = self._match.view.remark(before, moment) or self._remark
        self._moments.append(moment)

    def _redraw(self, lines: list[str]) -> None:
        erase = f"\x1b[{self._height}F\x1b[J" if self._height else ""
        print(erase + "\n".join(lines))
        self._height = len(lines)

    def _lines(self) -> list[str]:
        remark = paint(f" ({self._remark})"[: width() - 30]) if self._remark else ""
        is_new = any(isinstance(moment.event, Shuffled) for moment in self._moments)
        title = paint(f"Round {self._number:,}{', new shoe' * is_new}", bold=True) + remark
        return [title, *table_lines(self._match, self._moments)]

    def before_prompt(self, extra: Sequence[str]) -> None:
        """Shows the hands and some lines of help. The prompt's line is erased along with them."""
        self._redraw([*self._lines(), *(paint(line[: width() - 1], "cyan") for line in extra)])
        self._height += 1

    def finish(self, outcome: Outcome, score: str) -> None:
        words, colour = ENDINGS[outcome]
        self._redraw([*self._lines(), f"  {paint(words, colour, bold=True)} {score}", ""])
