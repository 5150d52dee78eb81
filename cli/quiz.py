"""The counting drill, which the terminal and the web table share."""

import re

from attrs import evolve, frozen

from twentyone.engine import UsageError
from twentyone.engine.inputs import folded
from twentyone.engine.play import Match
from twentyone.engine.query import Count
from twentyone.engine.text import signed

from .parsing import tidy

EVERY = 3  # rounds
QUESTION = "What is the running count?"


def count_in(reply: str) -> float:
    """A count typed as 3, +3, -1.5 or -1,5."""
    typed = folded(tidy(reply)).replace(" ", "").replace(",", ".")
    if not re.fullmatch(r"[+-]?(\d{1,6}(\.\d{1,6})?|\.\d{1,6})", typed):
        raise UsageError(f"{reply!r:.20} is no count. Type a number, such as 3 or -2")
    return float(typed)


def how_to_count(match: Match, count: Count) -> str:
    tags = match.backend.counter(count).in_words()
    return f"{tags} You are asked for that running count every {EVERY} rounds."


@frozen
class Quiz:
    """The score so far, and the latest answer."""

    asked: int = 0
    right: int = 0
    round: int = 0
    """The round after which the latest answer was given."""
    verdict: str = ""

    def is_due(self, finished: int) -> bool:
        """Whether to ask, once that round is over."""
        return finished % EVERY == 0 and finished > self.round

    def answered(self, finished: int, given: float, count: float) -> "Quiz":
        after = evolve(self, asked=self.asked + 1, right=self.right + (given == count))
        words = f"{'Right' if given == count else 'No'}: the count is {signed(count)}."
        return evolve(after, round=finished, verdict=f"{words} {after.score}.")

    @property
    def was_right(self) -> bool:
        """Whether the latest answer was right."""
        return self.verdict.startswith("Right")

    @property
    def score(self) -> str:
        return f"You have {self.right:,} of {self.asked:,} counts right"
