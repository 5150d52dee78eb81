"""Dice and cards, drawn in a terminal."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from twentyone.engine import Moment
from twentyone.engine.backends.any_rules import BoardView
from twentyone.engine.play import Match
from twentyone.engine.rules import total_words
from twentyone.engine.text import printable
from twentyone.events import Card, Dealt, Insured, Moved, Paid, Rolled

from ..terminal import has_unicode, paint, width, wrapped
from .hands import ShownHand, hand_names, hands_of

PIPS = {
    1: ("     ", "  o  ", "     "),
    2: ("o    ", "     ", "    o"),
    3: ("o    ", "  o  ", "    o"),
    4: ("o   o", "     ", "o   o"),
    5: ("o   o", "  o  ", "o   o"),
    6: ("o   o", "o   o", "o   o"),
}
SUIT_SIGNS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
TILE_WIDTH = 10
MARGIN = 12
MOST_PICTURES = 3


def _tile(rows: Sequence[str], colour: str | None = None) -> list[str]:
    frame = ("╭───────╮", "│", "╰───────╯") if has_unicode() else ("+-------+", "|", "+-------+")
    top, side, bottom = frame
    return [top, *(f"{side} {paint(row, colour)} {side}" for row in rows), bottom]


def _die(face: int) -> list[str]:
    rows = PIPS.get(face, (" " * 5, f"{face:^5}", " " * 5))
    return _tile([row.replace("o", "●") for row in rows] if has_unicode() else rows)


def _card(card: Card) -> list[str]:
    suit = SUIT_SIGNS[card.suit] if has_unicode() else card.suit
    rows = (f"{card.rank:<5}", f"{suit:^5}", f"{card.rank:>5}")
    return _tile(rows, "red" if card.suit in "HD" else None)


def _tiles(hand: ShownHand) -> list[list[str]]:
    tiles = []
    for event in hand.draws:
        if isinstance(event, Rolled):
            tiles += [_die(face) for face in event.faces]
        else:
            tiles.append(_card(event.card))
    return tiles + [_tile([("░" if has_unicode() else "#") * 5] * 3)] * hand.hidden


def _side_by_side(tiles: list[list[str]]) -> list[str]:
    return [" ".join(row) for row in zip(*tiles, strict=True)]


def _in_rows(tiles: list[list[str]]) -> list[str]:
    per_line = max(1, (width() - 1) // TILE_WIDTH)
    rows = (tiles[start : start + per_line] for start in range(0, len(tiles), per_line))
    return [f"  {line}" for row in rows for line in _side_by_side(row)]


def _result(amount: float | None) -> str:
    """What a bet gained, in few enough letters for the margin."""
    if amount is None:
        return ""
    if amount == 0:
        return "push"
    return f"{'wins' if amount > 0 else 'loses'} {abs(amount)}"


def _status(hand: ShownHand) -> str:
    """A doubled hand has to stand, so the double is the thing to show."""
    return hand.bet if hand.bet == "doubled" and hand.status != "bust" else hand.status


def _labelled_hand(match: Match, name: str, hand: ShownHand) -> list[str]:
    """The latest dice or cards that there is room for, beside the hand's name and total."""
    tiles, room = _tiles(hand), max(1, (width() - MARGIN) // TILE_WIDTH)
    last = f"+{len(tiles) - room} more" if len(tiles) > room else _result(hand.paid)
    labels = ["", name, printable(total_words(match.game, hand.total)), _status(hand), last]
    lines = zip(labels, _side_by_side(tiles[-room:]), strict=True)
    return [f"  {label:<{MARGIN - 2}}{line}" for label, line in lines]


def _hand_in_a_line(name: str, hand: ShownHand) -> str:
    cards = " ".join(str(each.card) for each in hand.draws if isinstance(each, Dealt))
    facts = filter(None, [str(hand.total), _status(hand), _result(hand.paid)])
    return f"  {name:<{MARGIN - 2}}{cards}: {', '.join(facts)}"


def last_draw_lines(match: Match, moments: Sequence[Moment]) -> list[str]:
    """In a `Rules` game, the dice of the latest move, or the cards of the latest few."""
    moves = [each.event for each in moments if isinstance(each.event, Moved)]
    if not (moves and moves[-1] is moments[-1].event and isinstance(match.view, BoardView)):
        return []
    if match.view.rolls_dice(moves[-1].move):
        return _in_rows([*map(_die, moves[-1].drawn)])
    cards = takewhile(lambda drawn: isinstance(drawn, Card), (m.drawn for m in reversed(moves)))
    return _in_rows([*map(_card, islice(cards, (width() - 1) // TILE_WIDTH))][::-1])


def board_lines(match: Match, state: object) -> list[str]:
    """A `Rules` game's scores, and then its board."""
    assert isinstance(match.view, BoardView)
    scores = enumerate(match.view.scores(state), 1)
    line = "   ".join(f"Seat {seat}: {score:,.10g}" for seat, score in scores if score is not None)
    return [f"  {each}" for each in (*wrapped(line, 2), *map(printable, match.view.board(state)))]


def table_lines(
    match: Match, moments: Sequence[Moment], player: str = "You", pictures: int = MOST_PICTURES
) -> Iterator[str]:
    """Every hand and any insurance. Of more hands than `pictures`, only those in play get one."""
    if isinstance(match.view, BoardView):
        yield from board_lines(match, moments[-1].state) + last_draw_lines(match, moments)
        return
    hands = hands_of(match, moments)
    for name, hand in zip(hand_names(hands, player), hands, strict=True):
        if hand.is_latest or len(hands) <= pictures:
            yield from _labelled_hand(match, name, hand)
        else:
            yield _hand_in_a_line(name, hand)
    events = [moment.event for moment in moments]
    if Insured() in events:
        paid = [event.amount for event in events if isinstance(event, Paid) and event.insurance]
        yield f"  Insurance {_result(paid[0]) if paid else 'is taken'}"


def draw_hand(hand: ShownHand) -> None:
    """Every die or card of a hand."""
    for line in _in_rows(_tiles(hand)):
        print(line)
