"""A round of a `Rules` game in progress: its story so far, and under that the board."""

import shutil
from collections.abc import Sequence
from math import ceil

from twentyone.engine import Moment
from twentyone.engine.play import Match
from twentyone.events import Outcome

from ..terminal import can_redraw, paint, paragraph, say, width
from .pictures import board_lines, last_draw_lines
from .story import Storyteller

LONGEST_COLUMN = 6


def in_columns(items: Sequence[str]) -> list[str]:
    """A short list in one column, and a long one in as many as it needs and as fit."""
    size = max(map(len, items)) + 3
    columns = max(1, min(ceil(len(items) / LONGEST_COLUMN), width() // size))
    rows = ceil(len(items) / columns)
    lines = ("".join(item.ljust(size) for item in items[row::rows]) for row in range(rows))
    return [f"  {line}".rstrip() for line in lines]


class SeatBoard:
    """The story stays on the screen. On a terminal, the board and the prompt make way for it."""

    def __init__(self, match: Match, number: int) -> None:
        self._match, self._story = match, Storyteller(match, number, pictures=False)
        self._state = match.stepper.first_step().state
        self._height = 0

    def _erase(self) -> None:
        if self._height and can_redraw():
            print(f"\x1b[{self._height}F\x1b[J", end="")
        self._height = 0

    def tell(self, moment: Moment) -> None:
        self._erase()
        self._story.tell(moment)
        self._state = moment.state

    def before_prompt(self, extra: Sequence[str]) -> None:
        """Shows the latest dice, the board, and some lines of help."""
        self._erase()
        picture = ["", *last_draw_lines(self._match, self._story.moments)]
        board = board_lines(self._match, self._state)
        print("\n".join([*picture, *board, *(paint(line, "cyan") for line in extra)]))
        columns = shutil.get_terminal_size().columns
        wrapped_rows = sum(ceil(len(line) / columns) or 1 for line in (*board, *extra))
        self._height = len(picture) + wrapped_rows + 1  # the last is the prompt's

    def finish(self, outcome: Outcome, score: str) -> None:
        for line in board_lines(self._match, self._state):
            say(line)
        paragraph(score)
        say()
