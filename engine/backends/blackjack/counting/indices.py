"""A card counter's index plays, as the data that a log holds."""

from attrs import field, frozen

from twentyone.events.money import TENTHS

from ....play import Match
from ....rules import Action
from .counts import USUAL_COUNT


@frozen
class IndexPlay:
    """Settles one question: whether a hand takes this action against this up card."""

    hand: str
    """A row of a chart, such as "H16", or "insurance"."""
    up: str
    action: Action
    index: int
    below: bool = False
    """Whether the action is for counts below the index, and not for those from it up."""

    @property
    def question(self) -> tuple[str, str, Action]:
        """What the play settles. A player has at most one play for each question."""
        return self.hand, self.up, self.action

    def says_yes(self, count: int) -> bool:
        return (count < self.index) == self.below

    def row(self) -> dict[str, str | int]:
        """As an index file has it."""
        index = f"<{self.index}" if self.below else self.index
        return {"hand": self.hand, "up": self.up, "action": self.action.value, "index": index}

    def __str__(self) -> str:
        return f"{self.action} {f'below {self.index}' if self.below else f'from {self.index} up'}"


@frozen
class Indices:
    """The plays that go by the count, and how that count is kept."""

    sets: tuple[str, ...]
    """The names of the sets and files that they came from."""
    count: str
    """The name of the count, or its tags from ace to ten."""
    tags: tuple[int, ...] = field(repr=False)
    """What each card adds to the running count, in tenths, from ace to ten."""
    plays: tuple[IndexPlay, ...] = field(repr=False)

    @property
    def count_by_name(self) -> str:
        """The count as `--count` takes it: the system's name, or each card with its tag."""
        if self.count[:1].isalpha():
            return self.count
        pairs = zip("A23456789T", self.tags, strict=True)
        return ",".join(f"{card}:{tag / TENTHS:g}" for card, tag in pairs)

    def rows(self) -> list[dict[str, str | int]]:
        return [play.row() for play in self.plays]

    def __str__(self) -> str:
        return "+".join(self.sets) + ("" if self.count == USUAL_COUNT else f" ({self.count})")


def indices_of(match: Match) -> Indices | None:
    """The index plays that the match's player goes by, if any."""
    return match.backend.options.get("indices")
