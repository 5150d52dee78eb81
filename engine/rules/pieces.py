"""The pieces that a game can show. The terminal, the web table and the replay all draw them."""

from collections.abc import Iterable
from fractions import Fraction
from math import isfinite
from typing import Any

from attrs import field, frozen

from twentyone.events import Card
from twentyone.events.cards import RANKS, SUITS

MAX_PIECES = 200  # in one row


def _require(is_right: bool, part: str, kind: str, given: object) -> None:
    if not is_right:
        raise ValueError(f"{part} must be {kind}, not {given!r:.60}")


@frozen
class DieFace:
    """A die that shows this number."""

    number: int

    def __attrs_post_init__(self) -> None:
        _require(type(self.number) is int, "a DieFace's number", "a whole number", self.number)

    def __str__(self) -> str:
        return str(self.number)


@frozen
class CardFace:
    """A playing card. It may lack a suit, and without a rank it lies face down."""

    rank: str = ""
    suit: str = ""

    def __attrs_post_init__(self) -> None:
        for part, given, known in (("rank", self.rank, RANKS), ("suit", self.suit, SUITS)):
            choices = f"one of {', '.join(map(repr, known))}"
            _require(given in ("", *known), f"a CardFace's {part}", choices, given)

    def __str__(self) -> str:
        return self.rank and self.rank + self.suit


@frozen
class Tile:
    """A tile with a short text or a number. One that is not `up` has been turned over."""

    text: str | int
    up: bool = True

    def __attrs_post_init__(self) -> None:
        is_text = isinstance(self.text, str | int)
        _require(is_text, "a Tile's text", "a string or a whole number", self.text)
        _require(isinstance(self.up, bool), "a Tile's up", "True or False", self.up)

    def __str__(self) -> str:
        return str(self.text) if self.up else ""


@frozen
class Track:
    """A bar that shows how far someone has come towards a goal."""

    so_far: float | Fraction
    goal: float | Fraction

    def __attrs_post_init__(self) -> None:
        for part, given in (("so_far", self.so_far), ("goal", self.goal)):
            is_number = isinstance(given, int | float | Fraction) and isfinite(given)
            _require(is_number, f"a Track's {part}", "a number", given)
        _require(self.goal > 0, "a Track's goal", "above 0", self.goal)

    @property
    def share(self) -> float:
        """How much of the bar is filled, from 0 to 1."""
        return min(1, max(0, float(self.so_far / self.goal)))

    def __str__(self) -> str:
        return f"{float(self.so_far):,.10g} of {float(self.goal):,.10g}"


Piece = DieFace | CardFace | Tile | Track


def checked_pieces(given: Iterable[Piece | Card]) -> tuple[Piece, ...]:
    """The pieces of one row. A dealt `Card` may stand for its face."""
    is_listed = isinstance(given, Iterable) and not isinstance(given, str)
    _require(is_listed, "a Row's pieces", "a list", given)
    pieces: list[Piece] = []
    for each in given:
        piece = CardFace(each.rank, each.suit) if isinstance(each, Card) else each
        _require(isinstance(piece, Piece), "a piece", "a DieFace, CardFace, Tile or Track", piece)
        pieces.append(piece)
        if len(pieces) > MAX_PIECES:
            raise ValueError(f"a Row holds at most {MAX_PIECES} pieces")
    return tuple(pieces)


@frozen
class Row:
    """Some pieces after a label. If the label is a seat's number, they lie in front of the seat."""

    label: str | int
    pieces: tuple[Piece, ...] = field(default=(), converter=checked_pieces)
    note: str = ""
    """What the pieces come to, such as "total 7". A sentence has it in place of them."""

    def __attrs_post_init__(self) -> None:
        is_label = isinstance(self.label, str | int)
        _require(is_label, "a Row's label", "a string or a seat's number", self.label)
        _require(isinstance(self.note, str), "a Row's note", "a string", self.note)

    def __str__(self) -> str:
        parts = [self.note] if self.note else map(str, self.pieces)
        return " ".join(filter(None, [str(self.label), *parts]))


def rows_in(shown: Any) -> list[Row]:
    """What a game's `show` has returned, as rows. A line of text is a row without pieces."""
    rows: list[Row] = []
    for each in [shown] if isinstance(shown, str | Row | Piece) else shown:
        _require(not isinstance(each, Piece), "each part of a board", "a line or a Row", each)
        rows += [each] if isinstance(each, Row) else map(Row, str(each).splitlines() or [""])
    return rows if shown != "" else []
