"""What `advise` gives."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from attrs import field, frozen

from ..rules import AnyMove, Label, part_words, token_words, worth
from ..text import Tabular, one_type_a_column
from .cells import Matchup
from .results import SeatPayoff
from .rows import Shape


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


def _cell(part: object) -> object:
    return part_words(part) if isinstance(part, tuple | frozenset) else part


@frozen(kw_only=True)
class Advice(Tabular):
    """One seat's best moves against the policies of the others."""

    game: str
    rules: Mapping[str, Any]
    dealer: Label | None
    states: Sequence[Choice] = field(repr=False)
    chart: MoveChart | None = field(repr=False)
    edge: Fraction | float | None
    """The dealer's edge against a player who follows it. Advice for one hand has none."""
    title: str = field(default="", repr=False, eq=False)
    shape: Shape = field(repr=False)
    matchup: Matchup = field(repr=False)
    """The policies of the other seats."""
    value: float | None = field(default=None, repr=False)
    """The advised seat's mean payoff, from the opening or from the given state."""
    seat: int = field(default=0, repr=False)
    """The seat that it is for, counted from 0."""
    seats: tuple[SeatPayoff, ...] = field(default=(), repr=False)
    """Each seat's policy and mean payoff when the advice is followed, if the solver gives those."""
    highlights: Sequence[Choice] = field(default=(), repr=False, eq=False)
    """The few states that a screen shows unasked."""
    caveat: str = field(default="", repr=False)
    """Why a long run would not come to just that value, if it would not."""
    indices: Any = field(default=None, repr=False)
    """The `Indices` that a card counter asked for. There is then no `edge`."""
    count: Any = field(default=None, repr=False)
    """The `CountValue` of any way to count cards that was asked about."""

    def move_names(self) -> dict[AnyMove, str]:
        """A different name for each move: its words, or its `repr` if any two share their words."""
        moves = {move for each in self.states for move in (each.best, *each.values)}
        words = {move: token_words(move) for move in moves}
        return words if len(set(words.values())) == len(moves) else {m: repr(m) for m in moves}

    def rows(self) -> list[dict[str, Any]]:
        """One row a state, or else an index play or a card, if those were asked about."""
        if counting := self.indices or self.count:
            return one_type_a_column(counting.rows())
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
