"""What `advise` gives."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from attrs import field, frozen

from ..basics import Tabular, one_type_a_column
from ..rules import AnyMove, Indices, Label, part_words, token_words, worth
from .seat_payoffs import SeatPayoff


@frozen
class Choice:
    """A state in which the player chooses, and what each move is worth there, in stakes."""

    state: Mapping[str, Any]
    best: AnyMove
    values: Mapping[AnyMove, Fraction | float]
    shown: Mapping[str, str] = field(factory=dict, repr=False, eq=False)
    """The fields of the state as screens have them, where that differs."""


class ListedOnUse(Sequence[Choice]):
    """Choices that are listed only if they are read, since a game may have millions."""

    def __init__(self, find: Callable[[], Sequence[Choice]]) -> None:
        self._find = cache(find)

    def __getitem__(self, place: Any) -> Any:
        return self._find()[place]

    def __len__(self) -> int:
        return len(self._find())


@frozen(kw_only=True)
class MoveChart:
    """A move for each row and column, as a short code. A cell that cannot come up is empty."""

    down: str
    across: str
    columns: tuple[str, ...]
    rows: Mapping[str, tuple[str, ...]]
    legend: Mapping[str, str]
    reading: str
    """How to read its rows and columns, in a sentence."""


@frozen(kw_only=True)
class CountValue:
    """How well a way to count cards follows what each card does to the game."""

    name: str
    tags: Mapping[str, float]
    effects_of_removal: Mapping[str, float]
    """By card: what the player's mean result gains, in stakes, if one such card leaves the shoe."""
    betting_correlation: float | None
    """Of the tags with those effects. At 1, the count tells all there is to know for a bet."""
    insurance_correlation: float | None


def _cell(part: object) -> object:
    return part_words(part) if isinstance(part, tuple | frozenset) else part


@frozen(kw_only=True)
class Advice(Tabular):
    """The player's best moves against one dealer."""

    game: str
    rules: Mapping[str, Any]
    dealer: Label | None
    states: Sequence[Choice] = field(repr=False)
    chart: MoveChart | None = field(repr=False)
    edge: Fraction | float | None
    """The dealer's edge against a player who follows it. Advice for one hand has none."""
    title: str = field(default="", repr=False, eq=False)
    value: float | None = field(default=None, repr=False)
    """In a `Rules` game, the advised seat's mean payoff from the opening or the given state."""
    seat: int = field(default=0, repr=False)
    """The seat that it is for, counted from 0."""
    seats: tuple[SeatPayoff, ...] = field(default=(), repr=False)
    """In a `Rules` game, each seat's policy and mean payoff when the advice is followed."""
    indices: Indices | None = field(default=None, repr=False)
    """In blackjack, any index plays that were asked for. There is then no `edge`."""
    count: CountValue | None = field(default=None, repr=False)
    """In blackjack, the value of any count that was asked about."""

    def move_names(self) -> dict[AnyMove, str]:
        """A different name for each move: its words, or its `repr` if any two share their words."""
        moves = {move for each in self.states for move in (each.best, *each.values)}
        words = {move: token_words(move) for move in moves}
        return words if len(set(words.values())) == len(moves) else {m: repr(m) for m in moves}

    def rows(self) -> list[dict[str, Any]]:
        """One row a state, or else an index play or a card, if those were asked about."""
        if self.indices:
            return one_type_a_column([play.row() for play in self.indices.plays])
        if count := self.count:
            effects = count.effects_of_removal
            return [
                {"card": c, "tag": count.tags[c], "effect_of_removal": effects[c]} for c in effects
            ]
        names, rows = self.move_names(), []
        reserved = {"best", *(f"{name}_value" for name in names.values())}
        for each in self.states:
            values = {f"{names[move]}_value": float(value) for move, value in each.values.items()}
            state = {
                f"state.{name}" if name in reserved else name: _cell(part)
                for name, part in each.state.items()
            }
            rows.append({**state, "best": names[each.best], **values})
        return one_type_a_column(rows)

    def _caption(self) -> str:
        if self.indices or self.count:
            return f"{self.title}: {'index plays' if self.indices else 'the effects of removal'}"
        return f"{self.title}: the best move in each state, and each move's value in stakes"


class Chances(NamedTuple):
    """The player's exact chances."""

    win: Fraction
    tie: Fraction
    loss: Fraction

    @property
    def value(self) -> Fraction:
        """Wins minus losses."""
        return worth(self.win, self.loss)


def row_words(row: str) -> str:
    """A row of a blackjack chart in words, such as "hard 16" for H16 or "pair of 8s" for P8."""
    if row == "PA":
        return "pair of aces"
    words = {"H": "hard {}", "S": "soft {}", "P": "pair of {}s"}.get(row[0])
    return words.format(row[1:]) if words else row
